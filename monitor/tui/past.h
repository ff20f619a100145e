/* The history of every value that has been known, a sample for each refresh. Main thread only; zeroed is empty. */
#pragma once

#include "monitor/view.h"

#include <time.h>

enum { FG_PAST_LENGTH = 1800 };

/* One value's samples. nullptr is one that was never known. */
struct fg_series;

/* Those of the system, a GPU or a game. */
struct fg_track {
    struct fg_series *values[FG_METRIC_COUNT];
    struct fg_series *named[FG_NAMED_KINDS][FG_NAMED_LIMIT];
    struct fg_track *next;
    unsigned seen; /* the latest sample that had it */
    char key[64];
};

struct fg_past {
    int64_t interval_ns;
    unsigned count; /* samples ever added */
    struct fg_track system;
    struct fg_track *others;
    struct fg_series **cpu_loads; /* by CPU id */
    unsigned cpu_span;
    time_t times[FG_PAST_LENGTH];
};

void fg_past_add(struct fg_past *past, const struct fg_view *view);
void fg_past_finish(struct fg_past *past);

/* The greatest age that is kept. The newest sample's is 0. */
unsigned fg_past_oldest(const struct fg_past *past);

time_t fg_past_time(const struct fg_past *past, unsigned age);

/* Never nullptr: what has no history has an empty one. */
const struct fg_track *fg_past_of_gpu(const struct fg_past *past, const struct fg_gpu *gpu);
const struct fg_track *fg_past_of_game(const struct fg_past *past, const struct fg_seen_game *game);

const struct fg_series *fg_past_of_cpu(const struct fg_past *past, unsigned id);
const struct fg_series *fg_track_named(const struct fg_track *track, enum fg_named_kind kind, const char *name);

/* The `count` samples up to that age, oldest first. NaN where there is none. */
void fg_past_read(const struct fg_past *past, const struct fg_series *series, unsigned age, float *out, unsigned count);

/* Puts a sample's values into the view, and takes out the figures that have no history. */
void fg_past_rewind(const struct fg_past *past, struct fg_view *view, unsigned age);
