#include "collector/perf/counting.h"

#include "collector/clock.h"
#include "collector/source.h"

#include <errno.h>
#include <stdlib.h>

#define LEAST_COVERED 0.9 /* of a process's time, for a count to stand for the process */
#define COARSE_CLOCK_NS (200.0 * FG_MS)
#define FIRST_REST_NS (500 * FG_MS)
#define LONGEST_REST_NS (30 * FG_SECOND)

enum { FAILED_READ_LIMIT = 2 };

static bool is_of_process(const struct fg_counting *counting)
{
    return counting->subject == &fg_perf_process;
}

static int64_t now_of(const struct fg_counting *counting)
{
    return counting->program.access.kernel->clock_ns(CLOCK_MONOTONIC);
}

/* A figure that could never be counted keeps its own reason. */
static struct fg_value reason_for(const struct fg_counting *counting, unsigned figure, const struct fg_value *why)
{
    const struct fg_value *own = &counting->program.figures[figure].why;
    return !fg_value_ok(own) && *own->reason ? *own : *why;
}

static void miss_all(struct fg_counting *counting, const struct fg_value *why)
{
    for (unsigned i = 0; i < FG_DEFAULT_FIGURES; i++)
        counting->figures[i] = reason_for(counting, i, why);
    counting->busiest.ipc = counting->figures[FG_FIGURE_COUNTED] = counting->figures[FG_FIGURE_IPC];
    counting->busiest.count = 0;
    for (unsigned i = 0; i < counting->named.count; i++)
        counting->named.items[i].value = reason_for(counting, FG_DEFAULT_FIGURES + i, why);
}

static void close_counters(struct fg_counting *counting)
{
    fg_perf_busiest_close(&counting->busiest, &counting->program);
    fg_perf_cover_close(&counting->cover, &counting->program);
}

static void fail(struct fg_counting *counting, int error)
{
    struct fg_value why;

    if (error == -ENXIO)
        fg_value_miss(&why, FG_STALE, "a CPU went offline or came online");
    else if (error == -ECHILD)
        fg_value_miss(&why, FG_STALE, "a thread started or ended as the counters were read");
    else
        fg_perf_explain(&why, error);
    miss_all(counting, &why);
    counting->is_over = error == -ESRCH || why.status == FG_DENIED;
}

/* What a bundle that fails has gained comes with its next reading, so the tally goes on until all have answered. */
static int read_bundles(struct fg_counting *counting)
{
    const struct fg_perf_cover *cover = &counting->cover;
    int error = 0;

    for (struct fg_perf_bundle *bundle = cover->bundles; bundle < cover->bundles + cover->count; bundle++) {
        const int failure = fg_perf_bundle_read(bundle, &counting->program);
        error = error ? error : failure;
        fg_perf_tally_add(&counting->tally, &counting->program, bundle);
        fg_perf_note_waits(&counting->program, bundle);
    }
    return error;
}

/* A total is known while little of the time behind it went uncounted. */
static void add_to_totals(struct fg_counting *counting, double missed_ns)
{
    for (unsigned i = 0; i < counting->named.count; i++) {
        const struct fg_perf_sum *sum = &counting->tally.sums[FG_DEFAULT_FIGURES + i];
        const struct fg_value value = fg_perf_tally_value(&counting->tally, &counting->program, FG_DEFAULT_FIGURES + i);
        struct fg_perf_total *total = &counting->totals[i];
        total->count += fg_value_ok(&value) ? value.number : 0;
        total->lost_ns += missed_ns + (fg_value_ok(&value) ? 0 : sum->due_ns);
        total->all_ns += missed_ns + counting->tally.enabled_ns;
        const bool is_known = fg_value_ok(&counting->program.figures[FG_DEFAULT_FIGURES + i].why) &&
                              total->lost_ns <= (is_of_process(counting) ? 1 - LEAST_COVERED : 0) * total->all_ns;
        counting->named.items[i].total = is_known ? total->count : -1;
    }
}

static void begin_period(struct fg_counting *counting, int64_t now)
{
    counting->tally = (struct fg_perf_tally){};
    counting->tallied_ns = now;
    counting->failed_reads = 0;
}

/* Opening takes a while, so a period begins with a reading of all that is open. */
static void open_counters(struct fg_counting *counting, const struct fg_scope *scope)
{
    struct fg_perf_span span = {};

    close_counters(counting);
    begin_period(counting, now_of(counting));
    counting->retry_ns = counting->tallied_ns + counting->rest_ns;
    counting->rest_ns = FG_CLAMP(2 * counting->rest_ns, FIRST_REST_NS, LONGEST_REST_NS);
    const int error = counting->subject->open(&counting->cover, &counting->program, scope);
    if (error) {
        close_counters(counting);
        fail(counting, error);
        return;
    }
    const int64_t now = now_of(counting);
    read_bundles(counting);
    counting->subject->measure(&counting->cover, &counting->program, scope, counting->tally.enabled_ns, &span);
    add_to_totals(counting, span.missed_ns);
    begin_period(counting, now);
}

/* Cycles are over the time in which they could be counted. */
static void correct_clock(struct fg_counting *counting, const struct fg_perf_span *span)
{
    struct fg_value *mhz = &counting->figures[FG_FIGURE_CLOCK];

    if (!fg_value_ok(mhz) || !span->is_coarse)
        return;
    if (span->cycling_ns < 0) {
        fg_value_miss(mhz, FG_UNSUPPORTED,
                      counting->cover.is_whole ? "/proc/stat has no idle time"
                                               : FG_REASON_FEW_FILES " to count every CPU");
        return;
    }
    counting->clock.cycles += mhz->number * counting->tally.enabled_ns;
    counting->clock.ns += span->cycling_ns;
    if (counting->clock.ns >= COARSE_CLOCK_NS) {
        counting->clock.mhz = counting->clock.cycles / counting->clock.ns;
        counting->clock.cycles = counting->clock.ns = 0;
    }
    if (counting->clock.mhz > 0)
        fg_value_set(mhz, counting->clock.mhz);
    else
        fg_value_miss(mhz, FG_STALE, "too little has run to tell");
}

/* What was left out may be unlike the rest, so nothing is scaled up for it. */
static void publish(struct fg_counting *counting, const struct fg_perf_span *span, int64_t period_ns)
{
    const struct fg_perf_tally *tally = &counting->tally;
    const double covered = span->missed_ns > 0 ? tally->enabled_ns / (tally->enabled_ns + span->missed_ns) : 1;
    const double least_pct = fg_perf_tally_least_pct(tally, &counting->program, 0, FG_DEFAULT_FIGURES);

    for (unsigned i = 0; i < FG_DEFAULT_FIGURES; i++)
        counting->figures[i] = fg_perf_tally_value(tally, &counting->program, i);
    counting->figures[FG_FIGURE_COUNTED] = counting->figures[FG_FIGURE_IPC];
    if (least_pct >= 0)
        fg_value_set(&counting->figures[FG_FIGURE_COUNTED], least_pct * covered);
    correct_clock(counting, span);
    for (unsigned i = 0; i < counting->named.count; i++) {
        struct fg_named *named = &counting->named.items[i];
        named->value = fg_perf_tally_value(tally, &counting->program, FG_DEFAULT_FIGURES + i);
        named->value.number *= (double)FG_SECOND / (double)period_ns;
        named->counted_pct = fg_perf_tally_counted_pct(tally, FG_DEFAULT_FIGURES + i) * covered;
        if (fg_value_ok(&named->value) && !is_of_process(counting) && covered < 1)
            fg_value_miss(&named->value, FG_UNSUPPORTED, FG_REASON_FEW_FILES " to count every CPU");
        else if (fg_value_ok(&named->value) && covered < LEAST_COVERED)
            fg_value_miss(&named->value, FG_STALE, "threads without counters had %.0f %% of the process's time",
                          100 * (1 - covered));
    }
}

/* Returns whether the counters should be opened again. */
static bool take_sample(struct fg_counting *counting, const struct fg_scope *scope, const struct fg_perf_load *hints)
{
    const int64_t now = now_of(counting);
    struct fg_perf_span span = {};

    const int failure = read_bundles(counting);
    if (failure && ++counting->failed_reads < FAILED_READ_LIMIT) {
        fail(counting, failure);
        return false;
    }
    if (failure)
        counting->cover.is_whole = false;
    int error =
        counting->subject->measure(&counting->cover, &counting->program, scope, counting->tally.enabled_ns, &span);
    error = error ? error : failure;
    add_to_totals(counting, span.missed_ns);
    if (error) {
        close_counters(counting);
        fail(counting, error);
        return true;
    }
    publish(counting, &span, FG_MAX(now - counting->tallied_ns, 1));
    if (is_of_process(counting))
        fg_perf_busiest_read(&counting->busiest, &counting->cover, &counting->program, scope, hints);
    begin_period(counting, now);
    if (!span.is_outdated && now > counting->retry_ns + counting->rest_ns)
        counting->rest_ns = 0;
    return span.is_outdated;
}

void fg_counting_sample(struct fg_counting *counting, const struct fg_scope *scope,
                        const struct fg_perf_load hints[FG_COUNTED_THREAD_LIMIT])
{
    if (counting->is_over)
        return;
    const bool is_outdated = !counting->cover.count || take_sample(counting, scope, hints);
    if (counting->is_over)
        return;
    if ((!counting->failed_reads && fg_perf_program_split(&counting->program, scope)) ||
        (is_outdated && now_of(counting) >= counting->retry_ns))
        open_counters(counting, scope);
}

static void take_over(struct fg_counting *counting, const struct fg_counting *old)
{
    for (unsigned i = 0; i < counting->named.count; i++) {
        const struct fg_named *same = fg_named_find(&old->named, counting->named.items[i].name);
        if (same && !old->is_over) {
            counting->named.items[i] = *same;
            counting->totals[i] = old->totals[same - old->named.items];
        }
    }
    for (unsigned i = 0; i <= FG_FIGURE_COUNTED; i++)
        if (fg_value_ok(&old->figures[i]) && fg_value_ok(&counting->program.figures[FG_FIGURE_IPC].why))
            counting->figures[i] = old->figures[i];
}

/* Returns whether there is anything to open. */
static bool plan(struct fg_counting *counting, const struct fg_scope *scope, const struct fg_value *excuse)
{
    struct fg_value why = {0, FG_UNSUPPORTED, FG_REASON_CAPTURED};

    if (fg_perf_kernel_for(scope) && fg_perf_program_init(&counting->program, scope, !is_of_process(counting), &why)) {
        fg_perf_program_make(&counting->program, scope, excuse, &counting->named);
        fg_value_miss(&why, FG_STALE, FG_REASON_FIRST_SAMPLE);
    }
    for (unsigned i = 0; i < FG_DEFAULT_FIGURES && excuse; i++)
        counting->program.figures[i].why = *excuse;
    miss_all(counting, &why);
    return counting->program.group_count;
}

struct fg_counting *fg_counting_create(const struct fg_scope *scope, bool of_process, const struct fg_value *excuse,
                                       const char *events, struct fg_counting *old)
{
    struct fg_counting *counting = calloc(1, sizeof *counting);
    char error[FG_NAMED_ERROR_SIZE];

    if (counting) {
        counting->subject = of_process ? &fg_perf_process : &fg_perf_machine;
        counting->paranoia = fg_perf_paranoia(scope);
        fg_named_parse(&counting->named, events ? events : "", error);
        counting->is_over = !plan(counting, scope, excuse);
        if (old)
            take_over(counting, old);
    }
    fg_counting_destroy(old);
    if (counting && !counting->is_over)
        open_counters(counting, scope);
    return counting;
}

void fg_counting_destroy(struct fg_counting *counting)
{
    if (!counting)
        return;
    fg_perf_busiest_close(&counting->busiest, &counting->program);
    fg_perf_cover_finish(&counting->cover, &counting->program);
    free(counting);
}
