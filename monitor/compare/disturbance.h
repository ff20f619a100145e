/* What a log shows to have slowed its run, besides the game. docs/compare.md has the thresholds. Any thread. */
#pragma once

#include "monitor/statistics/figures.h"

enum fg_disturbance {
    FG_DISTURBED_BY_LOAD,
    FG_DISTURBED_BY_STEAL,
    FG_DISTURBED_BY_QUOTA,
    FG_DISTURBED_BY_HEAT,
    FG_DISTURBED_BY_BRAKE,
    FG_DISTURBED_BY_POWER,
    FG_DISTURBED_BY_PREEMPTION,
    FG_DISTURBED_BY_LOSS,
    FG_DISTURBED_BY_BATTERY,
    FG_DISTURBANCE_COUNT
};

/* A measure goes between `before` and `after`. */
struct fg_disturbance_rule {
    char kind[16], before[40], after[32];
    int decimals;
    double threshold;
};

extern const struct fg_disturbance_rule fg_disturbance_rules[FG_DISTURBANCE_COUNT];

/* NaN for what the log does not tell. */
void fg_disturbances_of(const struct fg_run *run, const struct fg_figures *figures,
                        double measures[FG_DISTURBANCE_COUNT]);
