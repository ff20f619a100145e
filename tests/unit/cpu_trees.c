/* The CPU and cgroup sources on generated trees, with a clock that moves a second for each sample. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CPU FG_CPU_FOLDER "/cpu%u"
#define NODE "/sys/devices/system/node/node%u"
#define CHIP "/sys/class/hwmon/hwmon%u"
#define RAPL "/sys/class/powercap/intel-rapl:"
#define MIB "1048576"

static const struct fg_source *const sources[] = {&fg_cpu_source, &fg_clocks_source, &fg_cpu_temp_source,
                                                  &fg_cpu_power_source, &fg_cgroup_source};
static void *states[FG_COUNT(sources)];
static struct fg_snapshot snapshot;
static const struct fg_value *const values = snapshot.values;
static const struct fg_topology *const topology = &snapshot.topology;
static time_t seconds = 1;

int clock_gettime(clockid_t clock, struct timespec *time)
{
    *time = (struct timespec){seconds, 0};
    return 0;
}

static void sample(void)
{
    const struct fg_scope scope = {.root = scratch};

    seconds++;
    for (size_t i = 0; i < FG_COUNT(sources); i++) {
        if (!states[i])
            states[i] = calloc(1, sources[i]->state_size);
        if (sources[i]->prepare)
            sources[i]->prepare(states[i], 0, &snapshot, nullptr);
        sources[i]->read(states[i], &scope, snapshot.values);
        if (sources[i]->report)
            sources[i]->report(states[i], &snapshot);
    }
}

static void forget(void)
{
    for (size_t i = 0; i < FG_COUNT(sources); i++) {
        if (states[i])
            sources[i]->finish(states[i]);
        free(states[i]);
        states[i] = nullptr;
    }
    memset(&snapshot, 0, sizeof snapshot);
}

static void sample_afresh(void)
{
    forget();
    sample();
}

static int tear_down(void **state)
{
    forget();
    return scratch_destroy(state);
}

/* Writes a file from "PATH=TEXT", and ends it with a newline. */
FG_PRINTF(1, 2) static void put(const char *format, ...)
{
    char line[1024];
    va_list arguments;

    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof line - 2);
    memcpy(line + length, "\n", 2);
    char *text = line;
    const char *path = strsep(&text, "=");
    scratch_write(path, text);
}

static void drop(const char *path)
{
    assert_int_equal(remove(scratch_path(path)), 0);
}

static void assert_value(enum fg_metric_id id, double number)
{
    assert_string_equal(values[id].reason, "");
    assert_int_equal(values[id].status, FG_OK);
    assert_float_equal(values[id].number, number, 1e-3);
}

static void assert_missing(enum fg_metric_id id)
{
    assert_false(fg_value_ok(&values[id]));
    assert_true(values[id].reason[0]);
}

static void assert_package(const struct fg_by_package *packages, unsigned id, float number)
{
    const float got = fg_by_package_get(packages, id);
    assert_true(fabsf(got - number) < 1e-3 || (isnan(got) && isnan(number)));
}

static void assert_allowed(const char *list)
{
    struct fg_cpu_set online;
    struct fg_cpu_set allowed;
    char text[64];

    fg_snapshot_cpu_sets(&snapshot, &online, &allowed);
    assert_true(fg_cpu_set_format(&allowed, text, sizeof text));
    assert_string_equal(text, list);
    assert_value(FG_CPU_ALLOWED_COUNT, fg_cpu_set_count(&allowed));
}

/* CPUs with consecutive ids, and how many there are to each group. Each package is a node. */
struct shape {
    unsigned first, count, core, l3, package;
};

static void put_group(unsigned id, const char *file, struct shape shape, unsigned size)
{
    const unsigned first = id - (id - shape.first) % size;
    put(CPU "/%s=%u-%u", id, file, first, first + size - 1);
}

static void put_cpus(struct shape shape)
{
    put(FG_CPU_FOLDER "/online=%u-%u", shape.first, shape.first + shape.count - 1);
    for (unsigned id = shape.first; id < shape.first + shape.count; id++) {
        put_group(id, "topology/thread_siblings_list", shape, shape.core);
        put_group(id, "topology/core_siblings_list", shape, shape.package);
        if (shape.l3) {
            put(CPU "/cache/index3/level=3", id);
            put_group(id, "cache/index3/shared_cpu_list", shape, shape.l3);
        }
        if ((id - shape.first) % shape.package == 0)
            put(NODE "/cpulist=%u-%u", (id - shape.first) / shape.package * 2, id, id + shape.package - 1);
    }
}

/* In each round, a CPU is busy for 10 % times its id's last digit, and 5 % more is stolen. */
static void put_stat(const char *list, unsigned round)
{
    static char text[4096 * 48];
    struct fg_cpu_set cpus;
    int length = sprintf(text, "cpu  1 1 1 1 1 1 1 1 0 0\n");

    assert_int_equal(fg_cpu_set_parse_list(&cpus, list), 0);
    FG_EACH_CPU (id, &cpus)
        length += sprintf(text + length, "cpu%u %u 0 0 %u 0 0 0 %u 0 0\n", id, round * (id % 10 * 10),
                          round * (95 - id % 10 * 10), round * 5);
    scratch_write("/proc/stat", text);
}

/* Gives each CPU from 0 on the next of the words. */
static void put_each(const char *file, const char *words)
{
    for (unsigned id = 0; *words; id++) {
        const size_t length = strcspn(words, " ");
        put(CPU "/%s=%.*s", id, file, (int)length, words);
        words += length + (words[length] == ' ');
    }
}

static void assert_kinds(unsigned count, const char *names)
{
    char text[128] = "";

    sample_afresh();
    for (unsigned id = 0; id < topology->span && topology->kinds > 1; id++)
        fg_format(text + strlen(text), 16, "%s%s", id ? " " : "", fg_topology_kind_of(topology, (int)id));
    assert_string_equal(text, names);
    assert_int_equal(topology->kinds, count);
}

static void four_thousand_cpus_and_no_cpu_0(void **state)
{
    put_cpus((struct shape){8, 4096, 4, 32, 256});
    put("/proc/self/status=Cpus_allowed_list:\t0-7,1029,4103");
    for (unsigned round = 1; round <= 2; round++) {
        put_stat("8-4103", round);
        sample();
    }
    assert_value(FG_CPU_ONLINE_COUNT, 4096);
    assert_allowed("1029,4103");
    assert_value(FG_CPU_ALLOWED_LOAD_PCT, 65);
    assert_value(FG_CPU_STEAL_PCT, 5);
    assert_true(topology->cores == 1024 && topology->l3_groups == 128 && topology->packages == 16);
    assert_true(topology->numa_nodes == 16 && topology->kinds == 1);
    assert_true(!snapshot.cpus[0].online && topology->places[0].core == FG_NOWHERE);
    for (int i = 0; i < 4096; i++) {
        const struct fg_place place = topology->places[8 + i];
        assert_true(place.core == i / 4 && place.l3 == i / 32 && place.package == i / 256);
        assert_int_equal(place.node, i / 256 * 2);
        assert_int_equal(topology->places[i].cpu_at, 8 + i);
        assert_float_equal(snapshot.cpus[8 + i].load_pct, ((8 + i) % 10 * 10 + 5), 1e-3);
    }
}

static void cpus_come_and_go_between_samples(void **state)
{
    put_cpus((struct shape){0, 4, 2, 2, 2});
    put_each("cpufreq/scaling_cur_freq", "1000000 2000000 3000000 4000000");
    put_stat("0-3", 1);
    sample();
    put(FG_CPU_FOLDER "/online=1");
    put_stat("1", 2);
    sample();
    assert_allowed("1");
    assert_value(FG_CPU_LOAD_PCT, 15);
    assert_value(FG_CPU_CLOCK_MHZ, 2000);
    assert_true(topology->cpus == 1 && topology->cores == 1 && topology->packages == 1);

    /* The files of the new ones are late. */
    put(FG_CPU_FOLDER "/online=1-5");
    put_stat("1-5", 3);
    sample();
    assert_value(FG_CPU_LOAD_PCT, 15);
    assert_missing(FG_CPU_CLOCK_MHZ);
    assert_true(!topology->cores && snapshot.cpus[3].online && !snapshot.cpus[3].has_load);
    put_cpus((struct shape){0, 6, 2, 2, 2});
    put(FG_CPU_FOLDER "/online=1-5");
    put_each("cpufreq/scaling_cur_freq", "9000000 2000000 3000000 4000000 5000000 800000");
    put_stat("1-5", 4);
    sample();
    assert_value(FG_CPU_LOAD_PCT, 35);
    assert_value(FG_CPU_CLOCK_MHZ, 5000);
    assert_true(topology->cores == 3 && topology->packages == 3);
}

static void without_a_list_each_cpu_says_if_it_is_online(void **state)
{
    put_cpus((struct shape){0, 4, 1, 0, 4});
    drop(FG_CPU_FOLDER "/online");
    put(CPU "/online=0", 2U);
    put(CPU "/online=1", 3U);
    sample();
    assert_allowed("0-1,3");
    put(CPU "/online=what", 2U);
    sample();
    assert_missing(FG_CPU_ONLINE_COUNT);
}

static void files_that_contradict_each_other(void **state)
{
    put_cpus((struct shape){0, 4, 1, 2, 2});
    put(CPU "/cache/index3/shared_cpu_list=1-3", 2U);
    put(NODE "/cpulist=0-3", 2U);
    put(CPU "/topology/core_siblings_list=2-9", 2U);
    put("/proc/self/status=Cpus_allowed_list:\t6-7");
    sample();
    assert_true(topology->cores == 4 && topology->packages == 2 && topology->numa_nodes == 2 && !topology->l3_groups);
    assert_true(topology->places[0].node == FG_NOWHERE && topology->places[0].l3 == FG_NOWHERE);
    assert_missing(FG_CPU_ALLOWED_COUNT);
    put(CPU "/topology/thread_siblings_list=7", 3U);
    sample_afresh();
    assert_true(!topology->cores && topology->packages == 2);
}

static void siblings_speak_for_a_cpu_whose_files_are_bad(void **state)
{
    put_cpus((struct shape){0, 4, 2, 1, 4});
    put_each("topology/thread_siblings_list", "bad 1,3 0,2 1,3");
    put_each("cache/index3/level", "3 3 3 2");
    sample();
    assert_true(topology->cores == 2 && topology->places[0].core == 0 && topology->places[3].core == 1);
    assert_true(topology->l3_groups == 3 && topology->places[3].l3 == FG_NOWHERE);
    put_each("cache/index3/level", "3 3 bad 2");
    sample_afresh();
    assert_int_equal(topology->l3_groups, 0);
}

static void intels_kinds(void **state)
{
    put_cpus((struct shape){0, 5, 1, 0, 5});
    put_each("cpufreq/cpuinfo_max_freq", "5200000 5000000 5000000 5000000 5000000");
    assert_kinds(1, "");
    put("/sys/devices/cpu_core/cpus=0-1");
    assert_kinds(0, "");
    put("/sys/devices/cpu_atom/cpus=2-4");
    assert_kinds(2, "P P E E E");
    put_each("cpufreq/base_frequency", "1400000 1400000 900000 900000 700000");
    assert_kinds(3, "P P E E LP-E");
    put("/sys/devices/cpu_atom/cpus=1-3");
    assert_kinds(3, "P P E E LP-E");
    put_each("cpufreq/base_frequency", "bad");
    assert_kinds(0, "");
}

static void arms_and_amds_kinds(void **state)
{
    put_cpus((struct shape){0, 5, 1, 0, 5});
    put_each("cpufreq/cpuinfo_max_freq", "3300000 3300000");
    assert_kinds(1, "");
    put_each("cpufreq/cpuinfo_max_freq", "3300000 3300000 5100000 5100000 4900000");
    assert_kinds(2, "little little big big big");
    put_each("cpu_capacity", "280 855 280 1017 1024");
    assert_kinds(3, "little mid little big big");
    put_each("cpu_capacity", "280 855 600 1017 1024");
    assert_kinds(4, "little mid1 mid2 big big");
    drop(FG_CPU_FOLDER "/cpu1/cpu_capacity");
    assert_kinds(0, "");
}

static void put_v2(void)
{
    put("/proc/self/mountinfo=1 0 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "2 1 0:9 / /odd\\040place rw shared:4 - cgroup2 none rw");
    put("/proc/self/cgroup=0::/user/a:b/game");
    put("/odd place/user/cpu.max=150000 100000");
    put("/odd place/user/cpuset.cpus=3-4");
    put("/odd place/user/cpuset.cpus.effective=3-4");
    put("/odd place/user/memory.max=max");
    put("/odd place/user/a:b/cpu.max=max 100000");
    put("/odd place/user/a:b/memory.max=" MIB "00");
    put("/odd place/user/a:b/memory.current=" MIB "0");
    put("/odd place/user/a:b/game/memory.max=max");
    put("/odd place/user/a:b/game/memory.current=" MIB);
}

static void put_throttled(unsigned ms)
{
    put("/odd place/user/cpu.stat=usage_usec 7\nnr_throttled 3\nthrottled_usec %u000", ms);
}

static void v2_limits_on_ancestors(void **state)
{
    put(FG_CPU_FOLDER "/online=0-7");
    put_v2();
    put_throttled(100);
    sample();
    assert_allowed("3-4");
    assert_value(FG_CPU_QUOTA_PCT, 150);
    assert_value(FG_RAM_LIMIT_MIB, 100);
    assert_value(FG_RAM_LIMIT_USED_MIB, 10);
    assert_missing(FG_CPU_THROTTLED_MS_PER_S);

    put_throttled(350);
    put("/odd place/user/cpuset.cpus.effective=4,6-9");
    sample();
    assert_allowed("4,6-7");
    assert_value(FG_CPU_THROTTLED_MS_PER_S, 250);
    put_throttled(10);
    sample();
    assert_missing(FG_CPU_THROTTLED_MS_PER_S);
    put_throttled(30);
    sample();
    assert_value(FG_CPU_THROTTLED_MS_PER_S, 20);

    /* A new quota brings its own past. */
    put("/odd place/user/a:b/cpu.max=25000 50000");
    put("/odd place/user/a:b/cpu.stat=throttled_usec 900000");
    sample();
    assert_value(FG_CPU_QUOTA_PCT, 50);
    assert_missing(FG_CPU_THROTTLED_MS_PER_S);

    put("/proc/self/cgroup=0::/../user");
    sample();
    assert_allowed("0-7");
    assert_missing(FG_CPU_QUOTA_PCT);
    put("/proc/self/cgroup=what");
    sample();
    assert_missing(FG_CPU_ALLOWED_COUNT);
}

static void v1_limits_in_a_container(void **state)
{
    put(FG_CPU_FOLDER "/online=0-7");
    put("/proc/self/mountinfo=1 0 0:1 / /cg/unified rw - cgroup2 none rw\n"
        "2 0 0:2 /box /cg/acct rw - cgroup none rw,cpuacct\n"
        "3 0 0:3 /box /cg/cpu rw - cgroup none rw,net_cls,cpu\n"
        "4 0 0:4 / /dev/sets rw - cgroup none rw,cpuset,noprefix\n"
        "5 0 0:5 /bo /cg/other rw - cgroup none rw,memory\n"
        "6 0 0:5 /box /cg/memory rw - cgroup none rw,memory");
    put("/proc/self/cgroup=4:cpuacct:/box\n3:net_cls,cpu:/box/game\n2:cpuset:/a/b\n1:memory:/box/game\n0::/");
    put("/cg/unified/cpu.max=1000 100000");
    put("/cg/cpu/cpu.cfs_quota_us=40000");
    put("/cg/cpu/cpu.cfs_period_us=20000");
    put("/cg/cpu/game/cpu.cfs_quota_us=-1");
    put("/dev/sets/a/cpus=2-5");
    put("/dev/sets/a/b/cpus=4-9");
    put("/cg/memory/memory.limit_in_bytes=" MIB "0");
    put("/cg/memory/memory.usage_in_bytes=" MIB);
    put("/cg/memory/game/memory.limit_in_bytes=9223372036854771712");
    for (unsigned round = 1; round <= 2; round++) {
        put("/cg/cpu/cpu.stat=nr_throttled 1\nthrottled_time %u000000", round * 40);
        sample();
    }
    assert_allowed("4-5");
    assert_value(FG_CPU_QUOTA_PCT, 200);
    assert_value(FG_CPU_THROTTLED_MS_PER_S, 40);
    assert_value(FG_RAM_LIMIT_MIB, 10);
    assert_value(FG_RAM_LIMIT_USED_MIB, 1);
}

static void v1_goes_by_the_configured_cpus_unless_it_acts_as_v2(void **state)
{
    put(FG_CPU_FOLDER "/online=0-7");
    put("/proc/self/cpuset=/game");
    put("/cg/game/cpuset.cpus=0-5");
    put("/cg/game/cpuset.effective_cpus=0-1");
    put("/proc/mounts=none /cg cgroup rw,cpuset 0 0");
    sample();
    assert_allowed("0-5");
    put("/proc/mounts=none /cg cgroup rw,cpuset,cpuset_v2_mode 0 0");
    sample();
    assert_allowed("0-1");
}

static void the_widest_mount_that_is_not_covered_is_used(void **state)
{
    put("/proc/self/cgroup=0::/box/game");
    put("/proc/self/mountinfo=1 0 0:1 / /cg rw - cgroup2 none rw\n"
        "2 0 0:1 /box/game /leaf rw - cgroup2 none rw\n"
        "3 1 0:1 /box /cg rw - cgroup2 none rw");
    put("/leaf/cpu.max=max 100000");
    put("/cg/cpu.max=50000 100000");
    put("/cg/game/memory.max=" MIB);
    sample();
    assert_value(FG_CPU_QUOTA_PCT, 50);
    assert_value(FG_RAM_LIMIT_MIB, 1);
}

static void put_sensor(unsigned chip, unsigned number, const char *label, int degrees)
{
    put(CHIP "/temp%u_label=%s", chip, number, label);
    put(CHIP "/temp%u_input=%d", chip, number, degrees * 1000);
}

static void put_coretemp(void)
{
    for (unsigned chip = 0; chip < 2; chip++) {
        put(CHIP "/name=coretemp", chip);
        put_sensor(chip, 1, chip ? "Package id 0" : "Package id 1", chip ? 50 : 70);
        put_sensor(chip, 2, "Core 0", 72);
    }
}

static void put_k10temp(void)
{
    for (unsigned chip = 0; chip < 4; chip++) {
        put(CHIP "/name=%s", chip, chip ? "k10temp" : "zenpower");
        put(CHIP "/device/uevent=PCI_SLOT_NAME=0000:00:%x.3", chip, 0x1b - chip);
        put_sensor(chip, chip ? 1 : 2, "Tctl", 97);
        put_sensor(chip, chip ? 2 : 1, "Tdie", 70 - 10 * (int)chip);
        put_sensor(chip, 3, "Tccd1", 80);
    }
}

static void sensors_go_by_rank(void **state)
{
    put_cpus((struct shape){0, 1, 1, 0, 1});
    put("/sys/class/thermal/thermal_zone0/type=acpitz");
    put("/sys/class/thermal/thermal_zone0/temp=90000");
    sample();
    assert_missing(FG_CPU_TEMP_C);
    put("/sys/class/thermal/thermal_zone1/type=soc-thermal");
    put("/sys/class/thermal/thermal_zone1/temp=80000");
    sample();
    assert_value(FG_CPU_TEMP_C, 80);
    put("/sys/class/thermal/thermal_zone2/type=cpu0-thermal");
    put("/sys/class/thermal/thermal_zone2/temp=61500");
    put("/sys/class/thermal/thermal_zone3/type=cpu1-thermal");
    put("/sys/class/thermal/thermal_zone3/temp=60000");
    sample();
    assert_value(FG_CPU_TEMP_C, 61.5);
    assert_package(&snapshot.temps_c, 0, 61.5F);

    put(CHIP "/name=coretemp", 7U);
    put_sensor(7, 2, "Core 0", 41);
    put_sensor(7, 3, "Core 1", 43);
    sample();
    assert_value(FG_CPU_TEMP_C, 43);
    put_sensor(7, 3, "Core 1", 255);
    sample();
    assert_missing(FG_CPU_TEMP_C);
    assert_package(&snapshot.temps_c, 0, NAN);

    put(CHIP "/name=k10temp", 7U);
    put_sensor(7, 2, "Tctl", 55);
    put_sensor(7, 3, "Tccd1", 58);
    sample();
    assert_value(FG_CPU_TEMP_C, 55);
}

static void put_zones(void)
{
    static const char *const zones[][2] = {{"0", "package-0"}, {"0:0", "core"}, {"1", "package-1"}, {"2", "psys"}};

    for (size_t i = 0; i < FG_COUNT(zones); i++) {
        put(RAPL "%s/name=%s", zones[i][0], zones[i][1]);
        put(RAPL "%s/max_energy_range_uj=262000000000", zones[i][0]);
        put(RAPL "%s/energy_uj=1", zones[i][0]);
    }
}

static void put_energy(unsigned first_j, unsigned second_j)
{
    put(RAPL "0/energy_uj=%u000000", first_j);
    put(RAPL "1/energy_uj=%u000000", second_j);
}

static void sample_energy(unsigned first_j, unsigned second_j)
{
    put_energy(first_j, second_j);
    sample();
}

static void energy_wraps_steps_back_and_stands_still(void **state)
{
    put_zones();
    sample_energy(261990, 100);
    assert_missing(FG_CPU_POWER_W);
    sample_energy(20, 115);
    assert_value(FG_CPU_POWER_W, 45);
    sample_energy(40, 114);
    assert_missing(FG_CPU_POWER_W);
    assert_package(&snapshot.powers_w, 0, 20);
    assert_package(&snapshot.powers_w, 1, NAN);
    sample_energy(40, 120);
    assert_missing(FG_CPU_POWER_W);
    seconds += 3600;
    sample_energy(50, 130);
    assert_missing(FG_CPU_POWER_W);
    seconds++;
    sample_energy(60, 140);
    assert_value(FG_CPU_POWER_W, 10);
}

/* A whole machine, with one file spoilt. */

enum { FIGURE_LIMIT = 256, FILE_LIMIT = 256, PATH_SIZE = 128 };
enum harm { GONE, EMPTY, FOLDER, PIPE, WORDS, BINARY, HUGE_NUMBER, NEGATIVE, HARM_COUNT };

static char files[FILE_LIMIT][PATH_SIZE];
static size_t file_count;

/* What the snapshot says; NaN where it says that it does not know. */
struct figures {
    size_t count;
    double numbers[FIGURE_LIMIT];
};

static void note(struct figures *figures, bool known, double number)
{
    assert_true(figures->count < FIGURE_LIMIT && !(known && isnan(number)));
    figures->numbers[figures->count++] = known ? number : NAN;
}

static struct figures figures_now(void)
{
    const unsigned counts[] = {topology->cores,
                               topology->packages,
                               topology->l3_groups,
                               topology->numa_nodes,
                               topology->kinds,
                               fg_cpu_set_count(&snapshot.sets.possible),
                               fg_cpu_set_count(&snapshot.sets.cpuset),
                               fg_cpu_set_count(&snapshot.sets.affinity)};
    struct figures figures = {};

    for (int id = FG_CPU_LOAD_PCT; id <= FG_RAM_LIMIT_USED_MIB; id++) {
        assert_true(fg_value_ok(&values[id]) || values[id].reason[0]);
        note(&figures, fg_value_ok(&values[id]), values[id].number);
    }
    for (size_t i = 0; i < FG_COUNT(counts); i++)
        note(&figures, counts[i], counts[i]);
    for (unsigned id = 2; id <= 5; id++) {
        const struct fg_cpu *cpu = &snapshot.cpus[id];
        const struct fg_place place = fg_topology_place_of(topology, id);
        const int places[] = {place.package, place.node, place.l3, place.core, place.kind};
        for (size_t i = 0; i < FG_COUNT(places); i++)
            note(&figures, places[i] != FG_NOWHERE, places[i]);
        note(&figures, cpu->has_load, cpu->load_pct);
        note(&figures, cpu->has_steal, cpu->steal_pct);
        note(&figures, cpu->clock_mhz > 0, cpu->clock_mhz);
    }
    for (unsigned id = 0; id < 2; id++) {
        const float both[] = {fg_by_package_get(&snapshot.temps_c, id), fg_by_package_get(&snapshot.powers_w, id)};
        for (size_t i = 0; i < FG_COUNT(both); i++)
            note(&figures, !isnan(both[i]), both[i]);
    }
    return figures;
}

static void put_counters(unsigned round)
{
    put_stat("2-5", round);
    put_energy(30 * round, 12 * round);
    put_throttled(70 * round);
}

static void put_machine(bool is_intel)
{
    put_cpus((struct shape){2, 4, is_intel ? 2 : 1, 2, 2});
    put(FG_CPU_FOLDER "/possible=0-15");
    put("/proc/self/status=Cpus_allowed_list:\t3-4");
    for (unsigned id = 2; id <= 5; id++) {
        put(CPU "/cpufreq/scaling_cur_freq=%u000000", id, id);
        put(CPU "/%s=%u", id, is_intel ? "cpufreq/base_frequency" : "cpu_capacity", id < 4 ? 1000U : 400U);
    }
    if (is_intel) {
        put("/sys/devices/cpu_core/cpus=2-3");
        put("/sys/devices/cpu_atom/cpus=4-5");
    }
    (is_intel ? put_coretemp : put_k10temp)();
    put_v2();
    put_zones();
    put_counters(1);
}

static int list_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    if (type != FTW_F)
        return 0;
    return file_count == FILE_LIMIT || !fg_format(files[file_count++], PATH_SIZE, "%s", path + strlen(scratch));
}

static void spoil(const char *path, enum harm harm)
{
    static const char *const texts[HARM_COUNT] = {[EMPTY] = "",
                                                  [WORDS] = "no such thing\n",
                                                  [BINARY] = "\xff\x01%s%n\x1b[",
                                                  [HUGE_NUMBER] = "99999999999999999999999\n",
                                                  [NEGATIVE] = "-999999\n"};

    drop(path);
    if (texts[harm])
        scratch_write(path, texts[harm]);
    else if (harm != GONE)
        assert_int_equal((harm == FOLDER ? mkdir : mkfifo)(scratch_path(path), 0700), 0);
}

/* Two samples, with the file spoilt from the first or only in the second. */
static struct figures figures_with(const char *path, enum harm harm, unsigned first_round)
{
    char text[1024];

    forget();
    for (unsigned round = 1; round <= 2; round++) {
        const bool spoilt = path && round >= first_round;
        put_counters(round);
        if (spoilt) {
            assert_true(fg_format(text, sizeof text, "%s", scratch_read(path)));
            spoil(path, harm);
        }
        sample();
        if (spoilt && harm != GONE)
            drop(path);
        if (spoilt)
            scratch_write(path, text);
    }
    return figures_now();
}

static void spoil_each_file(bool is_intel)
{
    put_machine(is_intel);
    const struct figures clean = figures_with(nullptr, GONE, 0);
    for (size_t i = 0; i < clean.count; i++)
        assert_true(!isnan(clean.numbers[i]));
    assert_value(FG_CPU_TEMP_C, 70);
    assert_package(&snapshot.temps_c, 0, 50);
    assert_package(&snapshot.temps_c, 1, 70);
    assert_value(FG_CPU_POWER_W, 42);
    assert_value(FG_CPU_CLOCK_MHZ, 5000);

    file_count = 0;
    assert_int_equal(nftw(scratch, list_file, 8, FTW_PHYS), 0);
    assert_true(file_count > 50);
    for (size_t file = 0; file < file_count; file++) {
        for (unsigned way = 0; way <= HARM_COUNT; way++) {
            const struct figures got =
                way < HARM_COUNT ? figures_with(files[file], (enum harm)way, 1) : figures_with(files[file], WORDS, 2);
            for (size_t i = 0; i < clean.count; i++)
                if (!isnan(got.numbers[i]) && got.numbers[i] != clean.numbers[i])
                    fail_msg("%s, harm %u: figure %zu is %g, not %g", files[file], way, i, got.numbers[i],
                             clean.numbers[i]);
        }
    }
}

static void no_spoilt_file_invents_a_number_on_intel(void **state)
{
    spoil_each_file(true);
}

static void no_spoilt_file_invents_a_number_on_others(void **state)
{
    spoil_each_file(false);
}

/* Small changes can leave a file that means something else, so only what is possible can be asked for. */
static void mutated_files_give_possible_numbers(void **state)
{
    char text[1024];
    char changed[sizeof text];

    put_machine(true);
    file_count = 0;
    assert_int_equal(nftw(scratch, list_file, 8, FTW_PHYS), 0);
    for (size_t round = 0; round < 6 * file_count; round++) {
        const char *path = files[round % file_count];
        fg_format(text, sizeof text, "%s", scratch_read(path));
        mutate(memcpy(changed, text, sizeof text));
        scratch_write(path, changed);
        sample_afresh();
        const struct figures got = figures_now();
        for (size_t i = 0; i < got.count; i++)
            assert_true(isnan(got.numbers[i]) || (got.numbers[i] >= 0 && isfinite(got.numbers[i])));
        assert_true(topology->cores <= topology->cpus && topology->packages <= topology->cpus);
        assert_true(values[FG_CPU_ALLOWED_COUNT].number <= values[FG_CPU_ONLINE_COUNT].number);
        scratch_write(path, text);
    }
}

#define tree_test(function) cmocka_unit_test_setup_teardown(function, scratch_create, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(four_thousand_cpus_and_no_cpu_0),
        tree_test(cpus_come_and_go_between_samples),
        tree_test(without_a_list_each_cpu_says_if_it_is_online),
        tree_test(files_that_contradict_each_other),
        tree_test(siblings_speak_for_a_cpu_whose_files_are_bad),
        tree_test(intels_kinds),
        tree_test(arms_and_amds_kinds),
        tree_test(v2_limits_on_ancestors),
        tree_test(v1_limits_in_a_container),
        tree_test(v1_goes_by_the_configured_cpus_unless_it_acts_as_v2),
        tree_test(the_widest_mount_that_is_not_covered_is_used),
        tree_test(sensors_go_by_rank),
        tree_test(energy_wraps_steps_back_and_stands_still),
        tree_test(no_spoilt_file_invents_a_number_on_intel),
        tree_test(no_spoilt_file_invents_a_number_on_others),
        tree_test(mutated_files_give_possible_numbers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
