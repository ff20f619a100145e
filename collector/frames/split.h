/*
 * Where a stream's frame time goes: the CPU, the present and the GPU, period by period, and what that says of its
 * bound. Plain data, used by one thread at a time; zeroed storage has seen no frame.
 */
#pragma once

#include "collector/frames/frame.h"
#include "collector/frames/graphics.h"
#include "collector/frames/stats.h"
#include "collector/process/threads.h"

struct fg_split {
    /* Since the last report. */
    int64_t cpu_ns, present_ns, limiter_ns, acquire_ns, gpu_ns, gpu_least_ns;
    uint32_t frames, gpu_frames;
    int64_t period_ns; /* of the limits that those frames were held to, added up */

    /* Means of the last period that had any, in ms. */
    double cpu_ms, present_ms, limiter_ms, period_ms, acquire_ms, gpu_ms, gpu_least_ms;
    int64_t gpu_reported_ns; /* 0 if never */
    double earlier_frame_ms[2];

    enum fg_bound bound;
    const char *bound_reason; /* if it is unknown; nullptr before the first report */
};

/* What a report needs besides. */
struct fg_split_context {
    int64_t now_ns;
    const struct fg_frame_stats *stats;
    const struct fg_graphics *graphics;
    const struct fg_thread_load *threads;
    pid_t presenter;     /* the thread that presented last */
    const char *untimed; /* why the GPU cannot be timed, or nullptr */
    double limit_fps;    /* 0 for none */
};

/* For a frame whose frame_ns is known. `acquire_ns` is the part of its cpu_ns spent waiting for an image. */
void fg_split_add(struct fg_split *split, const struct fg_frame *frame, int64_t acquire_ns);

/* `ns` is a frame's gpu_ms or gpu_span_ms; `least_ns` is how long the GPU surely held it up. */
void fg_split_add_gpu(struct fg_split *split, int64_t ns, int64_t least_ns);

/* After fg_frame_stats_report: sets the times and the limit in `values`, judges the bound and starts the next period.
 */
void fg_split_report(struct fg_split *split, const struct fg_split_context *context,
                     struct fg_value values[FG_METRIC_COUNT]);
