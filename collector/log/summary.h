/*
 * The statistics of a whole log, in bounded memory. Counts, the duration and the average are exact, and the lows and
 * the percentile are within 0.05 %. One thread at a time.
 */
#pragma once

#include "collector/frames/frame.h"

#include <stddef.h>

/* Of the stream with the most frames. Zeroed if there are none. */
struct fg_summary {
    uint64_t frames, hitches; /* frames that have a length, which a stream's first has not */
    double duration_s, avg_fps, low_1pct_fps, low_0_1pct_fps, p99_frame_ms;
    uint32_t stream;
};

struct fg_stream_totals;

enum { FG_TOTALS_STREAMS = 16 };

/* Takes 4 KiB for each power of two that a stream's frame times fall in. Zeroed storage is empty. */
struct fg_totals {
    struct fg_stream_totals *streams[FG_TOTALS_STREAMS];
    bool has_gaps; /* memory ran out, so there is no summary */
};

void fg_totals_add(struct fg_totals *totals, const struct fg_frame *frame);
struct fg_summary fg_totals_summary(const struct fg_totals *totals);
void fg_totals_finish(struct fg_totals *totals);

enum { FG_SUMMARY_TEXT_SIZE = 256 };

/* A few short lines, with no newline at the end. The locale must be C. */
void fg_summary_describe(const struct fg_summary *summary, char out[FG_SUMMARY_TEXT_SIZE]);
