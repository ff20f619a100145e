/*
 * Every statistic of a run or of a section of it (figures.def), defined once. They need nothing kept beyond frame_ms.
 * Plain data; any thread.
 */
#pragma once

#include "monitor/logs/run.h"

enum fg_statistic_id {
#define STATISTIC(id, ...) FG_STAT_##id,
#include "monitor/statistics/figures.def"
#undef STATISTIC
    FG_STAT_COUNT
};

enum fg_better { FG_BETTER_LOWER = -1, FG_BETTER_NEITHER, FG_BETTER_HIGHER };

/* Arrays, so that the table needs no relocation when the command starts. */
struct fg_statistic {
    char name[24]; /* in JSON and on the command line */
    char unit[8], label[20], help[112];
    int decimals;
    enum fg_better better;
};

extern const struct fg_statistic fg_statistics[FG_STAT_COUNT];

/* The statistic of that name, or -1. */
int fg_statistic_find(const char *name);

struct fg_cause_figures {
    size_t hitches;
    double lost_ms; /* NaN where FG_STAT_HITCH_LOST_MS is */
};

struct fg_figures {
    double values[FG_STAT_COUNT];       /* NaN if missing, and else finite */
    const char *missing[FG_STAT_COUNT]; /* why, as a constant; nullptr for those that have a value */
    struct fg_cause_figures causes[FG_CAUSE_COUNT];
    bool from_summary; /* a thinned log's lows and p99 are the game's own, which are within 0.05 % */
    bool is_estimate;  /* the average is of one frame in each interval */
};

/* `section` is `&run->whole` or one of `run->sections`. Takes linear time, and no copy of the frames. */
struct fg_figures fg_figures_of(const struct fg_run *run, const struct fg_run_section *section);

/* The share of the time that a reading must cover for its mean to stand for all of it. */
static constexpr double FG_LEAST_COVERED_PCT = 80;

/* A sampled metric over a section. All NaN but the last if it has no reading there. */
struct fg_sensor_figures {
    double mean; /* weighted by time, over the time that has a reading */
    double least, peak;
    double covered_pct; /* that time, of the section's */
};

/* `series` is a place among the run's, or -1 as fg_run_find_series gives it. */
struct fg_sensor_figures fg_sensor_figures_of(const struct fg_run_section *section, int series);
