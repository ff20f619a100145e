#include "tests/unit/sources/system_files.h"

#include <unistd.h>

const struct file machine[] = {
    {&fg_memory_source, "/proc/meminfo",
     "MemTotal: 8192 kB\nMemAvailable: 6144 kB\nSwapCached: 1 kB\nSwapTotal: 4096 kB\nSwapFree: 1024 kB\n", nullptr},
    {&fg_pressure_source, "/proc/pressure/cpu", "some avg10=9.00 total=5000\nfull avg10=0.00 total=0\n",
     "some avg10=9.00 total=6000\nfull avg10=0.00 total=0\n"},
    {&fg_pressure_source, "/proc/pressure/io", "some avg10=0.00 total=10\nfull avg10=0.00 total=1\n",
     "some avg10=0.00 total=60\nfull avg10=0.00 total=2\n"},
    {&fg_disk_source, "/sys/block/sda/stat", " 1 1 4096 1 1 1 4096 1 0 1 1\n", " 2 2 6144 2 2 2 8192 2 0 2 2\n"},
    {&fg_disk_source, "/sys/block/sda/sda1/stat", " 1 1 0 1 1 1 0 1 0\n", " 1 1 999999 1 1 1 999999 1 0\n"},
    {&fg_disk_source, "/sys/block/dm-0/stat", " 1 1 0 1 1 1 0 1 0\n", " 1 1 999999 1 1 1 999999 1 0\n"},
    {&fg_disk_source, "/sys/block/loop0/stat", " 1 1 0 1 1 1 0 1 0\n", " 1 1 999999 1 1 1 999999 1 0\n"},
    {&fg_disk_source, "/sys/block/nvme0n1/stat", " 1 1 0 1 1 1 0 1 0\n", " 1 1 20480 1 1 1 40960 1 0\n"},
    {&fg_network_source, ETH0 "statistics/rx_bytes", "4294967296\n", "4296015872\n"},
    {&fg_network_source, ETH0 "statistics/tx_bytes", "0\n", "8388608\n"},
    {&fg_network_source, "/sys/class/net/lo/statistics/rx_bytes", "0\n", "999999999\n"},
    {&fg_network_source, "/sys/class/net/tun0/statistics/rx_bytes", "0\n", "104857600\n"},
    {&fg_battery_source, BAT0 "type", "Battery\n", nullptr},
    {&fg_battery_source, BAT0 "present", "1\n", nullptr},
    {&fg_battery_source, BAT0 "status", "Discharging\n", nullptr},
    {&fg_battery_source, BAT0 "capacity", "50\n", nullptr},
    {&fg_battery_source, BAT0 "energy_now", "30000000\n", nullptr},
    {&fg_battery_source, BAT0 "energy_full", "60000000\n", nullptr},
    {&fg_battery_source, BAT0 "power_now", "8000000\n", nullptr},
    {&fg_battery_source, BAT1 "type", "Battery\n", nullptr},
    {&fg_battery_source, BAT1 "scope", "System\n", nullptr},
    {&fg_battery_source, BAT1 "status", "Discharging\n", nullptr},
    {&fg_battery_source, BAT1 "capacity", "90\n", nullptr},
    {&fg_battery_source, BAT1 "charge_now", "1800000\n", nullptr},
    {&fg_battery_source, BAT1 "charge_full", "2000000\n", nullptr},
    {&fg_battery_source, BAT1 "current_now", "-400000\n", nullptr},
    {&fg_battery_source, BAT1 "voltage_min_design", "10000000\n", nullptr},
    {&fg_battery_source, BAT1 "voltage_now", "10000000\n", nullptr},
    {&fg_battery_source, PAD "type", "Battery\n", nullptr},
    {&fg_battery_source, PAD "scope", "Device\n", nullptr},
    {&fg_battery_source, PAD "status", "Discharging\n", nullptr},
    {&fg_battery_source, "/sys/class/power_supply/AC/type", "Mains\n", nullptr},
    {&fg_fans_source, HWMON "0/name", "amdgpu\n", nullptr},
    {&fg_fans_source, HWMON "0/device/uevent", "DRIVER=amdgpu\n", nullptr},
    {&fg_fans_source, HWMON "0/fan1_input", "3000\n", nullptr},
    {&fg_fans_source, HWMON "1/name", "nct6779\n", nullptr},
    {&fg_fans_source, HWMON "1/fan1_input", "65535\n", nullptr},
    {&fg_fans_source, HWMON "1/fan2_input", "1200\n", nullptr},
    {&fg_process_source, "/proc/70/statm", "9000 256 1 1 0 1 0\n", nullptr},
    {&fg_activity_source, "/proc/70/io", "rchar: 1\nread_bytes: 0\nwrite_bytes: 0\ncancelled_write_bytes: 0\n",
     "rchar: 2\nread_bytes: 1048576\nwrite_bytes: 8388608\ncancelled_write_bytes: 5\n"},
    {&fg_activity_source, "/proc/70/stat", STAT("a", "100", "10", "0", "500", "0"),
     STAT("a", "900", "13", "0", "500", "0")},
    {&fg_threads_source, TASK "70/stat", STAT(") 1 (\n\033[", "0", "0", "95", "500", "4000"), nullptr},
    {&fg_threads_source, TASK "70/schedstat", "1000000000 2000000000 5\n", "1002000000 2000500000 6\n"},
    {&fg_threads_source, TASK "70/status", "Name:\tx\nCpus_allowed_list:\t3,4000-4001\n", nullptr},
};

const struct file *const machine_end = machine + FG_COUNT(machine);

void replace(const char *path, const char *text)
{
    unlink(scratch_path(path));
    scratch_write(path, text);
}

void write_machine(const struct fg_source *source, bool later, const struct file *spared)
{
    scope.pid = GAME;
    for (const struct file *file = machine; file < machine_end; file++)
        if (file->source == source && file != spared && (!later || file->later))
            replace(file->path, later ? file->later : file->text);
    if (!later) {
        replace("/sys/block/sda/device/uevent", "DRIVER=sd\n");
        replace("/sys/block/nvme0n1/device/uevent", "");
        replace(ETH0 "device/uevent", "DRIVER=igb\n");
    }
}

void sample_machine(const struct fg_source *source, const struct file *spared)
{
    write_machine(source, false, spared);
    start(source);
    write_machine(source, true, spared);
    sample();
}
