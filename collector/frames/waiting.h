/*
 * Frames on their way to a sink, held in order until their GPU times have come. One thread at a time; zeroed storage is
 * empty. Every function accepts a NULL sink, and then does nothing.
 */
#pragma once

#include "collector/frames/frame.h"

struct fg_waiting_row;

struct fg_waiting {
    struct fg_waiting_row *rows;
    size_t first, end, capacity;
};

/* By `due_ns` the row goes on, and so do all before it. Unless it `awaits` a GPU time, it waits only for those. */
void fg_waiting_add(struct fg_waiting *waiting, const struct fg_frame_sink *sink, const struct fg_frame *frame,
                    int64_t due_ns, bool awaits);

/* Fills in a row, if it is still there. The stream's earlier rows stop waiting, since times come in order. */
void fg_waiting_fill(struct fg_waiting *waiting, const struct fg_frame_sink *sink, uint32_t stream, uint32_t frame,
                     int64_t gpu_ns, int64_t gpu_span_ns);

/* Passes on the rows that need not wait past `now_ns`; all of them for FG_NEVER. */
void fg_waiting_release(struct fg_waiting *waiting, const struct fg_frame_sink *sink, int64_t now_ns);

void fg_waiting_finish(struct fg_waiting *waiting);
