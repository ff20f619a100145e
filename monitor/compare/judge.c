#include "monitor/compare/judge.h"

#include <string.h>

constexpr double SOUGHT_PCT = 3;
constexpr double LEAST_RELATIVE_NOISE = 0.0005;

const char *fg_verdict_words(enum fg_verdict verdict)
{
    static const char words[][12] = {"cannot tell", "better", "worse", "higher", "lower", "missing"};

    return words[verdict];
}

static bool any_has(const struct fg_side sides[2], enum fg_statistic_id id)
{
    for (const struct fg_side *side = sides; side < sides + 2; side++)
        for (size_t i = 0; i < side->count; i++)
            if (!isnan(side->trials[i].figures.values[id]))
                return true;
    return false;
}

static struct fg_difference *row_of(struct fg_comparison *comparison, enum fg_statistic_id id)
{
    for (unsigned i = 0; i < comparison->count; i++)
        if (comparison->differences[i].id == id)
            return &comparison->differences[i];
    comparison->differences[comparison->count] = (struct fg_difference){.id = id};
    return &comparison->differences[comparison->count++];
}

static void choose_rows(struct fg_comparison *comparison, const struct fg_gates *gates)
{
    static const enum fg_statistic_id usual[] = {
        FG_STAT_LOW_1PCT_FPS,      FG_STAT_LOW_0_1PCT_FPS,  FG_STAT_P50_FRAME_MS, FG_STAT_P99_FRAME_MS,
        FG_STAT_FRAME_TO_FRAME_MS, FG_STAT_HITCHES_PER_MIN, FG_STAT_MEAN_CPU_MS,  FG_STAT_MEAN_GPU_MS,
        FG_STAT_MEAN_GPU_SPAN_MS,  FG_STAT_ENERGY_MJ};
    struct fg_difference *average = row_of(comparison, FG_STAT_AVG_FPS);
    bool has_main = false;

    for (size_t i = 0; i < FG_COUNT(usual); i++)
        if (any_has(comparison->sides, usual[i]))
            row_of(comparison, usual[i]);
    if (!any_has(comparison->sides, FG_STAT_ENERGY_MJ) && any_has(comparison->sides, FG_STAT_GPU_ENERGY_MJ))
        row_of(comparison, FG_STAT_GPU_ENERGY_MJ);
    for (const struct fg_gate *gate = gates->list; gate < gates->list + gates->count; gate++) {
        row_of(comparison, gate->id)->is_main |= gate->is_relative;
        has_main |= gate->is_relative;
    }
    average->is_main |= !has_main;
}

/* The least step of a figure that is compared in its own unit, since it is often 0; or 0 for any other. */
static double step_of(const struct fg_side sides[2], enum fg_statistic_id id)
{
    if (id == FG_STAT_HITCHES_PER_MIN)
        return 60 / fmin(fg_side_moments(&sides[0], FG_STAT_DURATION_S, false).mean,
                         fg_side_moments(&sides[1], FG_STAT_DURATION_S, false).mean);
    if (id == FG_STAT_HITCH_LOST_MS)
        return FG_SHORTEST_HITCH_MS;
    return id == FG_STAT_HITCHES || !strcmp(fg_statistics[id].unit, "%") ? 1 : 0;
}

static double shown(const struct fg_difference *row, double difference)
{
    return row->is_relative ? 100 * expm1(difference) : difference;
}

static double tested(const struct fg_difference *row, double change)
{
    return row->is_relative ? log1p(change / 100) : change;
}

static enum fg_verdict verdict_of(const struct fg_difference *row)
{
    const int better = fg_statistics[row->id].better;
    const int sign = (row->low > 0) - (row->high < 0);

    if (!sign)
        return FG_CANNOT_TELL;
    if (!better)
        return sign > 0 ? FG_HIGHER : FG_LOWER;
    return sign == better ? FG_BETTER : FG_WORSE;
}

static void measure(struct fg_difference *row, const struct fg_side sides[2], double alpha)
{
    double step = step_of(sides, row->id);
    struct fg_moments moments[2];

    for (int i = 0; i < 2; i++)
        moments[i] = fg_side_moments(&sides[i], row->id, true);
    row->is_relative = step == 0 && isfinite(moments[0].mean + moments[1].mean);
    for (int i = 0; i < 2 && !row->is_relative; i++)
        moments[i] = fg_side_moments(&sides[i], row->id, false);
    step = step > 0 ? step : pow(10, -fg_statistics[row->id].decimals);
    const double least_noise = row->is_relative ? LEAST_RELATIVE_NOISE : step / 2;

    row->welch = fg_welch(moments, least_noise * least_noise, alpha);
    row->change = shown(row, row->welch.difference);
    row->low = shown(row, row->welch.low);
    row->high = shown(row, row->welch.high);
    row->detectable = fabs(shown(row, copysign(row->welch.detectable, row->welch.difference)));
    row->verdict = verdict_of(row);
    row->sought = fmax(fabs(row->change), row->is_relative ? SOUGHT_PCT : step);
    if (row->verdict == FG_CANNOT_TELL)
        row->runs_needed =
            fg_welch_runs_needed(&row->welch, fmax(fabs(row->welch.difference), tested(row, row->sought)));
}

static void take_means(struct fg_difference *row, const struct fg_side sides[2])
{
    row->change = row->low = row->high = row->detectable = row->sought = row->welch.p_value = row->welch.alpha = NAN;
    for (int i = 0; i < 2; i++) {
        row->means[i] = sides[i].count ? fg_side_moments(&sides[i], row->id, false).mean : (double)NAN;
        if (isnan(row->means[i]) && sides[i].count)
            row->lacking = fg_side_lacking(&sides[i], row->id);
    }
    row->verdict = row->lacking ? FG_MISSING : FG_CANNOT_TELL;
}

/* It fails on a change that is real and past the limit, and passes only if the whole interval is short of it. */
static void rule_on_change(struct fg_ruling *ruling)
{
    const struct fg_gate *gate = ruling->gate;
    const struct fg_difference *row = ruling->difference;
    const double limit = row->is_relative ? gate->limit : gate->limit / 100 * row->means[0];
    const double nearest = gate->direction < 0 ? row->high : row->low;
    const double furthest = gate->direction < 0 ? row->low : row->high;
    const bool is_past = fg_gate_is_past(gate, row->change, limit);

    if (isnan(nearest)) {
        ruling->result = FG_GATE_UNJUDGED;
    } else if (is_past && nearest * gate->direction > 0) {
        ruling->result = FG_GATE_FAILED;
    } else if (fg_gate_is_past(gate, furthest, limit)) {
        ruling->result = FG_GATE_UNSURE;
        ruling->runs_needed =
            fg_welch_runs_needed(&row->welch, row->welch.difference - (is_past ? 0 : tested(row, limit)));
    }
}

static void rule_on_level(struct fg_ruling *ruling, double mean)
{
    if (isnan(mean))
        ruling->result = FG_GATE_UNJUDGED;
    else if (fg_gate_is_past(ruling->gate, mean, ruling->gate->limit))
        ruling->result = FG_GATE_FAILED;
}

void fg_compare(struct fg_comparison *comparison, const struct fg_side sides[2], const struct fg_gates *gates)
{
    struct fg_difference *rows = comparison->differences;
    const bool has_two = sides[1].count;
    unsigned sharers[2] = {}; /* by is_main */

    *comparison = (struct fg_comparison){sides, .ruling_count = gates->count};
    choose_rows(comparison, gates);
    for (unsigned i = 0; i < comparison->count; i++) {
        take_means(&rows[i], sides);
        sharers[rows[i].is_main] += !rows[i].lacking;
    }
    /* Bonferroni's bound with weights, which holds however the figures depend on each other. */
    for (unsigned i = 0; i < comparison->count && has_two; i++)
        if (!rows[i].lacking)
            measure(&rows[i], sides,
                    FG_FALSE_ALARM_RATE / (sharers[!rows[i].is_main] ? 2 : 1) / sharers[rows[i].is_main]);

    for (unsigned i = 0; i < gates->count; i++) {
        struct fg_ruling *ruling = &comparison->rulings[i];
        *ruling = (struct fg_ruling){&gates->list[i], row_of(comparison, gates->list[i].id), .result = FG_GATE_PASSED};
        if (ruling->gate->is_relative)
            rule_on_change(ruling);
        else
            rule_on_level(ruling, ruling->difference->means[has_two]);
    }
}
