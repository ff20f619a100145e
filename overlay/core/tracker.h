/* The collector's side of the streams: drains their rings into statistics and the log. Collector thread only. */
#pragma once

#include "collector/frames/split.h"
#include "collector/frames/waiting.h"
#include "collector/frames/work.h"
#include "overlay/core/stream.h"

struct fg_track {
    uint32_t stream;
    uint64_t frames;                   /* drained or lost so far */
    int64_t last_ns, returned_ns;      /* the latest present's call and return */
    struct fg_description description; /* may be of an earlier or a later stream */
    struct fg_split split;
    uint32_t builds, submits;   /* of the present that is to come */
    int64_t held_ns, period_ns; /* the same; no period if it is held to no limit */
    struct fg_work work;
    struct fg_named_list *gpu_events;        /* nullptr unless some were asked for; kept up to date with `values` */
    struct fg_value values[FG_METRIC_COUNT]; /* only the frame statistics are set */
    struct fg_frame_stats stats;
};

/* Zeroed storage has seen no frame. */
struct fg_tracker {
    struct fg_track *tracks[FG_STREAM_LIMIT]; /* by place; nullptr before a place's first frame */
    size_t main;                              /* the place that the feed's statistics follow */
    struct fg_waiting waiting;
    const char *gl_untimed; /* why no GL stream's GPU can be timed, or nullptr; the owner's to set */
};

/*
 * Takes the stamps of all streams in the order of their times. Rows that await the GPU stay in `waiting`.
 * `sink` may be nullptr. False if memory ran out.
 */
bool fg_tracker_drain(struct fg_tracker *tracker, struct fg_streams *streams, const struct fg_frame_sink *sink);

/*
 * Brings each track's values up to date and chooses the main stream: of those that still present, the one with the
 * largest window, then the one with the most frames.
 */
void fg_tracker_report(struct fg_tracker *tracker, const struct fg_streams *streams,
                       const struct fg_thread_load *threads, int64_t now_ns);

/* Forgets the recent frames of every stream, which the averages, the lows and the histogram are of. */
void fg_tracker_reset_statistics(struct fg_tracker *tracker);

/* Only chooses the main stream. */
void fg_tracker_choose(struct fg_tracker *tracker, const struct fg_streams *streams, int64_t now_ns);

/* Zeroed if the track's stream has not been described. */
const struct fg_graphics *fg_track_graphics(const struct fg_track *track);

void fg_tracker_finish(struct fg_tracker *tracker);
