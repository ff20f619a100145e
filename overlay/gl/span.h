/*
 * A span is what a context does from one of its swaps to the next, and belongs to the frame that ends it. These are
 * the ones whose counts are on their way, oldest first. Zeroed storage has none.
 */
#pragma once

#include "overlay/core/link.h"

enum { FG_GL_SPAN_LIMIT = 8 };

/* What will never be counted is told of once in this many frames, and so reaches every stream of a context. */
enum { FG_GL_REMINDER_FRAMES = 8 };

#define FG_REASON_UNSEEN_SWAP "the game also swaps where nothing can be counted"
#define FG_REASON_NO_RESULT "the driver gave no result"

struct fg_gl_spans {
    unsigned first, count;
    bool begun; /* the one after those is running */
    bool ended; /* or it has ended, and waits for its swap to succeed */
    struct fg_frame_id ids[FG_GL_SPAN_LIMIT];
};

/* The slot of the one that is running, or is the next to. */
static inline unsigned fg_gl_span_newest(const struct fg_gl_spans *spans)
{
    return (spans->first + spans->count) % FG_GL_SPAN_LIMIT;
}

/* Before a swap. Returns whether one was running. */
static inline bool fg_gl_span_end(struct fg_gl_spans *spans)
{
    spans->ended = spans->begun;
    spans->begun = false;
    return spans->ended;
}

/* After a swap that succeeded. */
static inline void fg_gl_span_keep(struct fg_gl_spans *spans, struct fg_frame_id id)
{
    if (spans->ended) {
        spans->ids[fg_gl_span_newest(spans)] = id;
        spans->count++;
    }
    spans->ended = false;
}

static inline void fg_gl_span_drop_first(struct fg_gl_spans *spans)
{
    spans->first = (spans->first + 1) % FG_GL_SPAN_LIMIT;
    spans->count--;
}
