/* One frame, as the log and the statistics take it. Plain data. Times are in ns, and negative if not known. */
#pragma once

#include "collector/frames/bound.h"
#include "collector/frames/hitch.h"
#include "collector/metrics.h"

#include <stdint.h>

struct fg_frame {
    uint64_t number; /* within its stream */
    uint32_t stream;
    enum fg_bound bound; /* the stream's latest */
    int64_t time_ns;     /* since the process's first present */
    int64_t frame_ns;    /* since the stream's previous present was called */
    int64_t cpu_ns;      /* since it returned, less limiter_ns */
    int64_t present_ns;
    int64_t limiter_ns; /* the part of frame_ns for which our limiter waited; negative with no limit */
    int64_t gpu_ns, gpu_span_ns;
    double work[FG_WORK_COUNT]; /* by metric, from FG_FIRST_WORK_METRIC; negative if not known */
    struct fg_blame blame;
    const char *marker;   /* the names of its markers, or nullptr; lent with the frame */
    int64_t gpu_least_ns; /* that the GPU surely held it up; meaningful only with one of its times */
    int64_t period_ns;    /* of the limit that it was held to, or 0 */
};

/* fg_hitch_usual_ms for a frame that was held to a limit, which may be lower than its neighbours'. 0 is none. */
static inline float fg_limited_usual_ms(float frame_ms, const float earlier_ms[FG_HITCH_NEIGHBOURS], float period_ms)
{
    const float usual_ms = frame_ms < FG_HITCH_FACTOR * period_ms ? -1 : fg_hitch_usual_ms(frame_ms, earlier_ms);

    return usual_ms >= 0 && usual_ms < period_ms ? period_ms : usual_ms;
}

/* Where finished frames go, in the order of their times. */
struct fg_frame_sink {
    void (*add)(void *context, const struct fg_frame *frame);
    void (*lose)(void *context, uint64_t frames); /* counts those that came faster than they could be collected */
    void *context;
};
