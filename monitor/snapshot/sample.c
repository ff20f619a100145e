#include "monitor/snapshot/sample.h"

#include "collector/clock.h"
#include "monitor/cli.h"

#include <string.h>

#define SPAN_NS (250 * FG_MS) /* between the two readings that rates need */
#define PATIENCE_NS (500 * FG_MS)
#define NVML_PATIENCE_NS (5 * FG_SECOND)

/* With a pid, the game's own figures. If it does not answer, ours, with its reason for the frames. */
static const struct fg_snapshot *subject(struct fg_view *view)
{
    const struct fg_seen_game *game = view->scope.pid ? view->games : nullptr;

    if (game && !game->answering)
        fg_snapshot_miss(&view->own, FG_SOURCE_FRAMES, game->snapshot.values[FG_FPS].status,
                         game->snapshot.values[FG_FPS].reason);
    return game && game->answering ? &game->snapshot : &view->own;
}

/* It takes seconds to start on a GPU that nothing else keeps open. */
static bool awaits_nvml(const struct fg_snapshot *own)
{
    for (unsigned i = 0; i < own->gpu_count; i++)
        if (!strcmp(own->gpus[i].identity.driver, "nvidia") && !own->gpus[i].has_been_read)
            return true;
    return !fg_value_ok(&own->values[FG_OWN_GPU_LIST_US]);
}

/* A game has its own default counters. Counting anything twice would only make the registers take turns. */
static struct fg_wish wish_for(struct fg_view *view, const char *events)
{
    struct fg_wish wish = {
        .sources = FG_ALL_SOURCES, .gpu_counters = true, .cpu_counters = FG_COUNTERS_ON, .events = events};

    wish.may_disturb = view->scope.pid;
    if (!view->scope.pid || !events) /* doctor asks about all of them */
        return wish;
    fg_view_update(view, &(struct fg_wish){}, 0);
    wish.sources &= ~FG_SOURCE_BIT(CPU_PERF);
    wish.cpu_counters = view->games && view->games->answering ? FG_COUNTERS_OFF : FG_COUNTERS_ON;
    return wish;
}

bool fg_sample_take(struct fg_sample *sample, const struct fg_scope *scope)
{
    return fg_sample_take_counting(sample, scope, nullptr);
}

bool fg_sample_take_counting(struct fg_sample *sample, const struct fg_scope *scope, const char *events)
{
    const struct timespec span = fg_timespec(SPAN_NS);
    const int64_t deadline_ns = fg_now() + NVML_PATIENCE_NS;

    if (!fg_scope_confirm(scope))
        return false;
    struct fg_view *view = fg_view_create(scope);
    if (!view)
        return !fg_fail("out of memory");
    const struct fg_wish everything = wish_for(view, events);
    fg_view_update(view, &everything, PATIENCE_NS);
    do {
        nanosleep(&span, nullptr);
        fg_view_update(view, &everything, PATIENCE_NS);
    } while (!scope->root && awaits_nvml(&view->own) && fg_now() < deadline_ns);

    *sample = (struct fg_sample){view, subject(view), &view->own, &view->own, view->games, scope->pid, {}, {}};
    if (!events || !*events)
        sample->counted = sample->snapshot;
    fg_snapshot_cpu_sets(sample->snapshot, &sample->online, &sample->allowed);
    return true;
}
