/*
 * What a stream's frames gave the GPU, period by period: the work metrics, and the driver's counters that were asked
 * for by name. Plain data, used by one thread at a time; zeroed storage has counted nothing.
 */
#pragma once

#include "collector/frames/graphics.h"
#include "collector/named.h"

/* What can be counted. The first are in the order of their metrics; a named counter is FG_WORK_EVENT and its index. */
enum fg_work_id {
    FG_WORK_VERTICES,
    FG_WORK_PRIMITIVES,
    FG_WORK_FRAGMENTS,
    FG_WORK_COMPUTE,
    FG_WORK_OVERDRAW,
    FG_WORK_SUBMITS,
    FG_WORK_BUILDS,
    FG_WORK_EVENT,
    FG_WORK_ID_LIMIT = FG_WORK_EVENT + FG_NAMED_LIMIT,

    FG_WORK_STATISTICS = FG_WORK_SUBMITS /* this many come from the GPU, some frames later */
};

static_assert((int)FG_WORK_EVENT == (int)FG_WORK_COUNT, "one for each work metric");

/* A mean is kept for this many frames without a count, in which every group of counters has had its turn. */
enum { FG_WORK_KEPT_FRAMES = 3 * FG_NAMED_LIMIT };

struct fg_tally {
    /* Since the last mean. */
    double sum;
    uint32_t counted, frames;
    const char *reason; /* why one was not counted, or nullptr */

    bool has_mean;
    double mean, counted_pct;
};

struct fg_work {
    uint32_t frames; /* since the last report */
    struct fg_tally tallies[FG_WORK_ID_LIMIT];
};

/* What a report needs besides. */
struct fg_work_context {
    enum fg_api family;
    bool counters_on;      /* the setting gpu_counters */
    const char *uncounted; /* why nothing can be counted in the OpenGL context, or nullptr */
    uint32_t build_count;
};

/* One frame's count. */
void fg_work_add(struct fg_work *work, unsigned id, double count);

/* `reason` is kept, so it is a constant. */
void fg_work_miss(struct fg_work *work, unsigned id, const char *reason);

/*
 * After fg_frame_stats_report: sets the work metrics, build_count and the values of `events`, which may be nullptr, and
 * starts the next period.
 */
void fg_work_report(struct fg_work *work, const struct fg_work_context *context,
                    struct fg_value values[FG_METRIC_COUNT], struct fg_named_list *events);
