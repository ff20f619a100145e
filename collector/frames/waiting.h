/*
 * Frames on their way to a sink, held in order until their GPU times and counts have come. One thread at a time; zeroed
 * storage is empty. Every function accepts a nullptr sink, and then does nothing.
 */
#pragma once

#include "collector/frames/frame.h"

struct fg_waiting_row;

struct fg_waiting {
    struct fg_waiting_row *rows;
    size_t first, end, capacity;
};

/* In a frame's `work`: that count is to follow. */
#define FG_WORK_AWAITED (-2)

/* By `due_ns` the row goes on, and so do all before it. Until then it waits for a GPU time if it `awaits` one. */
void fg_waiting_add(struct fg_waiting *waiting, const struct fg_frame_sink *sink, const struct fg_frame *frame,
                    int64_t due_ns, bool awaits);

/* Fills in a row, if it is still there. The stream's earlier rows stop waiting, since times come in order. */
void fg_waiting_fill(struct fg_waiting *waiting, const struct fg_frame_sink *sink, uint32_t stream, uint32_t frame,
                     int64_t gpu_ns, int64_t gpu_span_ns, int64_t gpu_least_ns);

/* The same for one of a frame's `work`; `count` is negative if it will never be known. */
void fg_waiting_fill_work(struct fg_waiting *waiting, const struct fg_frame_sink *sink, uint32_t stream, uint32_t frame,
                          unsigned id, double count);

/* Passes on the rows that need not wait past `now_ns`; all of them for FG_NEVER. */
void fg_waiting_release(struct fg_waiting *waiting, const struct fg_frame_sink *sink, int64_t now_ns);

void fg_waiting_finish(struct fg_waiting *waiting);
