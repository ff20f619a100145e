/* Turns what bundles gained into figures, scaled for the time in which a group had no registers. Plain data. */
#pragma once

#include "collector/perf/bundle.h"

#define FG_REASON_NO_TURN "it got no register; another program may hold them"

struct fg_perf_sum {
    double top, bottom; /* scaled up to `known_ns` */
    double enabled_ns;  /* of the threads or CPUs */
    double due_ns;      /* the part of that on cores that have the event */
    double known_ns;    /* the part of that in which the group ran at all */
    double running_ns;  /* the part of that in which it counted */
};

/* Zeroed storage is empty. */
struct fg_perf_tally {
    double enabled_ns;
    struct fg_perf_sum sums[FG_PERF_FIGURE_LIMIT];
};

void fg_perf_tally_add(struct fg_perf_tally *tally, const struct fg_perf_program *program,
                       const struct fg_perf_bundle *bundle);

/* A default figure in its metric's unit, or a named event's count. The clock is over all of the time on a CPU. */
struct fg_value fg_perf_tally_value(const struct fg_perf_tally *tally, const struct fg_perf_program *program,
                                    unsigned figure);

double fg_perf_tally_counted_pct(const struct fg_perf_tally *tally, unsigned figure);

/* The least of that among the figures from `first` up to `end` that have a value; negative if none has. */
double fg_perf_tally_least_pct(const struct fg_perf_tally *tally, const struct fg_perf_program *program, unsigned first,
                               unsigned end);

/* Keeps each group's `waited_us`. */
void fg_perf_note_waits(struct fg_perf_program *program, const struct fg_perf_bundle *bundle);
