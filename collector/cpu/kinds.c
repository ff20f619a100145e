/* Tells kinds of core apart. Each clue gives every CPU a speed, and the one that shows the most kinds is taken. */
#include "collector/cpu/topology.h"
#include "collector/cpu/usable.h"
#include "collector/gauge.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct speed {
    int64_t value;
    unsigned cpu;
};

struct clue {
    const char *file;   /* under each CPU's folder; nullptr for Intel's PMUs */
    int least_step_pct; /* between kinds: firmware ranks equal cores apart, and boosts some further than others */
    bool is_last_resort;
};

/* A clue that only some CPUs have is damaged, unless those agree and the others simply lack the file. */
enum finding { ABSENT, DAMAGED, WHOLE };

static const struct clue clues[] = {
    {nullptr, 1, false},
    {"cpufreq/base_frequency", 5, false},
    {"cpu_capacity", 5, true},
    {"cpufreq/cpuinfo_max_freq", 20, true}, /* AMD's compact cores */
};

/* Intel's hybrid CPUs have a PMU for each kind. */
static enum finding read_pmus(const struct fg_scope *scope, struct speed *speeds, unsigned count)
{
    static const char *const slowest_first[] = {"/sys/devices/cpu_lowpower/cpus", "/sys/devices/cpu_atom/cpus",
                                                "/sys/devices/cpu_core/cpus"};
    struct fg_cpu_set cpus;
    enum finding finding = ABSENT;
    unsigned told = 0;

    for (size_t rank = 0; rank < FG_COUNT(slowest_first); rank++) {
        if (fg_cpus_read(scope, slowest_first[rank], &cpus) != -ENOENT)
            finding = DAMAGED;
        for (unsigned i = 0; i < count; i++) {
            if (!fg_cpu_set_has(&cpus, speeds[i].cpu))
                continue;
            told += !speeds[i].value ? 1 : count; /* no CPU has two */
            speeds[i].value = (int64_t)rank + 1;
        }
    }
    return told == count ? WHOLE : finding;
}

static bool is_step(const struct clue *clue, int64_t faster, int64_t slower)
{
    return (faster - slower) * 100 > faster * clue->least_step_pct;
}

static enum finding read_speeds(const struct fg_scope *scope, const struct clue *clue, struct speed *speeds,
                                unsigned count)
{
    int64_t least = INT32_MAX;
    int64_t most = 0;
    unsigned told = 0;
    bool unreadable = false;

    for (unsigned i = 0; i < count; i++)
        speeds[i].value = 0;
    if (!clue->file)
        return read_pmus(scope, speeds, count);
    for (struct speed *speed = speeds; speed < speeds + count; speed++) {
        const int error =
            fg_read_number(nullptr, scope, &speed->value, FG_CPU_FOLDER "/cpu%u/%s", speed->cpu, clue->file);
        if (speed->value <= 0 || speed->value > INT32_MAX) {
            unreadable |= error != -ENOENT;
            continue;
        }
        least = FG_MIN(least, speed->value);
        most = FG_MAX(most, speed->value);
        told++;
    }
    if (told == count)
        return WHOLE;
    return told && (unreadable || is_step(clue, most, least)) ? DAMAGED : ABSENT;
}

static int fastest_first(const void *left, const void *right)
{
    const struct speed *a = left;
    const struct speed *b = right;
    return (a->value < b->value) - (a->value > b->value);
}

static void try_clue(struct fg_topology *topology, const struct clue *clue, struct speed *speeds)
{
    unsigned kinds = 1;

    qsort(speeds, topology->cpus, sizeof *speeds, fastest_first);
    for (unsigned i = 1; i < topology->cpus; i++)
        kinds += is_step(clue, speeds[i - 1].value, speeds[i].value);
    if (kinds <= topology->kinds || kinds > FG_KIND_LIMIT)
        return;
    topology->kinds = 0;
    for (unsigned i = 0; i < topology->cpus; i++) {
        topology->kinds += !i || is_step(clue, speeds[i - 1].value, speeds[i].value);
        topology->places[speeds[i].cpu].kind = (int16_t)(topology->kinds - 1);
    }
    for (unsigned kind = 0; kind < kinds; kind++) {
        static const char *const names[][3] = {{"P", "E", "LP-E"}, {"big", "mid", "little"}};
        const bool slowest = kind == kinds - 1 && (clue->is_last_resort || kinds > 2);
        const char *name = names[clue->is_last_resort][slowest ? 2 : FG_MIN(kind, 1)];
        if (kinds > 3 && kind && !slowest)
            fg_format(topology->kind_names[kind], FG_KIND_NAME_SIZE, "%s%u", name, kind);
        else
            fg_format(topology->kind_names[kind], FG_KIND_NAME_SIZE, "%s", name);
    }
}

void fg_kinds_read(struct fg_topology *topology, const struct fg_scope *scope, const struct fg_cpu_set *online)
{
    struct speed *speeds = calloc(topology->cpus, sizeof *speeds);
    unsigned count = 0;
    bool in_doubt = false;

    if (!speeds)
        return;
    topology->kinds = 1;
    FG_EACH_CPU (id, online) {
        topology->places[id].kind = 0;
        speeds[count++].cpu = id;
    }
    for (const struct clue *clue = clues; clue < clues + FG_COUNT(clues); clue++) {
        const unsigned before = topology->kinds;
        if (clue->is_last_resort && (before > 1 || in_doubt))
            break;
        const enum finding finding = read_speeds(scope, clue, speeds, count);
        if (finding == WHOLE)
            try_clue(topology, clue, speeds);
        in_doubt = finding == DAMAGED || (in_doubt && topology->kinds == before);
    }
    if (in_doubt) { /* the damaged clue may have shown more kinds */
        topology->kinds = 0;
        memset(topology->kind_names, 0, sizeof topology->kind_names);
        FG_EACH_CPU (id, online)
            topology->places[id].kind = FG_NOWHERE;
    }
    free(speeds);
}
