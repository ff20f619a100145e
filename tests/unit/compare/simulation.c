#include "tests/unit/compare/simulation.h"

#include "monitor/compare/judge.h"

#include <stdlib.h>

constexpr double USUAL_MS = 10;
constexpr double FRAME_NOISE = 0.04;
constexpr double CORRELATION = 0.9;
constexpr double HITCH_CHANCE = 0.001;

static double normal(unsigned short state[3])
{
    const double radius = sqrt(-2 * log1p(-erand48(state)));

    return radius * cos(2 * M_PI * erand48(state));
}

static void add_run(struct fg_side *side, const struct experiment *experiment, int which, unsigned short state[3])
{
    const double draw = experiment->is_skewed ? -log1p(-erand48(state)) - 1 : normal(state);
    const double usual_ms =
        USUAL_MS * exp(experiment->noise_pct[which] / 100 * draw) / (1 - which * experiment->loss_pct / 100);
    const double reach = sqrt(12 * (1 - CORRELATION * CORRELATION)); /* of a uniform step that keeps the variance 1 */
    const size_t count = experiment->frames;
    struct fg_run run = {.path = (char[]){"simulated"},
                         .has_hitches = true,
                         .frame_count = count,
                         .frame_ms = calloc(count, sizeof *run.frame_ms),
                         .hitches = calloc(count, sizeof *run.hitches),
                         .whole.frame_count = count};
    double wander = normal(state);

    if (!run.frame_ms || !run.hitches)
        abort();
    for (size_t i = 0; i < count; i++) {
        const bool is_hitch = erand48(state) < HITCH_CHANCE;
        wander = CORRELATION * wander + reach * (erand48(state) - 0.5);
        run.frame_ms[i] = (float)(usual_ms * (is_hitch ? 2.5 - log1p(-erand48(state)) : 1 + FRAME_NOISE * wander));
        run.whole.end_s += run.frame_ms[i] / 1000;
        if (is_hitch)
            run.hitches[run.hitch_count++] = (struct fg_run_hitch){i, run.whole.end_s, run.frame_ms[i], (float)usual_ms,
                                                                   .blame.cause = FG_CAUSE_UNKNOWN};
    }
    run.whole.hitch_count = run.hitch_count;
    if (!fg_side_add(side, &run))
        abort();
    free(run.frame_ms);
    free(run.hitches);
}

static bool differs_by_frames(const struct fg_side sides[2], unsigned frames)
{
    double difference = 0;
    double variance = 0;

    for (int i = 0; i < 2; i++) {
        const struct fg_moments means = fg_side_moments(&sides[i], FG_STAT_MEAN_FRAME_MS, false);
        const double within = fg_side_moments(&sides[i], FG_STAT_STDDEV_FRAME_MS, false).mean;
        difference = means.mean - difference;
        variance += (within * within + means.squares / (double)means.count) / (double)(means.count * frames);
    }
    return fabs(difference) > 1.96 * sqrt(variance);
}

struct findings simulate(const struct experiment *experiment)
{
    unsigned short state[3] = {0x330e, experiment->seed, 1};
    const double share = 100.0 / experiment->repeats;
    struct findings findings = {};
    struct fg_gates gates = {};
    char error[FG_GATE_ERROR_SIZE];

    if (experiment->gate && !fg_gates_parse(&gates, experiment->gate, error))
        abort();
    for (unsigned repeat = 0; repeat < experiment->repeats; repeat++) {
        struct fg_side sides[2] = {};
        struct fg_comparison comparison;
        bool any = false;
        for (int which = 0; which < 2; which++)
            for (unsigned i = 0; i < experiment->runs[which]; i++)
                add_run(&sides[which], experiment, which, state);
        fg_compare(&comparison, sides, &gates);
        const struct fg_difference *average = comparison.differences;
        for (unsigned i = 0; i < comparison.count; i++)
            any |= comparison.differences[i].verdict != FG_CANNOT_TELL;
        findings.any += share * any;
        findings.average += share * (average->verdict != FG_CANNOT_TELL);
        findings.worse += share * (average->verdict == FG_WORSE);
        findings.covered += share * (average->low <= -experiment->loss_pct && -experiment->loss_pct <= average->high);
        findings.by_frames += share * differs_by_frames(sides, experiment->frames);
        findings.gates[comparison.rulings->result] += share;
        fg_side_finish(&sides[0]);
        fg_side_finish(&sides[1]);
    }
    return findings;
}
