/* The system's and a process's sources, on generated trees. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define BAT0 "/sys/class/power_supply/BAT0/"
#define BAT1 "/sys/class/power_supply/BAT1/"
#define PAD "/sys/class/power_supply/pad/"
#define HWMON "/sys/class/hwmon/hwmon"
#define ETH0 "/sys/class/net/eth0/"
#define TASK "/proc/70/task/"
#define STAT(name, minor, major, ticks, start, cpu)                                                                    \
    "70 (" name ") S 1 1 1 0 -1 4 " minor " 9 " major " 9 " ticks " 5 9 9 20 0 2 0 " start                             \
    " 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 17 " cpu " 0 0\n"

static struct fg_snapshot snapshot;
static const struct fg_value *const values = snapshot.values;

/* The source under test. The time between its last two readings lies between the two bounds. */
static struct {
    const struct fg_source *source;
    void *state;
    int64_t began_ns, ended_ns;
    double least_s, most_s;
} open_source;

static void sample(void)
{
    const struct fg_scope scope = {.root = scratch, .pid = 70};
    const int64_t began_ns = fg_now();

    open_source.source->read(open_source.state, &scope, snapshot.values);
    const int64_t ended_ns = fg_now();
    open_source.least_s = (double)(began_ns - open_source.ended_ns) / FG_SECOND;
    open_source.most_s = (double)(ended_ns - open_source.began_ns) / FG_SECOND;
    open_source.began_ns = began_ns;
    open_source.ended_ns = ended_ns;
    if (open_source.source->report)
        open_source.source->report(open_source.state, &snapshot);
}

static void sample_later(void)
{
    const struct timespec pause = fg_timespec(4 * FG_MS);

    nanosleep(&pause, nullptr);
    sample();
}

static void stop(void)
{
    if (open_source.state && open_source.source->finish)
        open_source.source->finish(open_source.state);
    free(open_source.state);
    open_source.state = nullptr;
}

static void start(const struct fg_source *source)
{
    stop();
    memset(snapshot.values, 0, sizeof snapshot.values);
    open_source.source = source;
    open_source.state = calloc(1, source->state_size);
    sample();
}

static int tear_down(void **state)
{
    stop();
    return scratch_destroy(state);
}

static void assert_value(enum fg_metric_id id, double number)
{
    if (!fg_value_ok(&values[id]) || fabs(values[id].number - number) > 1e-6)
        fail_msg("%s is %g (%s), not %g", fg_metrics[id].name, values[id].number, values[id].reason, number);
}

static bool is_rate_of(double rate, double amount)
{
    return rate >= 0.999 * amount / open_source.most_s && rate <= 1.001 * amount / open_source.least_s;
}

static void assert_rate(enum fg_metric_id id, double amount)
{
    if (!fg_value_ok(&values[id]) || !is_rate_of(values[id].number, amount))
        fail_msg("%s is %g (%s), not %g", fg_metrics[id].name, values[id].number, values[id].reason,
                 amount / open_source.least_s);
}

static void assert_missing(enum fg_metric_id id, const char *words)
{
    if (fg_value_ok(&values[id]) || !strstr(values[id].reason, words))
        fail_msg("%s is %g (%s), not: %s", fg_metrics[id].name, values[id].number, values[id].reason, words);
}

/* A new file each time, since some file systems wait for the disk when one is cut and written again. */
static void replace(const char *path, const char *text)
{
    unlink(scratch_path(path));
    scratch_write(path, text);
}

FG_PRINTF(2, 3) static void put(const char *text, const char *path_format, ...)
{
    char path[128];
    va_list arguments;

    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    scratch_write(path, text);
}

/* Out of the folder that lists it. */
static void take_away(const char *path)
{
    static unsigned taken;
    char elsewhere[128];

    fg_format(elsewhere, sizeof elsewhere, "%s/gone%u", scratch, taken++);
    assert_int_equal(rename(scratch_path(path), elsewhere), 0);
}

/* A machine. A counter has a second text, for a later moment. */
static const struct file {
    const struct fg_source *source;
    const char *path, *text, *later;
} machine[] = {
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

static const struct file *const machine_end = machine + FG_COUNT(machine);

/* Only one source's files, and all but `spared`. */
static void write_machine(const struct fg_source *source, bool later, const struct file *spared)
{
    for (const struct file *file = machine; file < machine_end; file++)
        if (file->source == source && file != spared && (!later || file->later))
            replace(file->path, later ? file->later : file->text);
    if (!later) {
        replace("/sys/block/sda/device/uevent", "DRIVER=sd\n");
        replace("/sys/block/nvme0n1/device/uevent", "");
        replace(ETH0 "device/uevent", "DRIVER=igb\n");
    }
}

static void sample_machine(const struct fg_source *source, const struct file *spared)
{
    write_machine(source, false, spared);
    start(source);
    write_machine(source, true, spared);
    sample_later();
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
    assert_rate(FG_CPU_PRESSURE_PCT, 0.1);
    assert_rate(FG_IO_PRESSURE_PCT, 0.005);
    assert_missing(FG_RAM_PRESSURE_PCT, "PSI");
    scratch_write("/proc/pressure/cpu", "some total=5\n");
    scratch_write("/proc/pressure/io", "some total=99999999999\n");
    sample_later();
    assert_missing(FG_CPU_PRESSURE_PCT, "reset");
    assert_missing(FG_IO_PRESSURE_PCT, "jumped");
}

static void a_sector_counts_once(void **state)
{
    scratch_write("/sys/block/nvme0c0n1/device/uevent", "");
    scratch_write("/sys/block/nvme0c0n1/hidden", "1\n");
    sample_machine(&fg_disk_source, nullptr);
    assert_rate(FG_DISK_READ_MIB_PER_S, 11);
    assert_rate(FG_DISK_WRITE_MIB_PER_S, 22);
}

static void drives_come_and_go_and_wrap(void **state)
{
    sample_machine(&fg_disk_source, nullptr);
    take_away("/sys/block/nvme0n1");
    scratch_write("/sys/block/sdb/device/uevent/unreadable", "");
    scratch_write("/sys/block/sdb/stat", "1 1 4294967000 1 1 1 70000000 1\n");
    scratch_write("/sys/block/sda/stat", "2 2 8192 2 2 2 8192 2\n");
    sample_later();
    assert_rate(FG_DISK_READ_MIB_PER_S, 1);
    scratch_write("/sys/block/sdb/stat", "1 1 100 1 1 1 70002048 1\n");
    sample_later();
    assert_missing(FG_DISK_READ_MIB_PER_S, "");
    assert_rate(FG_DISK_WRITE_MIB_PER_S, 1);
    scratch_write("/sys/block/sdb/stat", "1 1 2148 1 1 1 70002048 1\n");
    sample_later();
    assert_rate(FG_DISK_READ_MIB_PER_S, 1);
}

static void the_last_of_many_drives_counts(void **state)
{
    for (int i = 0; i < 300; i++) {
        put("", "/sys/block/nvme%dn1/device/uevent", i);
        put("0 0 0 0 0 0 0 0\n", "/sys/block/nvme%dn1/stat", i);
    }
    start(&fg_disk_source);
    scratch_write("/sys/block/nvme299n1/stat", "0 0 2048 0 0 0 0 0\n");
    sample_later();
    assert_rate(FG_DISK_READ_MIB_PER_S, 1);
}

static void a_tunnel_counts_only_where_there_is_no_hardware(void **state)
{
    sample_machine(&fg_network_source, nullptr);
    assert_rate(FG_NET_RECEIVE_MIB_PER_S, 1);
    assert_rate(FG_NET_SEND_MIB_PER_S, 8);
    take_away("/sys/class/net/eth0");
    sample_later();
    assert_missing(FG_NET_RECEIVE_MIB_PER_S, "second sample");
    scratch_write("/sys/class/net/tun0/statistics/rx_bytes", "106954752\n");
    sample_later();
    assert_rate(FG_NET_RECEIVE_MIB_PER_S, 2);
    take_away("/sys/class/net/tun0");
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
    take_away("/sys/class/power_supply/BAT0");
    sample();
    assert_missing(FG_BATTERY_PCT, "no battery");
}

static void the_fastest_real_fan_is_shown(void **state)
{
    scratch_write(HWMON "2/fan1_input", "0\n");
    sample_machine(&fg_fans_source, nullptr);
    assert_value(FG_FAN_RPM, 1200);
    take_away(HWMON "1");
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
        put("1\n", HWMON "4/fan%d_input", i);
    sample();
    assert_int_equal(snapshot.sensor_count, FG_SENSOR_LIMIT);
}

static void activity_is_of_one_process(void **state)
{
    sample_machine(&fg_activity_source, nullptr);
    assert_rate(FG_GAME_READ_MIB_PER_S, 1);
    assert_rate(FG_GAME_WRITE_MIB_PER_S, 8);
    assert_rate(FG_GAME_MINOR_FAULTS_PER_S, 800);
    assert_rate(FG_GAME_MAJOR_FAULTS_PER_S, 3);
    scratch_write("/proc/70/stat", STAT("b", "5000", "50", "0", "777", "0"));
    sample_later();
    assert_missing(FG_GAME_MINOR_FAULTS_PER_S, "No such process");
    assert_missing(FG_GAME_READ_MIB_PER_S, "No such process");
}

static void a_thread_is_described(void **state)
{
    sample_machine(&fg_threads_source, nullptr);
    assert_string_equal(snapshot.threads->name, ") 1 (??[");
    assert_string_equal(snapshot.threads->affinity, "3,4000-4001");
    assert_int_equal(snapshot.threads->last_cpu, 4000);
    assert_float_equal(snapshot.threads->cpu_s, 1.002, 1e-6);
    assert_float_equal(snapshot.threads->wait_s, 2.0005, 1e-6);
    assert_rate(FG_BUSIEST_THREAD_PCT, 0.2);
    assert_rate(FG_BUSIEST_THREAD_WAIT_PCT, 0.05);
}

static void threads_come_and_go_and_ids_are_reused(void **state)
{
    sample_machine(&fg_threads_source, nullptr);
    scratch_write(TASK "9/stat", STAT("first", "0", "0", "0", "600", "1"));
    scratch_write(TASK "9/schedstat", "3000000 0 1\n");
    sample_later();
    assert_value(FG_GAME_THREAD_COUNT, 2);
    assert_string_equal(snapshot.threads->name, "first");
    assert_rate(FG_BUSIEST_THREAD_PCT, 0.3);

    scratch_write(TASK "9/stat", STAT("second", "0", "0", "0", "602", "1"));
    scratch_write(TASK "9/schedstat", "3200000 0 1\n");
    sample_later();
    assert_string_equal(snapshot.threads->name, "second");
    assert_rate(FG_BUSIEST_THREAD_PCT, 0.32);

    take_away(TASK "9");
    scratch_write(TASK "70/schedstat", "1003000000 2000500000 7\n");
    sample_later();
    assert_value(FG_GAME_THREAD_COUNT, 1);
    assert_rate(FG_BUSIEST_THREAD_PCT, 0.1);

    scratch_write(TASK "70/stat", STAT("stranger", "0", "0", "0", "900", "1"));
    scratch_write(TASK "70/schedstat", "1000 0 1\n");
    sample_later();
    assert_missing(FG_GAME_THREAD_COUNT, "No such process");
    assert_int_equal(snapshot.thread_count, 0);
}

static void ticks_stand_in_for_schedstat_but_are_not_mixed_with_it(void **state)
{
    write_machine(&fg_threads_source, false, nullptr);
    scratch_write(TASK "70/schedstat", "0 0 0\n");
    start(&fg_threads_source);
    assert_float_equal(snapshot.threads->cpu_s, (100.0 / (double)sysconf(_SC_CLK_TCK)), 1e-6);
    assert_true(snapshot.threads->wait_s < 0);
    write_machine(&fg_threads_source, true, nullptr);
    sample_later();
    assert_missing(FG_BUSIEST_THREAD_PCT, "");
}

static void many_threads_leave_descriptors_free(void **state)
{
    enum { THREADS = FG_THREAD_LIMIT + 40, DESCRIPTORS = 64 };
    struct rlimit limit;

    for (int id = 1; id <= THREADS; id++) {
        put(STAT("worker", "0", "0", "0", "500", "1"), TASK "%d/stat", id);
        put("1000 0 1\n", TASK "%d/schedstat", id);
    }
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, limit.rlim_max});
    start(&fg_threads_source);
    put("2001000 0 2\n", TASK "%d/schedstat", THREADS);
    sample_later();
    const int lowest_free = dup(1);
    close(lowest_free);
    setrlimit(RLIMIT_NOFILE, &limit);
    assert_in_range(lowest_free, 0, DESCRIPTORS / 2);
    assert_value(FG_GAME_THREAD_COUNT, THREADS);
    assert_int_equal(snapshot.thread_count, FG_THREAD_LIMIT);
    assert_int_equal(snapshot.threads->id, THREADS);
    assert_rate(FG_BUSIEST_THREAD_PCT, 0.2);
}

/* What the whole machine gives: a level, or for a rate the amount between its two moments. */
static const struct truth {
    double number;
    enum fg_metric_id id;
    bool is_rate;
} truths[] = {
    {2, FG_RAM_USED_MIB, false},
    {8, FG_RAM_TOTAL_MIB, false},
    {3, FG_SWAP_USED_MIB, false},
    {4, FG_SWAP_TOTAL_MIB, false},
    {0.1, FG_CPU_PRESSURE_PCT, true},
    {0.005, FG_IO_PRESSURE_PCT, true},
    {11, FG_DISK_READ_MIB_PER_S, true},
    {22, FG_DISK_WRITE_MIB_PER_S, true},
    {1, FG_NET_RECEIVE_MIB_PER_S, true},
    {8, FG_NET_SEND_MIB_PER_S, true},
    {60, FG_BATTERY_PCT, false},
    {48, FG_BATTERY_ENERGY_WH, false},
    {12, FG_BATTERY_POWER_W, false},
    {240, FG_BATTERY_LEFT_MIN, false},
    {1200, FG_FAN_RPM, false},
    {1, FG_GAME_READ_MIB_PER_S, true},
    {8, FG_GAME_WRITE_MIB_PER_S, true},
    {800, FG_GAME_MINOR_FAULTS_PER_S, true},
    {3, FG_GAME_MAJOR_FAULTS_PER_S, true},
    {1, FG_GAME_THREAD_COUNT, false},
    {0.2, FG_BUSIEST_THREAD_PCT, true},
    {0.05, FG_BUSIEST_THREAD_WAIT_PCT, true},
};

static void assert_true_or_missing(const struct file *damaged, size_t way)
{
    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++) {
        const double number = values[id].number;
        bool is_true = id == FG_GAME_RAM_MIB && fabs(number - getpagesize() / 4096.0) < 1e-6;
        for (const struct truth *truth = truths; truth < truths + FG_COUNT(truths); truth++)
            if (truth->id == id)
                is_true = truth->is_rate ? is_rate_of(number, truth->number) : fabs(number - truth->number) < 1e-6;
        if (fg_value_ok(&values[id]) && !is_true)
            fail_msg("%s is %g with %s damaged in way %zu", fg_metrics[id].name, number, damaged->path, way);
    }
}

static void no_damaged_file_invents_a_number(void **state)
{
    static const char *const texts[] = {"", "\n", "garbage) 1 \xff\n", "-7x\n", "99999999999999999999999\n"};
    enum { MISSING = FG_COUNT(texts), UNREADABLE, WAYS };

    for (const struct file *file = machine; file < machine_end; file++) {
        for (size_t way = 0; way < WAYS; way++) {
            replace(file->path, way < MISSING ? texts[way] : "");
            if (way >= MISSING)
                assert_int_equal(unlink(scratch_path(file->path)), 0);
            if (way == UNREADABLE)
                assert_int_equal(mkdir(scratch_path(file->path), 0700), 0);
            sample_machine(file->source, file);
            assert_true_or_missing(file, way);
        }
        assert_int_equal(rmdir(scratch_path(file->path)), 0);
    }
}

static void mutated_files_give_possible_numbers_or_reasons(void **state)
{
    char text[256];

    for (const struct file *file = machine; file < machine_end; file++) {
        sample_machine(file->source, nullptr);
        for (int round = 0; round < 60; round++) {
            fg_format(text, sizeof text, "%s", file->later && round % 2 ? file->later : file->text);
            mutate(text);
            replace(file->path, text);
            sample();
            for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++) {
                const double most = strcmp(fg_metrics[id].unit, "%") ? 1e13 : 100;
                assert_true(!fg_value_ok(&values[id]) || (values[id].number >= 0 && values[id].number <= most));
                assert_true(values[id].status != FG_STALE || *values[id].reason);
            }
        }
    }
}

static void any_name_leaves_the_fields_in_place(void **state)
{
    static const char alphabet[] = "()) \n\t1S\033\x7f";
    char name[FG_THREAD_NAME_SIZE];
    char text[FG_STAT_SIZE];
    struct fg_stat stat;

    for (int round = 0; round < 2000; round++) {
        for (size_t i = 0; i < sizeof name; i++)
            name[i] = alphabet[i + 1 < sizeof name ? random_below(sizeof alphabet) : sizeof alphabet - 1];
        fg_format(text, sizeof text, STAT("%s", "11", "12", "13", "14", "15"), name);
        assert_true(fg_stat_parse(text, &stat));
        assert_true(stat.minor_faults == 11 && stat.major_faults == 12 && stat.ticks == 18);
        assert_true(stat.start_ticks == 14 && stat.last_cpu == 15);
        fg_make_printable(name);
        assert_string_equal(stat.name, name);
        text[random_below((uint32_t)(strlen(text) - strlen(" 0 0\n")))] = 0;
        assert_false(fg_stat_parse(text, &stat));
    }
    assert_false(fg_stat_parse(STAT("shifted", "11", "12 ", "13", "14", "15"), &stat));
}

#define tree_test(function) cmocka_unit_test_setup_teardown(function, scratch_create, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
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
        tree_test(activity_is_of_one_process),
        tree_test(a_thread_is_described),
        tree_test(threads_come_and_go_and_ids_are_reused),
        tree_test(ticks_stand_in_for_schedstat_but_are_not_mixed_with_it),
        tree_test(many_threads_leave_descriptors_free),
        tree_test(no_damaged_file_invents_a_number),
        tree_test(mutated_files_give_possible_numbers_or_reasons),
        cmocka_unit_test(any_name_leaves_the_fields_in_place),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
