/* Comparisons of made-up runs, from their frames on through the real figures and verdicts. docs/compare.md has the
 * model. */
#pragma once

#include <stdint.h>

struct experiment {
    unsigned runs[2], frames, repeats;
    double noise_pct[2]; /* the standard deviation of a run's own factor */
    double loss_pct;     /* of B's frame rate */
    const char *gate;
    uint16_t seed;
    bool is_skewed;
};

/* In percent of the repeats. */
struct findings {
    double any, average, worse; /* a verdict on any figure; on avg_fps; "worse" on it */
    double covered;             /* its interval holds the true change */
    double by_frames;           /* a t test that takes frames for independent samples is significant at 5 % */
    double gates[4];            /* by enum fg_gate_result */
};

struct findings simulate(const struct experiment *experiment);
