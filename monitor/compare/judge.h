/* Whether side B differs from side A, figure by figure, and which gates hold. Plain data; main thread only. */
#pragma once

#include "monitor/compare/gate.h"
#include "monitor/compare/side.h"

/* The chance that equal builds get any verdict but "cannot tell", in the whole of a comparison. */
constexpr double FG_FALSE_ALARM_RATE = 0.05;

enum fg_verdict { FG_CANNOT_TELL, FG_BETTER, FG_WORSE, FG_HIGHER, FG_LOWER, FG_MISSING };

/* Such as "cannot tell". */
const char *fg_verdict_words(enum fg_verdict verdict);

/* What is not known is NaN. */
struct fg_difference {
    enum fg_statistic_id id;
    enum fg_verdict verdict;
    bool is_main;     /* these share one half of the false alarms, and the others the other */
    bool is_relative; /* the next five are in percent of A's, and else in the statistic's unit */
    double change, low, high, detectable;
    double sought;        /* the change measured, or a small one if that is less */
    unsigned runs_needed; /* to show that, as fg_welch_runs_needed gives it; 0 if there is a verdict */
    double means[2];
    const struct fg_trial *lacking; /* a run that lacks the figure, or nullptr */
    struct fg_welch welch;          /* on logarithms if it is relative */
};

enum fg_gate_result {
    FG_GATE_PASSED,
    FG_GATE_UNSURE,   /* the interval reaches to both sides */
    FG_GATE_UNJUDGED, /* a figure is missing, or a side has one run */
    FG_GATE_FAILED,
};

struct fg_ruling {
    const struct fg_gate *gate;
    const struct fg_difference *difference;
    enum fg_gate_result result;
    unsigned runs_needed; /* if it is unsure */
};

/* Points into itself, and borrows the sides and the gates. */
struct fg_comparison {
    const struct fg_side *sides;                     /* two; the second is empty if there is nothing to compare with */
    struct fg_difference differences[FG_STAT_COUNT]; /* avg_fps first */
    unsigned count;
    struct fg_ruling rulings[FG_GATE_LIMIT];
    unsigned ruling_count;
};

/* Relative gates need both sides. Absolute ones are of the last. */
void fg_compare(struct fg_comparison *comparison, const struct fg_side sides[2], const struct fg_gates *gates);
