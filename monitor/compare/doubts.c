#include "monitor/compare/doubts.h"

#include "collector/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr double OUTLIER_SHARE = 0.05;     /* of the median, at least */
constexpr double OUTLIER_DEVIATIONS = 7.5; /* median absolute ones: five standard deviations of a normal side */
constexpr double WIDE_SPREAD = 0.05;
constexpr double UNLIKE_LENGTHS = 1.5;
constexpr double CAPPED_PCT = 50;

struct inquiry {
    const struct fg_side *sides;
    fg_doubt_handler *handle;
    void *context;
    unsigned count;
};

FG_PRINTF(4, 5) static void doubt(struct inquiry *inquiry, const char *kind, const char *log, const char *format, ...)
{
    char text[3 * PATH_MAX];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    inquiry->count++;
    if (inquiry->handle)
        inquiry->handle(&(struct fg_doubt){kind, log, text}, inquiry->context);
}

/* Counts through both sides, and is nullptr after the last. */
static const struct fg_trial *trial_at(const struct inquiry *inquiry, size_t place)
{
    const struct fg_side *sides = inquiry->sides;

    if (place < sides[0].count)
        return &sides[0].trials[place];
    return place - sides[0].count < sides[1].count ? &sides[1].trials[place - sides[0].count] : nullptr;
}

static const char *runs_of(const struct inquiry *inquiry, const struct fg_side *side)
{
    if (!inquiry->sides[1].count)
        return "the runs";
    return side == inquiry->sides ? "A's runs" : "B's runs";
}

static const struct {
    int trait;
    char kind[16], label[16];
    bool may_differ_between; /* the sides, since that is the point of comparing them */
} traits[] = {
    {FG_TRAIT_PROGRAM, "program", "program", false},
    {FG_FACT_BUILD_ID, "build", "build", true},
    {FG_FACT_CPU, "machine", "CPU", false},
    {FG_FACT_GPU, "machine", "GPU", false},
    {FG_FACT_RAM, "machine", "RAM", false},
    {FG_FACT_OS, "machine", "system", false},
    {FG_FACT_KERNEL, "machine", "kernel", false},
    {FG_FACT_GOVERNOR, "machine", "CPU governor", false},
    {FG_FACT_DRIVER, "driver", "driver", false},
    {FG_FACT_API, "driver", "graphics API", false},
    {FG_FACT_RESOLUTION, "resolution", "resolution", false},
    {FG_FACT_PRESENT_MODE, "present_mode", "present mode", false},
    {FG_TRAIT_LIMIT, "limit", "frame limit", false},
    {FG_TRAIT_FORMAT, "format", "logging tool", false},
};

/* Returns the side's one value, or nullptr if it has none or several. */
static const char *check_within(struct inquiry *inquiry, const struct fg_side *side, size_t row)
{
    const int trait = traits[row].trait;
    const struct fg_trial *first = nullptr;

    for (const struct fg_trial *trial = side->trials; trial && trial < side->trials + side->count; trial++) {
        if (!trial->traits[trait])
            continue;
        first = first ? first : trial;
        if (strcmp(first->traits[trait], trial->traits[trait]) != 0) {
            doubt(inquiry, traits[row].kind, nullptr, "%s differ in their %s: %s in %s, but %s in %s",
                  runs_of(inquiry, side), traits[row].label, first->traits[trait], first->path, trial->traits[trait],
                  trial->path);
            return nullptr;
        }
    }
    return first ? first->traits[trait] : nullptr;
}

static void check_traits(struct inquiry *inquiry)
{
    const struct fg_trial *unknown = nullptr;
    const struct fg_trial *trial;
    size_t unknown_count = 0;

    for (size_t row = 0; row < FG_COUNT(traits); row++) {
        const char *a = check_within(inquiry, &inquiry->sides[0], row);
        const char *b = check_within(inquiry, &inquiry->sides[1], row);
        if (a && b && strcmp(a, b) != 0 && !traits[row].may_differ_between)
            doubt(inquiry, traits[row].kind, nullptr, "the sides differ in their %s: %s in A, but %s in B",
                  traits[row].label, a, b);
    }
    for (size_t i = 0; (trial = trial_at(inquiry, i)); i++)
        if (!trial->traits[FG_FACT_CPU] && !trial->traits[FG_FACT_GPU] && !unknown_count++)
            unknown = trial;
    if (unknown && trial_at(inquiry, 1))
        doubt(inquiry, "unknown_machine", nullptr, "the machine is not known for %zu of the logs, such as %s",
              unknown_count, unknown->path);
}

static double value_of(const struct fg_trial *trial, enum fg_statistic_id id)
{
    return trial->figures.values[id];
}

/* A timedemo has the same frames in any time, and a timed run any frames in the same time. */
static void check_lengths(struct inquiry *inquiry)
{
    const struct fg_trial *shortest = trial_at(inquiry, 0);
    const struct fg_trial *longest = shortest;
    const struct fg_trial *trial;

    for (size_t i = 1; (trial = trial_at(inquiry, i)); i++) {
        shortest = value_of(trial, FG_STAT_DURATION_S) < value_of(shortest, FG_STAT_DURATION_S) ? trial : shortest;
        longest = value_of(trial, FG_STAT_DURATION_S) > value_of(longest, FG_STAT_DURATION_S) ? trial : longest;
    }
    if (shortest && value_of(longest, FG_STAT_DURATION_S) > UNLIKE_LENGTHS * value_of(shortest, FG_STAT_DURATION_S) &&
        fabs(value_of(longest, FG_STAT_FRAMES) / value_of(shortest, FG_STAT_FRAMES) - 1) > 0.01)
        doubt(inquiry, "length", nullptr, "the runs differ in length, from %.1f s in %s to %.1f s in %s",
              value_of(shortest, FG_STAT_DURATION_S), shortest->path, value_of(longest, FG_STAT_DURATION_S),
              longest->path);
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median distance of the runs' avg_fps from `origin`. NaN if memory ran out. */
static double median_distance(const struct fg_side *side, double origin)
{
    double *distances = calloc(side->count, sizeof *distances);

    if (!distances)
        return NAN;
    for (size_t i = 0; i < side->count; i++)
        distances[i] = fabs(value_of(&side->trials[i], FG_STAT_AVG_FPS) - origin);
    qsort(distances, side->count, sizeof *distances, by_size);
    const double median = (distances[(side->count - 1) / 2] + distances[side->count / 2]) / 2;
    free(distances);
    return median;
}

static void check_spread(struct inquiry *inquiry, const struct fg_side *side)
{
    const struct fg_moments rates = fg_side_moments(side, FG_STAT_AVG_FPS, false);
    const double spread = sqrt(fg_moments_variance(&rates)) / rates.mean;
    const double median = median_distance(side, 0);
    const double allowed = fmax(OUTLIER_SHARE * median, OUTLIER_DEVIATIONS * median_distance(side, median));
    const double capped_pct = fg_side_moments(side, FG_STAT_BOUND_LIMIT_PCT, false).mean;

    for (const struct fg_trial *trial = side->trials; trial < side->trials + side->count; trial++)
        if (fabs(value_of(trial, FG_STAT_AVG_FPS) - median) > allowed)
            doubt(inquiry, "outlier", trial->path, "its %.1f FPS is far from the median of %s, %.1f; it still counts",
                  value_of(trial, FG_STAT_AVG_FPS), runs_of(inquiry, side), median);
    if (spread > WIDE_SPREAD)
        doubt(inquiry, "spread", nullptr, "%s vary widely: the standard deviation of avg_fps is %.0f%%",
              runs_of(inquiry, side), 100 * spread);
    if (capped_pct >= CAPPED_PCT)
        doubt(inquiry, "capped", nullptr,
              "vsync or a limiter held %.0f%% of the frames of %s, so the frame rate hides changes in speed",
              capped_pct, runs_of(inquiry, side));
}

/* Many GPUs are at their power limit whenever they are busy, so only an excess over another run counts. */
static double usual_measure(const struct inquiry *inquiry, enum fg_disturbance disturbance)
{
    const struct fg_trial *trial;
    double least = NAN;

    if (disturbance != FG_DISTURBED_BY_POWER)
        return 0;
    for (size_t i = 0; (trial = trial_at(inquiry, i)); i++)
        least = fmin(least, trial->disturbances[disturbance]);
    return least;
}

static void check_runs(struct inquiry *inquiry)
{
    const struct fg_trial *trial;

    for (size_t i = 0; (trial = trial_at(inquiry, i)); i++) {
        for (enum fg_disturbance kind = 0; kind < FG_DISTURBANCE_COUNT; kind++) {
            const struct fg_disturbance_rule *rule = &fg_disturbance_rules[kind];
            if (trial->disturbances[kind] - usual_measure(inquiry, kind) >= rule->threshold)
                doubt(inquiry, rule->kind, trial->path, "%s%.*f%s", rule->before, rule->decimals,
                      trial->disturbances[kind], rule->after);
        }
        for (size_t k = 0; k < trial->note_count; k++)
            doubt(inquiry, "note", trial->path, "%s", trial->notes[k]);
    }
}

unsigned fg_doubts_visit(const struct fg_side sides[2], fg_doubt_handler *handle, void *context)
{
    struct inquiry inquiry = {sides, handle, context, 0};

    check_traits(&inquiry);
    check_lengths(&inquiry);
    for (int i = 0; i < 2 && sides[i].count; i++)
        check_spread(&inquiry, &sides[i]);
    check_runs(&inquiry);
    return inquiry.count;
}
