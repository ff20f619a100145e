/* The difference of two means of runs, with its uncertainty. Plain data; main thread only. */
#pragma once

#include <stddef.h>

/* Zeroed storage has no values. */
struct fg_moments {
    size_t count;
    double mean, squares; /* the latter of the deviations */
};

void fg_moments_add(struct fg_moments *moments, double value);

/* NaN for fewer than two values. */
double fg_moments_variance(const struct fg_moments *moments);

/* The second side's mean less the first's. All else is NaN unless each side has two values. */
struct fg_welch {
    double difference, low, high;
    double p_value;
    double detectable; /* the least true difference that so many runs show four times in five */
    double variances[2], alpha;
};

/*
 * The interval misses the truth with the chance `alpha`. Values that happen to agree are still taken to have
 * `least_variance`, which is positive.
 */
struct fg_welch fg_welch(const struct fg_moments sides[2], double least_variance, double alpha);

enum { FG_RUNS_LIMIT = 1000 };

/* The runs on each side that make a difference detectable. FG_RUNS_LIMIT + 1 if more are needed; 0 if not known. */
unsigned fg_welch_runs_needed(const struct fg_welch *welch, double difference);
