/* The perf sources, of a process and of the machine. With nothing to count they hold no descriptor and a few bytes. */
#include "collector/source.h"

#include "collector/clock.h"
#include "collector/perf/counting.h"

#include <stdlib.h>
#include <string.h>

struct state {
    enum fg_cpu_counters mode;
    char *events;    /* nullptr for none */
    bool is_current; /* `counting` is of those two */
    struct fg_perf_load hints[FG_COUNTED_THREAD_LIMIT];

    bool has_events;        /* they are for this source to count */
    struct fg_value excuse; /* for the default counters, if it is not ok */
    struct fg_counting *counting;
    int64_t survey_ns;
};

static bool prepare(void *opaque, unsigned, const struct fg_snapshot *snapshot, const struct fg_wish *wish)
{
    struct state *state = opaque;
    const char *events = wish->events ? wish->events : "";

    if (wish->cpu_counters != state->mode || strcmp(events, state->events ? state->events : "") != 0) {
        free(state->events);
        state->events = *events ? strdup(events) : nullptr;
        state->mode = wish->cpu_counters;
        state->is_current = false;
    }
    for (unsigned i = 0; i < FG_COUNTED_THREAD_LIMIT; i++)
        state->hints[i] = i < snapshot->thread_count
                              ? (struct fg_perf_load){snapshot->threads[i].id, snapshot->threads[i].cpu_pct}
                              : (struct fg_perf_load){};
    return true;
}

static struct fg_value excuse_for_defaults(enum fg_cpu_counters mode, const struct fg_scope *scope)
{
    struct fg_pmus pmus;

    if (mode == FG_COUNTERS_OFF)
        return (struct fg_value){0, FG_UNSUPPORTED, FG_REASON_COUNTERS_OFF};
    if (!fg_perf_kernel_for(scope))
        return (struct fg_value){0, FG_UNSUPPORTED, FG_REASON_CAPTURED};
    fg_pmus_read(&pmus, scope);
    if (!pmus.core_count)
        return (struct fg_value){0, FG_UNSUPPORTED, FG_REASON_NO_PMU};
    if (mode == FG_COUNTERS_AUTO && fg_machine_is_virtual(scope))
        return (struct fg_value){0, FG_UNSUPPORTED, FG_REASON_VIRTUAL};
    return (struct fg_value){.status = FG_OK};
}

static void start(struct state *state, const struct fg_scope *scope, bool of_process)
{
    const char *events = state->has_events ? state->events : nullptr;

    state->excuse = excuse_for_defaults(state->mode, scope);
    state->is_current = true;
    const bool has_defaults = fg_value_ok(&state->excuse);
    if (has_defaults || events) {
        state->counting =
            fg_counting_create(scope, of_process, has_defaults ? nullptr : &state->excuse, events, state->counting);
    } else {
        fg_counting_destroy(state->counting);
        state->counting = nullptr;
    }
    if (has_defaults && !state->counting)
        fg_value_miss(&state->excuse, FG_UNSUPPORTED, "out of memory");
}

static bool is_denied(const struct fg_counting *counting)
{
    bool found = counting->figures[FG_FIGURE_IPC].status == FG_DENIED;

    for (unsigned i = 0; i < counting->named.count; i++)
        found |= counting->named.items[i].value.status == FG_DENIED;
    return found;
}

/* What was denied is tried again only when the rules have changed. */
static void read_counters(struct state *state, const struct fg_scope *scope, struct fg_value *values,
                          enum fg_source_id source)
{
    const bool of_process = source == FG_SOURCE_GAME_PERF;

    state->has_events = of_process == (scope->pid || scope->inside_game);
    if (state->counting) {
        fg_counting_sample(state->counting, scope, state->hints);
        if (is_denied(state->counting) && fg_survey_is_due(scope, &state->survey_ns))
            state->is_current &= fg_perf_paranoia(scope) == state->counting->paranoia;
    }
    if (!state->is_current)
        start(state, scope, of_process);
    for (unsigned i = 0; i <= FG_FIGURE_COUNTED; i++)
        values[fg_first_figure(source) + i] = state->counting ? state->counting->figures[i] : state->excuse;
    if (of_process)
        values[FG_BUSIEST_THREAD_IPC] = state->counting ? state->counting->busiest.ipc : state->excuse;
}

static void report_events(const struct state *state, struct fg_snapshot *snapshot, enum fg_source_id source)
{
    if (!state->has_events)
        return;
    snapshot->event_source = source;
    snapshot->named[FG_NAMED_CPU].count = 0;
    if (state->counting)
        fg_named_copy(&snapshot->named[FG_NAMED_CPU], &state->counting->named);
}

static void finish(void *opaque)
{
    struct state *state = opaque;

    fg_counting_destroy(state->counting);
    free(state->events);
}

static void read_cpu(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    read_counters(state, scope, values, FG_SOURCE_CPU_PERF);
}

static void report_cpu(void *state, struct fg_snapshot *snapshot)
{
    report_events(state, snapshot, FG_SOURCE_CPU_PERF);
}

static void read_game(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    read_counters(state, scope, values, FG_SOURCE_GAME_PERF);
}

static void report_game(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;

    report_events(state, snapshot, FG_SOURCE_GAME_PERF);
    snapshot->counted_thread_count = state->counting ? state->counting->busiest.count : 0;
    for (unsigned i = 0; i < snapshot->counted_thread_count; i++)
        snapshot->counted_threads[i] = state->counting->busiest.threads[i];
}

const struct fg_source fg_cpu_perf_source = {sizeof(struct state), 100 * FG_MS, prepare, read_cpu, report_cpu, finish};
const struct fg_source fg_game_perf_source = {sizeof(struct state), 100 * FG_MS, prepare, read_game,
                                              report_game,          finish};
