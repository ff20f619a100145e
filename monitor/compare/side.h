/* The runs of one build, each reduced to what a comparison needs. Main thread only. */
#pragma once

#include "monitor/compare/disturbance.h"
#include "monitor/compare/welch.h"
#include "monitor/statistics/figures.h"

/* What must be alike for runs to be compared: the facts, and then these. */
enum { FG_TRAIT_PROGRAM = FG_FACT_COUNT, FG_TRAIT_FORMAT, FG_TRAIT_LIMIT, FG_TRAIT_COUNT };

struct fg_trial {
    char *path;                   /* printable */
    char *traits[FG_TRAIT_COUNT]; /* nullptr if not known */
    char **notes;
    size_t note_count;
    uint64_t fingerprint; /* of its frames */
    struct fg_figures figures;
    double disturbances[FG_DISTURBANCE_COUNT];
};

/* Owns its trials. Zeroed storage is empty. */
struct fg_side {
    struct fg_trial *trials;
    size_t count;
};

/* Takes the run's notes and facts away from it. False if memory ran out. */
bool fg_side_add(struct fg_side *side, struct fg_run *run);

/*
 * Adds a log, or the logs in a folder. One that the side has already is left out, with a notice. One that `other` has
 * is a failure. False on failure, which it reports.
 */
bool fg_side_load(struct fg_side *side, const struct fg_side *other, const char *path,
                  const struct fg_run_options *options);

/* Of a statistic or its logarithm. The mean is NaN if any run lacks it. */
struct fg_moments fg_side_moments(const struct fg_side *side, enum fg_statistic_id id, bool of_logarithms);

/* The first run that lacks a statistic, or nullptr. */
const struct fg_trial *fg_side_lacking(const struct fg_side *side, enum fg_statistic_id id);

void fg_side_finish(struct fg_side *side);
