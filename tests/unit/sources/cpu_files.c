#include "tests/unit/sources/cpu_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void put_group(unsigned id, const char *file, struct shape shape, unsigned size)
{
    const unsigned first = id - (id - shape.first) % size;
    put(CPU "/%s=%u-%u", id, file, first, first + size - 1);
}

void put_cpus(struct shape shape)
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

void put_stat(const char *list, unsigned round)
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

void put_each(const char *file, const char *words)
{
    for (unsigned id = 0; *words; id++) {
        const size_t length = strcspn(words, " ");
        put(CPU "/%s=%.*s", id, file, (int)length, words);
        words += length + (words[length] == ' ');
    }
}

void put_v2(void)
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

void put_throttled(unsigned ms)
{
    put("/odd place/user/cpu.stat=usage_usec 7\nnr_throttled 3\nthrottled_usec %u000", ms);
}

void put_sensor(unsigned chip, unsigned number, const char *label, int degrees)
{
    put(CHIP "/temp%u_label=%s", chip, number, label);
    put(CHIP "/temp%u_input=%d", chip, number, degrees * 1000);
}

void put_coretemp(void)
{
    for (unsigned chip = 0; chip < 2; chip++) {
        put(CHIP "/name=coretemp", chip);
        put_sensor(chip, 1, chip ? "Package id 0" : "Package id 1", chip ? 50 : 70);
        put_sensor(chip, 2, "Core 0", 72);
    }
}

void put_k10temp(void)
{
    for (unsigned chip = 0; chip < 4; chip++) {
        put(CHIP "/name=%s", chip, chip ? "k10temp" : "zenpower");
        put(CHIP "/device/uevent=PCI_SLOT_NAME=0000:00:%x.3", chip, 0x1b - chip);
        put_sensor(chip, chip ? 1 : 2, "Tctl", 97);
        put_sensor(chip, chip ? 2 : 1, "Tdie", 70 - 10 * (int)chip);
        put_sensor(chip, 3, "Tccd1", 80);
    }
}

void put_zones(void)
{
    static const char *const zones[][2] = {{"0", "package-0"}, {"0:0", "core"}, {"1", "package-1"}, {"2", "psys"}};

    for (size_t i = 0; i < FG_COUNT(zones); i++) {
        put(RAPL "%s/name=%s", zones[i][0], zones[i][1]);
        put(RAPL "%s/max_energy_range_uj=262000000000", zones[i][0]);
        put(RAPL "%s/energy_uj=1", zones[i][0]);
    }
}

void put_energy(unsigned first_j, unsigned second_j)
{
    put(RAPL "0/energy_uj=%u000000", first_j);
    put(RAPL "1/energy_uj=%u000000", second_j);
}

void assert_package(const struct fg_by_package *packages, unsigned id, float number)
{
    const float got = fg_by_package_get(packages, id);
    assert_true(fabsf(got - number) < 1e-3 || (isnan(got) && isnan(number)));
}

void assert_allowed(const char *list)
{
    struct fg_cpu_set online;
    struct fg_cpu_set allowed;
    char text[64];

    fg_snapshot_cpu_sets(&snapshot, &online, &allowed);
    assert_true(fg_cpu_set_format(&allowed, text, sizeof text));
    assert_string_equal(text, list);
    assert_value(FG_CPU_ALLOWED_COUNT, fg_cpu_set_count(&allowed));
}
