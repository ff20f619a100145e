#include "monitor/processes/probe.h"

#include "collector/clock.h"

#include <stdlib.h>

#define PATIENCE_NS (100 * FG_MS)

void fg_probe_finish(struct fg_probe *probe)
{
    fg_sampler_destroy(probe->sampler);
    free(probe->snapshot);
    *probe = (struct fg_probe){};
}

/* The user's come first, and so are kept if there are too many. */
static void list_events(struct fg_named_list *list, const char *given, char out[FG_NAMED_LIST_SIZE])
{
    static const char *const usual[] = {"task-clock", "context-switches", "cpu-migrations", "page-faults"};
    char error[FG_NAMED_ERROR_SIZE];

    if (given && *given)
        fg_named_parse(list, given, error);
    for (size_t i = 0; i < FG_COUNT(usual) && list->count < FG_NAMED_LIMIT; i++)
        fg_named_parse(list, usual[i], error);
    fg_named_format(list, out);
}

static void start(struct fg_probe *probe, const struct fg_scope *scope, const char *events)
{
    struct fg_named_list list = {};

    probe->sampler = fg_sampler_create(&(struct fg_scope){.root = scope->root, .pid = probe->of.id}, fg_sources);
    probe->snapshot = calloc(1, sizeof *probe->snapshot);
    if (probe->sampler && probe->snapshot)
        list_events(&list, events, probe->events);
    else
        fg_probe_finish(probe);
}

void fg_probe_sample(struct fg_probe *probe, const struct fg_scope *scope, struct fg_identity wanted,
                     const char *events)
{
    if (probe->of.id != wanted.id || probe->of.start_ticks != wanted.start_ticks) {
        fg_probe_finish(probe);
        probe->of = wanted;
        if (wanted.id)
            start(probe, scope, events);
    }
    const struct fg_wish wish = {.sources = FG_SOURCE_BIT(PROCESS) | FG_SOURCE_BIT(ACTIVITY) | FG_SOURCE_BIT(THREADS) |
                                            FG_SOURCE_BIT(GAME_PERF),
                                 .cpu_counters = FG_COUNTERS_ON,
                                 .events = probe->events};
    if (probe->sampler) /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that finishing clears the probe */
        fg_sampler_sample(probe->sampler, probe->snapshot, &wish, PATIENCE_NS);
}
