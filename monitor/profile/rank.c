#include "monitor/profile/rank.h"

#include "collector/clock.h"
#include "collector/profile/array.h"
#include "collector/util.h"

#define LEAST_BASELINE_MS 100
#define WHOLE 1048576.0 /* usual counts are fractions of this */

/* A row for every thread, module and function. */
struct counts {
    struct fg_ranked *rows[FG_LEVEL_COUNT];
};

struct span {
    int64_t from_ns, to_ns;
};

/* What the rankings are made with. */
struct work {
    struct fg_profile_report *report;
    struct span *spans; /* the times in hitches, sorted and apart */
    size_t span_count;
    struct fg_call_stack *baselines;
    struct fg_kept_hitch *chosen;
};

static double ms_between(int64_t from_ns, int64_t to_ns)
{
    return (double)(to_ns - from_ns) / FG_MS;
}

static int by_time(const void *left, const void *right)
{
    return FG_ORDER(((const struct span *)left)->from_ns, ((const struct span *)right)->from_ns);
}

static void find_spans(struct work *work)
{
    const struct fg_profile_file *file = &work->report->file;
    double outside_ms = ms_between(file->tally.from_ns, file->tally.to_ns);

    for (size_t i = 0; i < file->hitch_count; i++)
        work->spans[i] = (struct span){file->hitches[i].hitch->from_ns, file->hitches[i].hitch->to_ns};
    qsort(work->spans, file->hitch_count, sizeof *work->spans, by_time);
    for (size_t i = 0; i < file->hitch_count; i++) {
        struct span *last = work->span_count ? &work->spans[work->span_count - 1] : nullptr;
        if (last && work->spans[i].from_ns <= last->to_ns)
            last->to_ns = FG_MAX(last->to_ns, work->spans[i].to_ns);
        else
            work->spans[work->span_count++] = work->spans[i];
    }
    for (const struct span *span = work->spans; span < work->spans + work->span_count; span++)
        outside_ms -= ms_between(FG_CLAMP(span->from_ns, file->tally.from_ns, file->tally.to_ns),
                                 FG_CLAMP(span->to_ns, file->tally.from_ns, file->tally.to_ns));
    work->report->baseline_ms = outside_ms >= LEAST_BASELINE_MS ? outside_ms : 0;
}

static uint64_t span_start(const void *spans, size_t at)
{
    return (uint64_t)((const struct span *)spans)[at].from_ns;
}

static bool is_outside_hitches(const struct work *work, int64_t time_ns)
{
    const struct fg_profile_tally *tally = &work->report->file.tally;
    const size_t count = fg_count_up_to((uint64_t)time_ns, work->spans, work->span_count, span_start);

    return time_ns >= tally->from_ns && time_ns < tally->to_ns && (!count || time_ns >= work->spans[count - 1].to_ns);
}

static bool init_counts(struct counts *counts, const struct fg_code_names *names)
{
    for (enum fg_level level = 0; level < FG_LEVEL_COUNT; level++)
        counts->rows[level] = calloc(names->counts[level] + 1, sizeof **counts->rows);
    return counts->rows[FG_THREADS] && counts->rows[FG_MODULES] && counts->rows[FG_FUNCTIONS];
}

static const struct fg_named_code *code_at(const struct fg_call_stack *stack, enum fg_level level, size_t depth)
{
    if (level == FG_THREADS)
        return stack->thread;
    return level == FG_MODULES ? stack->calls[depth].function->module : stack->calls[depth].function;
}

static void count_level(struct fg_ranked *rows, enum fg_level level, const struct fg_call_stack *stack, uint64_t weight)
{
    const struct fg_profile_sample *sample = stack->sample;
    const struct fg_named_code *innermost = code_at(stack, level, 0);
    struct fg_ranked *row = &rows[innermost->index];

    row->code = innermost;
    if (sample->flags & FG_SAMPLE_FAULTS) {
        row->fault_samples += weight;
        return;
    }
    row->self += weight;
    row->kernel += sample->flags & FG_SAMPLE_IN_KERNEL ? weight : 0;
    for (size_t depth = 0; depth < stack->depth; depth++) {
        const struct fg_named_code *code = code_at(stack, level, depth);
        size_t first = 0;
        while (code_at(stack, level, first) != code)
            first++;
        rows[code->index].code = code;
        rows[code->index].total += first == depth ? weight : 0;
    }
}

static void count_stack(struct counts *counts, const struct fg_call_stack *stack, uint64_t weight)
{
    for (enum fg_level level = 0; level < FG_LEVEL_COUNT; level++)
        count_level(counts->rows[level], level, stack, weight);
}

/* What would have run anyway: the presenting thread does its usual work once a frame, and others all the time. */
static void count_usual(const struct work *work, struct counts *usual, double frames_ms, double all_ms)
{
    const struct fg_profile_report *report = work->report;

    for (size_t i = 0; report->baseline_ms > 0 && i < report->file.baseline_count; i++) {
        const struct fg_call_stack *stack = &work->baselines[i];
        if (!stack->depth)
            continue;
        const double weight =
            stack->sample->weight * (stack->thread->presents ? frames_ms : all_ms) / report->baseline_ms;
        count_stack(usual, stack, (uint64_t)(FG_MIN(weight, UINT32_MAX) * WHOLE));
    }
}

static int by_score(const void *left, const void *right)
{
    const struct fg_ranked *a = left;
    const struct fg_ranked *b = right;

    if (a->score != b->score)
        return FG_ORDER(b->score, a->score);
    return a->total == b->total ? FG_ORDER(a->code->index, b->code->index) : FG_ORDER(b->total, a->total);
}

static double beyond(uint64_t count, uint64_t usual)
{
    return FG_MAX((double)count - (double)usual / WHOLE, 0);
}

/* Extra samples count by the share of all that they are, so that chance does not lift what is always busy. */
static double score(uint64_t count, uint64_t usual)
{
    return count ? beyond(count, usual) * beyond(count, usual) / (double)count : 0;
}

/* Keeps the rows that have samples. Where time in the kernel is hidden, page faults stand in for it. */
static void order_level(const struct fg_profile_report *report, struct fg_ranking *ranking, enum fg_level level,
                        struct fg_ranked *rows, const struct fg_ranked *usual)
{
    for (size_t i = 0; i < report->names.counts[level]; i++) {
        struct fg_ranked row = rows[i];
        if (!row.code)
            continue;
        row.extra_self = beyond(row.self, usual[i].self);
        row.extra_total = beyond(row.total, usual[i].total);
        row.score = score(row.self, usual[i].self);
        if (!report->file.tally.sees_kernel)
            row.score += score(row.fault_samples, usual[i].fault_samples);
        rows[ranking->counts[level]++] = row;
    }
    qsort(rows, ranking->counts[level], sizeof *rows, by_score);
}

static void fill(const struct work *work, struct fg_ranking *ranking, const struct fg_kept_hitch *hitches,
                 struct counts *counts, struct counts *usual)
{
    double frames_ms = 0;

    for (const struct fg_kept_hitch *kept = hitches; kept < hitches + ranking->hitches; kept++) {
        const double sampled_ms = ms_between(kept->hitch->known_from_ns, kept->hitch->to_ns);
        ranking->time_ms += kept->hitch->frame_ms;
        ranking->sampled_ms += sampled_ms;
        frames_ms += FG_CLAMP(kept->hitch->usual_ms, 0, sampled_ms);
        for (size_t i = kept->first; i < kept->first + kept->count; i++)
            count_stack(counts, &work->report->stacks[i], 1);
    }
    count_usual(work, usual, frames_ms, ranking->sampled_ms);
    for (enum fg_level level = 0; level < FG_LEVEL_COUNT; level++)
        order_level(work->report, ranking, level, counts->rows[level], usual->rows[level]);
    for (size_t i = 0; i < ranking->counts[FG_THREADS]; i++)
        ranking->samples += counts->rows[FG_THREADS][i].self;
}

static bool rank(const struct work *work, struct fg_ranking *ranking, const struct fg_kept_hitch *hitches, size_t count)
{
    struct counts counts = {};
    struct counts usual = {};

    if (!count)
        return true;
    const bool whole = init_counts(&counts, &work->report->names) && init_counts(&usual, &work->report->names);
    *ranking = (struct fg_ranking){.first = hitches->hitch, .hitches = count};
    memcpy(ranking->rows, counts.rows, sizeof counts.rows);
    if (whole)
        fill(work, ranking, hitches, &counts, &usual);
    for (enum fg_level level = 0; level < FG_LEVEL_COUNT; level++)
        free(usual.rows[level]);
    return whole;
}

static int by_length(const void *left, const void *right)
{
    const struct fg_profile_hitch *a = ((const struct fg_kept_hitch *)left)->hitch;
    const struct fg_profile_hitch *b = ((const struct fg_kept_hitch *)right)->hitch;

    return a->frame_ms == b->frame_ms ? FG_ORDER(a, b) : FG_ORDER(b->frame_ms, a->frame_ms);
}

static bool rank_all(struct work *work)
{
    struct fg_profile_report *report = work->report;
    const struct fg_profile_file *file = &report->file;
    bool whole = rank(work, &report->all, file->hitches, file->hitch_count);

    for (uint32_t cause = 0; cause < FG_CAUSE_COUNT; cause++) {
        size_t count = 0;
        for (size_t i = 0; i < file->hitch_count; i++)
            if (file->hitches[i].hitch->cause == cause)
                work->chosen[count++] = file->hitches[i];
        whole = whole && rank(work, &report->causes[cause], work->chosen, count);
    }
    for (size_t i = 0; i < file->hitch_count; i++)
        work->chosen[i] = file->hitches[i];
    qsort(work->chosen, file->hitch_count, sizeof *work->chosen, by_length);
    for (size_t i = 0; i < FG_MIN(file->hitch_count, FG_WORST_HITCHES); i++)
        whole = whole && rank(work, &report->worst[i], &work->chosen[i], 1);
    return whole;
}

static bool resolve_all(struct work *work)
{
    struct fg_profile_report *report = work->report;
    const struct fg_profile_file *file = &report->file;

    find_spans(work);
    for (size_t i = 0; i < file->sample_count; i++)
        if (!fg_code_names_resolve(&report->names, file->samples[i].sample, &report->stacks[i]))
            return false;
    for (size_t i = 0; i < file->baseline_count; i++)
        if (is_outside_hitches(work, file->baselines[i].sample->time_ns) &&
            !fg_code_names_resolve(&report->names, file->baselines[i].sample, &work->baselines[i]))
            return false;
    return true;
}

bool fg_profile_report_rank(struct fg_profile_report *report)
{
    const struct fg_profile_file *file = &report->file;
    struct work work = {.report = report,
                        .spans = calloc(file->hitch_count + 1, sizeof *work.spans),
                        .baselines = calloc(file->baseline_count + 1, sizeof *work.baselines),
                        .chosen = calloc(file->hitch_count + 1, sizeof *work.chosen)};

    report->stacks = calloc(file->sample_count + 1, sizeof *report->stacks);
    const bool whole = work.spans && work.baselines && work.chosen && report->stacks &&
                       fg_code_names_init(&report->names, file) && resolve_all(&work) && rank_all(&work);
    for (size_t i = 0; work.baselines && i < file->baseline_count; i++)
        free(work.baselines[i].calls);
    free(work.spans);
    free(work.baselines);
    free(work.chosen);
    return whole;
}
