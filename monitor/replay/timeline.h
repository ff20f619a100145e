/* A log laid out in time: what is in view, and where the cursor is. Main thread only; times are the run's. */
#pragma once

#include "monitor/logs/run.h"
#include "monitor/replay/peaks.h"

/* Something that can be graphed: a value of each frame, or a series. */
struct fg_lane {
    const char *name;
    int metric;             /* enum fg_metric_id, or -1 */
    const float *of_frames; /* one of these two is nullptr */
    const struct fg_run_series *series;
    struct fg_peaks peaks;
};

/* Places in an array, from `first` up to, and without, `end`. */
struct fg_stretch {
    size_t first, end;
};

struct fg_timeline {
    const struct fg_run *run; /* borrowed, with FG_KEEP_ALL */
    struct fg_lane *lanes;    /* frame_ms is the first, if there are frames */
    size_t lane_count;
    struct fg_peaks hitch_peaks; /* of their lengths */
    double start_s, length_s;    /* of the whole, which is never empty */
    double least_span_s;

    double from_s, span_s; /* the view */
    double cursor_s;       /* in the view */
    size_t frame;          /* the cursor's, if there are frames */
};

/* Shows the whole, with the cursor at its start. False if out of memory; it must be finished all the same. */
bool fg_timeline_init(struct fg_timeline *line, const struct fg_run *run);
void fg_timeline_finish(struct fg_timeline *line);

/* In a sampled log a row stands for the time since the one before it. */
double fg_timeline_frame_start(const struct fg_timeline *line, size_t frame);

/* The frames that reach into that time. */
struct fg_stretch fg_timeline_frames(const struct fg_timeline *line, double from_s, double to_s);

/* The hitches among those frames. */
struct fg_stretch fg_timeline_hitches(const struct fg_timeline *line, struct fg_stretch frames);

/* The place of the first marker at or after that time. */
size_t fg_timeline_marker_from(const struct fg_timeline *line, double time_s);

struct fg_extremes fg_timeline_extremes(const struct fg_timeline *line, const struct fg_lane *lane, double from_s,
                                        double to_s);

/* At the cursor. NaN if it is missing. */
double fg_timeline_value(const struct fg_timeline *line, const struct fg_lane *lane);

/* The cursor's frame as a hitch, or nullptr. */
const struct fg_run_hitch *fg_timeline_hitch(const struct fg_timeline *line);

/* These move the cursor, and the view if it would leave that. */
void fg_timeline_go(struct fg_timeline *line, double time_s);
void fg_timeline_go_to_frame(struct fg_timeline *line, size_t frame);

/* To the slowest frame of that time, so that the cursor reads what the graph shows there. */
void fg_timeline_pick(struct fg_timeline *line, double from_s, double to_s);

/* To the next or the previous frame, or else sample. `way` is 1 or -1. */
void fg_timeline_step(struct fg_timeline *line, int way);

/* By one of the view's `cells`, and a frame at least. */
void fg_timeline_move(struct fg_timeline *line, int way, int cells);

/* False if there is none that way. */
bool fg_timeline_seek_hitch(struct fg_timeline *line, int way);

/* nullptr if there is none that way. */
const struct fg_run_marker *fg_timeline_seek_marker(struct fg_timeline *line, int way);

/* Shows that much time, as far as it can, with the cursor at a share of it from 0 to 1. */
void fg_timeline_show(struct fg_timeline *line, double span_s, double share);

/* Moves the view and the cursor by a share of the view. */
void fg_timeline_pan(struct fg_timeline *line, double share);
