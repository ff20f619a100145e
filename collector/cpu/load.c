/* The CPU source: load in total and per CPU from /proc/stat, and the online and allowed sets. */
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
};

struct reading {
    int error;
    struct fg_cpu_set listed; /* the CPUs that have a line */
    struct ticks *cpus;       /* by id */
    size_t capacity;
};

struct state {
    struct fg_file stat, online_file;
    struct reading readings[2];
    unsigned taken; /* the newest reading is readings[taken % 2] */
    struct fg_cpu_set online, allowed;
    int online_error, allowed_error;
};

/* Columns: user nice system idle iowait irq softirq steal. The guest columns after them repeat user and nice. */
static bool scan_ticks(const char *line, struct ticks *ticks)
{
    enum { IDLE = 3, IOWAIT = 4, COLUMNS = 8 };
    uint64_t value;
    int column = 0;

    *ticks = (struct ticks){0};
    for (; column < COLUMNS && fg_scan_u64(&line, &value); column++) {
        uint64_t *sum = column == IDLE || column == IOWAIT ? &ticks->idle : &ticks->busy;
        if (__builtin_add_overflow(*sum, value, sum))
            return false;
    }
    return column > IDLE && (*line == '\n' || (*line == ' ' && column == COLUMNS));
}

static int parse_stat(const char *text, struct reading *reading)
{
    reading->listed = (struct fg_cpu_set){0};
    for (; !strncmp(text, "cpu", 3); text = fg_next_line(text)) {
        const char *cursor = text + 3;
        uint64_t id;
        if (*cursor == ' ')
            continue; /* the summary line also covers CPUs that went offline */
        if (!fg_scan_u64(&cursor, &id) || id >= FG_CPU_LIMIT)
            return -EBADMSG;
        if (id >= reading->capacity) {
            size_t capacity = ((size_t)id + 1) * 2;
            struct ticks *cpus = reallocarray(reading->cpus, capacity, sizeof *cpus);
            if (!cpus)
                return -ENOMEM;
            reading->cpus = cpus;
            reading->capacity = capacity;
        }
        if (!scan_ticks(cursor, &reading->cpus[id]))
            return -EBADMSG;
        fg_cpu_set_add(&reading->listed, (unsigned)id);
    }
    return fg_cpu_set_span(&reading->listed) ? 0 : -EBADMSG;
}

static void read_cpu(void *opaque, const struct fg_scope *scope)
{
    struct state *state = opaque;
    struct reading *reading = &state->readings[++state->taken % 2];

    reading->error = fg_file_reread(&state->stat, scope, "/proc/stat");
    if (!reading->error)
        reading->error = parse_stat(state->stat.text, reading);
    state->online_error = fg_cpus_online(scope, &state->online_file, &state->online);
    if (state->online_error && !reading->error) {
        state->online = reading->listed; /* no /sys, but only online CPUs have a line */
        state->online_error = 0;
    }
    state->allowed_error =
        state->online_error ? state->online_error : fg_cpus_allowed(scope, &state->online, &state->allowed);
    fg_cpu_set_intersect(&state->allowed, &state->online);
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
    if (after->busy < before->busy)
        return false;
    delta->busy = after->busy - before->busy;
    delta->idle = after->idle > before->idle ? after->idle - before->idle : 0; /* iowait can step back */
    return delta->busy || delta->idle;
}

static double load_pct(struct ticks ticks)
{
    return 100.0 * (double)ticks.busy / ((double)ticks.busy + (double)ticks.idle);
}

static void report_load(struct fg_value *value, struct ticks ticks)
{
    if (ticks.busy || ticks.idle)
        fg_value_set(value, load_pct(ticks));
    else
        fg_value_miss(value, FG_STALE, "/proc/stat did not advance between two samples");
}

static void report_loads(const struct state *state, const struct reading *old, const struct reading *new,
                         struct fg_snapshot *snapshot)
{
    /* lxcfs renumbers the lines from 0. They still add up, but say nothing about the CPU of the same id. */
    const bool ids_agree = !memcmp(&new->listed, &state->online, sizeof state->online);
    const unsigned span = fg_cpu_set_span(&new->listed);
    struct fg_value *values = snapshot->values;
    struct ticks all = {0};
    struct ticks allowed = {0};

    for (unsigned id = 0; id < span; id++) {
        struct ticks delta;
        if (!ticks_between(old, new, id, &delta))
            continue;
        all = (struct ticks){all.busy + delta.busy, all.idle + delta.idle};
        if (!ids_agree)
            continue;
        snapshot->cpus[id].load_pct = (float)load_pct(delta);
        snapshot->cpus[id].has_load = true;
        if (snapshot->cpus[id].allowed)
            allowed = (struct ticks){allowed.busy + delta.busy, allowed.idle + delta.idle};
    }
    report_load(&values[FG_CPU_LOAD_PCT], all);
    if (!fg_value_ok(&values[FG_CPU_ALLOWED_COUNT]))
        values[FG_CPU_ALLOWED_LOAD_PCT] = values[FG_CPU_ALLOWED_COUNT];
    else if (!ids_agree)
        fg_value_miss(&values[FG_CPU_ALLOWED_LOAD_PCT], FG_UNSUPPORTED, "/proc/stat and /sys list different CPUs");
    else
        report_load(&values[FG_CPU_ALLOWED_LOAD_PCT], allowed);
}

static void report_cpu(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;
    const struct reading *new = &state->readings[state->taken % 2];
    const struct reading *old = &state->readings[(state->taken + 1) % 2];
    struct fg_value *values = snapshot->values;

    report_count(&values[FG_CPU_ONLINE_COUNT], &state->online, FG_CPU_FOLDER "/online", state->online_error);
    report_count(&values[FG_CPU_ALLOWED_COUNT], &state->allowed, "cpuset and affinity", state->allowed_error);
    snapshot->cpu_span = state->online_error ? 0 : fg_cpu_set_span(&state->online);
    for (unsigned id = 0; id < snapshot->cpu_span; id++)
        snapshot->cpus[id] = (struct fg_cpu){.online = fg_cpu_set_has(&state->online, id),
                                             .allowed = !state->allowed_error && fg_cpu_set_has(&state->allowed, id)};

    if (!new->error && !old->error && state->taken > 1) {
        report_loads(state, old, new, snapshot);
        return;
    }
    if (new->error)
        fg_value_fail(&values[FG_CPU_LOAD_PCT], "/proc/stat", new->error);
    else
        fg_value_miss(&values[FG_CPU_LOAD_PCT], FG_STALE, FG_REASON_FIRST_SAMPLE);
    values[FG_CPU_ALLOWED_LOAD_PCT] = values[FG_CPU_LOAD_PCT];
}

static void finish_cpu(void *opaque)
{
    struct state *state = opaque;

    fg_file_finish(&state->stat);
    fg_file_finish(&state->online_file);
    free(state->readings[0].cpus);
    free(state->readings[1].cpus);
}

/* At 100 ticks a second, a shorter period would resolve a CPU's load to worse than 10 %. */
const struct fg_source fg_cpu_source = {sizeof(struct state), 100 * FG_MS, read_cpu, report_cpu, finish_cpu};
