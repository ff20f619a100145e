/* The CPU source: load in total and per CPU from /proc/stat, the sets of CPUs, and the topology. */
#include "collector/clock.h"
#include "collector/cpu/usable.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Clock ticks since boot, from one line. */
struct ticks {
    uint64_t busy, idle;
    uint64_t stolen; /* a part of `busy` */
    uint64_t iowait; /* a part of `idle` */
};

struct reading {
    int error;
    bool has_steal;
    struct fg_cpu_set listed; /* the CPUs that have a line */
    struct ticks *cpus;       /* by id */
    size_t capacity;
};

struct state {
    struct fg_file stat;
    struct reading readings[2];
    unsigned taken; /* the newest reading is readings[taken % 2] */
    struct fg_usable usable;
    bool has_loads; /* `readings` can be joined to the online CPUs */
    bool topology_is_new;
    struct fg_cpu_set surveyed; /* the online CPUs that the topology is of */
    int64_t retry_due_ns;
    struct fg_topology topology;
};

/* Columns: user nice system idle iowait irq softirq steal. The guest columns after them repeat user and nice. */
static bool scan_ticks(const char *line, struct ticks *ticks, bool *has_steal)
{
    enum { IDLE = 3, IOWAIT = 4, COLUMNS = 8 };
    uint64_t value;
    int column = 0;

    *ticks = (struct ticks){};
    for (; column < COLUMNS && fg_scan_u64(&line, &value); column++) {
        uint64_t *sum = column == IDLE || column == IOWAIT ? &ticks->idle : &ticks->busy;
        if (__builtin_add_overflow(*sum, value, sum))
            return false;
        if (column == IOWAIT)
            ticks->iowait = value;
    }
    *has_steal &= column == COLUMNS;
    ticks->stolen = column == COLUMNS ? value : 0;
    return column > IDLE && (*line == '\n' || (*line == ' ' && column == COLUMNS));
}

static int parse_stat(const char *text, struct reading *reading)
{
    reading->listed = (struct fg_cpu_set){};
    reading->has_steal = true;
    for (; !strncmp(text, "cpu", 3); text = fg_next_line(text)) {
        const char *cursor = text + 3;
        uint64_t id;
        if (*cursor == ' ')
            continue; /* the summary line also covers CPUs that went offline */
        if (!fg_scan_u64(&cursor, &id) || id >= FG_CPU_LIMIT || fg_cpu_set_has(&reading->listed, (unsigned)id))
            return -EBADMSG;
        if (id >= reading->capacity) {
            size_t capacity = ((size_t)id + 1) * 2;
            struct ticks *cpus = reallocarray(reading->cpus, capacity, sizeof *cpus);
            if (!cpus)
                return -ENOMEM;
            reading->cpus = cpus;
            reading->capacity = capacity;
        }
        if (!scan_ticks(cursor, &reading->cpus[id], &reading->has_steal))
            return -EBADMSG;
        fg_cpu_set_add(&reading->listed, (unsigned)id);
    }
    return fg_cpu_set_span(&reading->listed) ? 0 : -EBADMSG;
}

static void report_count(struct fg_value *value, const struct fg_cpu_set *set, const char *what, int error)
{
    unsigned count = fg_cpu_set_count(set);

    if (error || !count)
        fg_value_fail(value, what, error ? error : -EBADMSG);
    else
        fg_value_set(value, count);
}

/* A CPU's ticks between two readings. False if it is not in both, or its counters stood still or were reset. */
static bool ticks_between(const struct reading *old, const struct reading *new, unsigned id, struct ticks *delta)
{
    if (!fg_cpu_set_has(&old->listed, id) || !fg_cpu_set_has(&new->listed, id))
        return false;
    const struct ticks *before = &old->cpus[id];
    const struct ticks *after = &new->cpus[id];
    if (after->stolen < before->stolen || after->busy - after->stolen < before->busy - before->stolen ||
        (after->idle < before->idle && after->idle - after->iowait < before->idle - before->iowait))
        return false;
    delta->busy = after->busy - before->busy;
    delta->idle = after->idle > before->idle ? after->idle - before->idle : 0; /* iowait can step back */
    delta->stolen = after->stolen - before->stolen;
    return delta->busy || delta->idle;
}

static double pct_of(uint64_t part, struct ticks ticks)
{
    return 100.0 * (double)part / ((double)ticks.busy + (double)ticks.idle);
}

static void add_ticks(struct ticks *sum, struct ticks more)
{
    *sum = (struct ticks){sum->busy + more.busy, sum->idle + more.idle, sum->stolen + more.stolen, 0};
}

static void set_share(struct fg_value *value, uint64_t part, struct ticks ticks)
{
    if (ticks.busy || ticks.idle)
        fg_value_set_within(value, pct_of(part, ticks), 0, 100, "/proc/stat");
    else
        fg_value_miss(value, FG_STALE, "/proc/stat did not advance between two samples");
}

static void set_loads(struct state *state, const struct reading *old, const struct reading *new,
                      struct fg_value *values)
{
    struct ticks all = {};
    struct ticks allowed = {};
    struct ticks delta;

    /* lxcfs renumbers the lines from 0. They still add up, but say nothing about the CPU of the same id. */
    state->has_loads = !memcmp(&new->listed, &state->usable.online, sizeof new->listed);
    FG_EACH_CPU (id, &new->listed) {
        if (!ticks_between(old, new, id, &delta))
            continue;
        add_ticks(&all, delta);
        if (fg_cpu_set_has(&state->usable.allowed, id))
            add_ticks(&allowed, delta);
    }
    set_share(&values[FG_CPU_LOAD_PCT], all.busy, all);
    set_share(&values[FG_CPU_STEAL_PCT], all.stolen, all);
    if (!old->has_steal || !new->has_steal)
        fg_value_miss(&values[FG_CPU_STEAL_PCT], FG_UNSUPPORTED, "/proc/stat has no column for it");
    if (!fg_value_ok(&values[FG_CPU_ALLOWED_COUNT]))
        values[FG_CPU_ALLOWED_LOAD_PCT] = values[FG_CPU_ALLOWED_COUNT];
    else if (!state->has_loads)
        fg_value_miss(&values[FG_CPU_ALLOWED_LOAD_PCT], FG_UNSUPPORTED, "/proc/stat and /sys list different CPUs");
    else
        set_share(&values[FG_CPU_ALLOWED_LOAD_PCT], allowed.busy, allowed);
}

/* A CPU's files appear just after it comes online, so a topology with gaps is read again: at once, then seldom. */
static void update_topology(struct state *state, const struct fg_scope *scope)
{
    const struct fg_cpu_set *online = &state->usable.online;
    const bool is_whole = state->topology.packages && state->topology.kinds;

    if (memcmp(&state->surveyed, online, sizeof *online) != 0)
        state->retry_due_ns = 0;
    else if (is_whole || !fg_survey_is_due(&(struct fg_scope){}, &state->retry_due_ns))
        return;
    state->surveyed = *online;
    state->topology_is_new = true;
    fg_topology_read(&state->topology, scope, online);
}

static void read_cpu(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    struct fg_usable *usable = &state->usable;
    const struct reading *old = &state->readings[state->taken % 2];
    struct reading *new = &state->readings[++state->taken % 2];

    new->error = fg_file_reread(&state->stat, scope, "/proc/stat");
    if (!new->error)
        new->error = parse_stat(state->stat.text, new);
    fg_usable_read(usable, scope, new->error ? nullptr : &new->listed);
    report_count(&values[FG_CPU_ONLINE_COUNT], &usable->online, FG_CPU_FOLDER "/online", usable->online_error);
    report_count(&values[FG_CPU_ALLOWED_COUNT], &usable->allowed, "cpuset and affinity", usable->allowed_error);
    update_topology(state, scope);

    state->has_loads = false;
    if (!new->error && !old->error && state->taken > 1) {
        set_loads(state, old, new, values);
        return;
    }
    if (new->error)
        fg_value_fail(&values[FG_CPU_LOAD_PCT], "/proc/stat", new->error);
    else
        fg_value_miss(&values[FG_CPU_LOAD_PCT], FG_STALE, FG_REASON_FIRST_SAMPLE);
    values[FG_CPU_ALLOWED_LOAD_PCT] = values[FG_CPU_STEAL_PCT] = values[FG_CPU_LOAD_PCT];
}

static void report_cpu(void *opaque, struct fg_snapshot *snapshot)
{
    struct state *state = opaque;
    const struct reading *new = &state->readings[state->taken % 2];
    const struct reading *old = &state->readings[(state->taken + 1) % 2];

    snapshot->sets = state->usable.sets;
    const unsigned span = fg_cpu_set_span(&state->usable.online);
    snapshot->cpu_span = span;
    for (unsigned id = 0; id < span && id < FG_CPU_LIMIT; id++) {
        struct fg_cpu *cpu = &snapshot->cpus[id];
        struct ticks delta;
        cpu->online = fg_cpu_set_has(&state->usable.online, id);
        cpu->allowed = fg_cpu_set_has(&state->usable.allowed, id);
        cpu->has_load = state->has_loads && ticks_between(old, new, id, &delta);
        cpu->has_steal = cpu->has_load && old->has_steal && new->has_steal;
        cpu->load_pct = cpu->has_load ? (float)pct_of(delta.busy, delta) : 0;
        cpu->steal_pct = cpu->has_load ? (float)pct_of(delta.stolen, delta) : 0;
    }
    if (state->topology_is_new)
        fg_topology_copy(&snapshot->topology, &state->topology);
    state->topology_is_new = false;
}

static void finish_cpu(void *opaque)
{
    struct state *state = opaque;

    fg_file_finish(&state->stat);
    fg_usable_finish(&state->usable);
    free(state->readings[0].cpus);
    free(state->readings[1].cpus);
}

/* At 100 ticks a second, a shorter period would resolve a CPU's load to worse than 10 %. */
const struct fg_source fg_cpu_source = {sizeof(struct state), 100 * FG_MS, nullptr, read_cpu, report_cpu, finish_cpu};
