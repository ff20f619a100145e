#include "collector/perf/busiest.h"

#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/perf/tally.h"
#include "collector/source.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <stdlib.h>

#define RIVAL_FACTOR                                                                                                   \
    1.1F /* by which a thread must beat one that is watched, or a pool's would change places forever                   \
          */
#define STRANGERS_SHARE 0.01
#define READING_SKEW_NS 50000

enum { SPARE_SAMPLE_LIMIT = 60, LIMIT = FG_COUNTED_THREAD_LIMIT };

static const struct fg_perf_bundle *bundle_on(const struct fg_perf_cover *cover, pid_t id)
{
    for (unsigned i = 0; i < cover->count; i++)
        if (cover->bundles[i].target.thread == id)
            return &cover->bundles[i];
    return nullptr;
}

/* Of the bundle's first thread; negative if it does not tell. */
static float own_pct(const struct fg_perf_bundle *bundle)
{
    if (!bundle || bundle->period_ns <= 0 || (bundle->target.inherit && !bundle->has_own))
        return -1;
    const uint64_t ns = bundle->has_own ? bundle->own_ns.gain : fg_perf_bundle_enabled_ns(bundle);
    return (float)(100.0 * (double)ns / (double)bundle->period_ns);
}

static bool is_of_one_thread(const struct fg_perf_bundle *bundle)
{
    return own_pct(bundle) >= 0 &&
           (!bundle->has_own || (double)fg_perf_bundle_enabled_ns(bundle) <=
                                    (double)bundle->own_ns.gain * (1 + STRANGERS_SHARE) + READING_SKEW_NS);
}

static void consider(struct fg_perf_busiest *busiest, const struct fg_perf_program *program, struct fg_perf_load load)
{
    struct fg_perf_watched *idlest = busiest->watched;

    for (struct fg_perf_watched *watched = busiest->watched; watched < busiest->watched + LIMIT; watched++) {
        if (watched->load.id == load.id) {
            watched->load.cpu_pct = watched->load.cpu_pct < 0 ? load.cpu_pct : watched->load.cpu_pct;
            return;
        }
        idlest = watched->load.cpu_pct < idlest->load.cpu_pct ? watched : idlest;
    }
    if (load.cpu_pct > FG_MAX(idlest->load.cpu_pct, 0) * RIVAL_FACTOR) {
        fg_perf_bundle_close(&idlest->alone, program);
        *idlest = (struct fg_perf_watched){.load = load};
    }
}

static int busiest_first(const void *left, const void *right)
{
    const struct fg_perf_watched *a = left;
    const struct fg_perf_watched *b = right;
    return (a->load.cpu_pct < b->load.cpu_pct) - (a->load.cpu_pct > b->load.cpu_pct);
}

static void choose(struct fg_perf_busiest *busiest, const struct fg_perf_cover *cover,
                   const struct fg_perf_program *program, const struct fg_perf_load *hints)
{
    for (struct fg_perf_watched *watched = busiest->watched; watched < busiest->watched + LIMIT; watched++) {
        if (watched->alone.fds)
            fg_perf_bundle_read(&watched->alone, program);
        const float pct = own_pct(&watched->alone);
        watched->load.cpu_pct = pct < 0 ? own_pct(bundle_on(cover, watched->load.id)) : pct;
    }
    for (const struct fg_perf_bundle *bundle = cover->bundles; bundle < cover->bundles + cover->count; bundle++)
        if (own_pct(bundle) > 0)
            consider(busiest, program, (struct fg_perf_load){bundle->target.thread, own_pct(bundle)});
    for (unsigned i = 0; i < LIMIT && hints[i].id; i++)
        if (own_pct(bundle_on(cover, hints[i].id)) < 0)
            consider(busiest, program, hints[i]);
    qsort(busiest->watched, LIMIT, sizeof *busiest->watched, busiest_first);
}

/* The one that has its figures now; or nullptr, with why. Opens one for the next time if need be. */
static const struct fg_perf_bundle *bundle_for(struct fg_perf_busiest *busiest, struct fg_perf_watched *watched,
                                               const struct fg_perf_cover *cover, const struct fg_perf_program *program,
                                               struct fg_value *why)
{
    const struct fg_perf_bundle *shared = bundle_on(cover, watched->load.id);
    unsigned held = cover->held + program->descriptor_count;

    if (is_of_one_thread(shared)) {
        if (++watched->spare_samples > SPARE_SAMPLE_LIMIT)
            fg_perf_bundle_close(&watched->alone, program);
        return shared;
    }
    watched->spare_samples = 0;
    if (watched->alone.period_ns)
        return &watched->alone;
    fg_value_miss(why, FG_STALE, FG_REASON_FIRST_SAMPLE);
    if (watched->alone.fds)
        return nullptr;
    for (unsigned i = 0; i < LIMIT; i++)
        held += busiest->watched[i].alone.held;
    const struct fg_perf_target target = {watched->load.id, -1, false};
    const int error =
        held > cover->budget ? -EMFILE : fg_perf_bundle_open(&watched->alone, program, target, UINT64_MAX);
    if (error && error != -ESRCH)
        fg_perf_explain(why, error);
    return nullptr;
}

static float number_of(const struct fg_perf_tally *tally, const struct fg_perf_program *program, unsigned figure,
                       double factor)
{
    const struct fg_value value = fg_perf_tally_value(tally, program, figure);
    return fg_value_ok(&value) && factor > 0 ? (float)(value.number * factor) : -1;
}

/* With no bundle, all is unknown. A thread's time in user mode is too, and so its clock if only that is counted. */
static void describe(struct fg_counted_thread *thread, const struct fg_perf_program *program,
                     const struct fg_perf_bundle *bundle, struct fg_value *ipc)
{
    struct fg_perf_tally tally = {};
    const double per_s = bundle ? (double)FG_SECOND / (double)bundle->period_ns : 0;

    if (bundle)
        fg_perf_tally_add(&tally, program, bundle);
    if (bundle || !fg_value_ok(&program->figures[FG_FIGURE_IPC].why))
        *ipc = fg_perf_tally_value(&tally, program, FG_FIGURE_IPC);
    thread->ipc = number_of(&tally, program, FG_FIGURE_IPC, 1);
    thread->effective_mhz = number_of(&tally, program, FG_FIGURE_CLOCK, program->access.of_kernel);
    thread->cache_mpki = number_of(&tally, program, FG_FIGURE_CACHE, 1);
    thread->branch_mpki = number_of(&tally, program, FG_FIGURE_BRANCH, 1);
    thread->counted_pct = bundle ? (float)fg_perf_tally_least_pct(&tally, program, 0, program->figure_count) : -1;
    for (unsigned i = 0, figure = FG_DEFAULT_FIGURES; i < FG_NAMED_LIMIT; i++, figure++)
        thread->events_per_s[i] = figure < program->figure_count ? number_of(&tally, program, figure, per_s) : -1;
}

void fg_perf_busiest_read(struct fg_perf_busiest *busiest, const struct fg_perf_cover *cover,
                          const struct fg_perf_program *program, const struct fg_scope *scope,
                          const struct fg_perf_load hints[FG_COUNTED_THREAD_LIMIT])
{
    char folder[48];

    fg_process_path(scope, "task", folder, sizeof folder);
    choose(busiest, cover, program, hints);
    busiest->count = 0;
    busiest->ipc = fg_perf_tally_value(&(struct fg_perf_tally){}, program, FG_FIGURE_IPC);
    for (struct fg_perf_watched *watched = busiest->watched; watched < busiest->watched + LIMIT; watched++) {
        struct fg_counted_thread *thread = &busiest->threads[busiest->count];
        char name[2 * FG_THREAD_NAME_SIZE];
        struct fg_value ipc;
        if (watched->load.cpu_pct <= 0 || (scope->inside_game && fg_thread_is_ours(watched->load.id)) ||
            fg_read_line(nullptr, scope, name, sizeof name, "%s/%d/comm", folder, (int)watched->load.id) == -ENOENT) {
            fg_perf_bundle_close(&watched->alone, program);
            *watched = (struct fg_perf_watched){};
            continue;
        }
        thread->id = watched->load.id;
        fg_format(thread->name, sizeof thread->name, "%s", name);
        describe(thread, program, bundle_for(busiest, watched, cover, program, &ipc), &ipc);
        if (!busiest->count++)
            busiest->ipc = ipc;
    }
}

void fg_perf_busiest_close(struct fg_perf_busiest *busiest, const struct fg_perf_program *program)
{
    for (unsigned i = 0; i < LIMIT; i++)
        fg_perf_bundle_close(&busiest->watched[i].alone, program);
}
