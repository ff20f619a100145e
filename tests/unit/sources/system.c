/* Memory, pressure, disks, networks, batteries and sensors. */
#include "tests/unit/sources/system_files.h"

#include <math.h>

static void memory_is_total_less_available(void **state)
{
    start(&fg_memory_source);
    assert_missing(FG_RAM_USED_MIB, "/proc/meminfo: No such file or directory");
    put("/proc/meminfo=MemTotal: 8192 kB\nMemFree: 1 kB\nMemAvailable:  6144 kB");
    sample_afresh();
    assert_value(FG_RAM_TOTAL_MIB, 8);
    assert_value(FG_RAM_USED_MIB, 2);
    put("/proc/meminfo=MemTotal: 8192 kB\nMemFree: 1 kB");
    sample();
    assert_value(FG_RAM_TOTAL_MIB, 8);
    assert_int_equal(values[FG_RAM_USED_MIB].status, FG_UNSUPPORTED);
}

static void swap_is_apart_from_ram(void **state)
{
    sample_machine(&fg_memory_source, nullptr);
    assert_value(FG_RAM_USED_MIB, 2);
    assert_value(FG_SWAP_USED_MIB, 3);
    assert_value(FG_SWAP_TOTAL_MIB, 4);
    scratch_write("/proc/meminfo", "MemTotal: 8192 kB\nMemAvailable: 6144 kB\nSwapTotal: 0 kB\nSwapFree: 4 kB\n");
    sample();
    assert_value(FG_RAM_TOTAL_MIB, 8);
    assert_missing(FG_SWAP_USED_MIB, "SwapFree");
}

static void pressure_is_the_step_of_some(void **state)
{
    sample_machine(&fg_pressure_source, nullptr);
    assert_value(FG_CPU_PRESSURE_PCT, 0.1);
    assert_value(FG_IO_PRESSURE_PCT, 0.005);
    assert_missing(FG_RAM_PRESSURE_PCT, "PSI");
    scratch_write("/proc/pressure/cpu", "some total=5\n");
    scratch_write("/proc/pressure/io", "some total=99999999999\n");
    sample();
    assert_missing(FG_CPU_PRESSURE_PCT, "reset");
    assert_missing(FG_IO_PRESSURE_PCT, "jumped");
}

static void a_sector_counts_once(void **state)
{
    scratch_write("/sys/block/nvme0c0n1/device/uevent", "");
    scratch_write("/sys/block/nvme0c0n1/hidden", "1\n");
    sample_machine(&fg_disk_source, nullptr);
    assert_value(FG_DISK_READ_MIB_PER_S, 11);
    assert_value(FG_DISK_WRITE_MIB_PER_S, 22);
}

static void drives_come_and_go_and_wrap(void **state)
{
    sample_machine(&fg_disk_source, nullptr);
    drop("/sys/block/nvme0n1");
    scratch_write("/sys/block/sdb/device/uevent/unreadable", "");
    scratch_write("/sys/block/sdb/stat", "1 1 4294967000 1 1 1 70000000 1\n");
    scratch_write("/sys/block/sda/stat", "2 2 8192 2 2 2 8192 2\n");
    sample();
    assert_value(FG_DISK_READ_MIB_PER_S, 1);
    scratch_write("/sys/block/sdb/stat", "1 1 100 1 1 1 70002048 1\n");
    sample();
    assert_missing(FG_DISK_READ_MIB_PER_S, "");
    assert_value(FG_DISK_WRITE_MIB_PER_S, 1);
    scratch_write("/sys/block/sdb/stat", "1 1 2148 1 1 1 70002048 1\n");
    sample();
    assert_value(FG_DISK_READ_MIB_PER_S, 1);
}

static void the_last_of_many_drives_counts(void **state)
{
    for (int i = 0; i < 300; i++) {
        put("/sys/block/nvme%dn1/device/uevent=", i);
        put("/sys/block/nvme%dn1/stat=0 0 0 0 0 0 0 0", i);
    }
    start(&fg_disk_source);
    scratch_write("/sys/block/nvme299n1/stat", "0 0 2048 0 0 0 0 0\n");
    sample();
    assert_value(FG_DISK_READ_MIB_PER_S, 1);
}

static void a_tunnel_counts_only_where_there_is_no_hardware(void **state)
{
    sample_machine(&fg_network_source, nullptr);
    assert_value(FG_NET_RECEIVE_MIB_PER_S, 1);
    assert_value(FG_NET_SEND_MIB_PER_S, 8);
    drop("/sys/class/net/eth0");
    sample();
    assert_missing(FG_NET_RECEIVE_MIB_PER_S, "second sample");
    scratch_write("/sys/class/net/tun0/statistics/rx_bytes", "106954752\n");
    sample();
    assert_value(FG_NET_RECEIVE_MIB_PER_S, 2);
    drop("/sys/class/net/tun0");
    sample();
    assert_missing(FG_NET_RECEIVE_MIB_PER_S, "no network interface");
}

static void two_batteries_add_up_by_energy(void **state)
{
    sample_machine(&fg_battery_source, nullptr);
    assert_value(FG_BATTERY_PCT, 60);
    assert_value(FG_BATTERY_ENERGY_WH, 48);
    assert_value(FG_BATTERY_POWER_W, 12);
    assert_value(FG_BATTERY_LEFT_MIN, 240);
    assert_missing(FG_BATTERY_CHARGE_W, "not charging");
    scratch_write(BAT0 "status", "Not charging\n");
    scratch_write(BAT1 "status", "Charging\n");
    scratch_write(BAT1 "voltage_now", "12500000\n");
    sample();
    assert_value(FG_BATTERY_CHARGE_W, 5);
    assert_value(FG_BATTERY_ENERGY_WH, 48);
    assert_missing(FG_BATTERY_POWER_W, "not discharging");
    assert_missing(FG_BATTERY_LEFT_MIN, "not discharging");
}

static void one_battery_tells_its_own_share(void **state)
{
    write_machine(&fg_battery_source, false, nullptr);
    scratch_write(BAT1 "present", "0\n");
    scratch_write(BAT0 "capacity", "49\n");
    scratch_write(BAT0 "power_now", "0\n");
    start(&fg_battery_source);
    assert_value(FG_BATTERY_PCT, 49);
    assert_missing(FG_BATTERY_LEFT_MIN, "does not tell its power");
    scratch_write(BAT0 "energy_now", "-30000000\n");
    sample();
    assert_missing(FG_BATTERY_ENERGY_WH, "impossible");
    drop("/sys/class/power_supply/BAT0");
    sample();
    assert_missing(FG_BATTERY_PCT, "no battery");
}

static void the_fastest_real_fan_is_shown(void **state)
{
    scratch_write(HWMON "2/fan1_input", "0\n");
    sample_machine(&fg_fans_source, nullptr);
    assert_value(FG_FAN_RPM, 1200);
    drop(HWMON "1");
    sample();
    assert_value(FG_FAN_RPM, 0);
}

static void the_list_of_sensors_wakes_nothing_and_is_bounded(void **state)
{
    write_machine(&fg_fans_source, false, nullptr);
    scratch_write(HWMON "2/name", "drivetemp\n");
    scratch_write(HWMON "2/temp1_input", "30000\n");
    scratch_write(HWMON "3/device/power/runtime_status", "suspended\n");
    scratch_write(HWMON "3/temp1_input", "30000\n");
    start(&fg_sensors_source);
    assert_int_equal(snapshot.sensor_count, 2);
    assert_true(isnan(snapshot.sensors[0].value));
    assert_float_equal(snapshot.sensors[1].value, 1200, 0);
    for (int i = 0; i < FG_SENSOR_LIMIT; i++)
        put(HWMON "4/fan%d_input=1", i);
    sample();
    assert_int_equal(snapshot.sensor_count, FG_SENSOR_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(memory_is_total_less_available),
        tree_test(swap_is_apart_from_ram),
        tree_test(pressure_is_the_step_of_some),
        tree_test(a_sector_counts_once),
        tree_test(drives_come_and_go_and_wrap),
        tree_test(the_last_of_many_drives_counts),
        tree_test(a_tunnel_counts_only_where_there_is_no_hardware),
        tree_test(two_batteries_add_up_by_energy),
        tree_test(one_battery_tells_its_own_share),
        tree_test(the_fastest_real_fan_is_shown),
        tree_test(the_list_of_sensors_wakes_nothing_and_is_bounded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
