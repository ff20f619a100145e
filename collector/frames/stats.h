/* Frame statistics. Plain data, used by one thread at a time; zeroed storage has seen no frame. */
#pragma once

#include "collector/clock.h"
#include "collector/metrics.h"

/* The recent frames are those of the last 30 s, or this many if there were more. */
#define FG_RECENT_NS (30 * FG_SECOND)
enum { FG_RECENT_LIMIT = 16384 };

/* Bin N holds the frames from 2 to the power of (N - FG_HISTOGRAM_MS_BIN) / 8 ms on. Those at the ends hold the rest.
 */
static constexpr int FG_HISTOGRAM_BINS = 128;
static constexpr int FG_HISTOGRAM_BINS_PER_OCTAVE = 8;
static constexpr int FG_HISTOGRAM_MS_BIN = 48;

uint32_t fg_histogram_bin(float frame_ms);

struct fg_frame_stats {
    int64_t last_present_ns;
    int64_t period_ns; /* the frames since the last report: their time, and their number */
    uint32_t period_frames;
    double mean_ms; /* of the last period that had a frame */
    uint32_t oldest, count;
    double recent_sum_ms;
    uint32_t histogram[FG_HISTOGRAM_BINS]; /* of the recent frames */
    float recent_ms[FG_RECENT_LIMIT];
};

/* Forgets every frame. */
void fg_frame_stats_reset(struct fg_frame_stats *stats);

/* Adds a frame that took `frame_ns` and ended at `present_ns`. */
void fg_frame_stats_add(struct fg_frame_stats *stats, int64_t present_ns, int64_t frame_ns);

/* Sets the frame rates and frame times in `values`, and starts the next period. */
void fg_frame_stats_report(struct fg_frame_stats *stats, int64_t now_ns, struct fg_value values[FG_METRIC_COUNT]);

/* Whether most of the newest `frames` are about equally long, as under vsync or a limiter. */
bool fg_frame_stats_are_steady(const struct fg_frame_stats *stats, uint32_t frames);

/* How many frames each of `bars` must stand for, for them to cover `span_ns` or all recent frames. A power of two. */
uint32_t fg_frame_stats_frames_per_bar(const struct fg_frame_stats *stats, uint32_t bars, int64_t span_ns);

/* Writes the newest `limit` bars at most, oldest first, each the longest of its frames. Returns their number. */
uint32_t fg_frame_stats_newest(const struct fg_frame_stats *stats, uint32_t frames_per_bar, float *bar_ms,
                               uint32_t limit);
