/*
 * Times a context's frames on the GPU, with a timestamp after one swap and another before the next. Results are
 * fetched at later swaps and never waited for. Used under the stream's `drawing`, with the context current.
 */
#pragma once

#include "overlay/core/link.h"
#include "overlay/gl/features.h"

#include <epoxy/gl.h>

enum { FG_GL_TIMER_SLOTS = FG_GPU_TIME_LIMIT };

struct fg_gl_timed_frame {
    struct fg_frame_id id;
    int64_t begun_ns, ended_ns; /* when the timestamps were asked for */
    unsigned slot;
    bool flushed; /* by us, about the time of its swap */
};

/* Zeroed storage has not looked at its context. */
struct fg_gl_timer {
    enum { FG_GL_TIMER_UNTRIED, FG_GL_TIMER_READY, FG_GL_TIMER_ABSENT } state;
    bool infers_start;     /* the driver works tile by tile, and so takes a frame's first timestamp near its end */
    bool has_query_buffer; /* results may go into a buffer of the game's */
    bool begun;            /* frames[count] has its first timestamp */
    unsigned count;        /* frames that have both */
    unsigned used_slots;   /* a bit for each */
    unsigned lagging;      /* frames in a row that ended long after their swaps */
    unsigned robberies;
    int64_t due_ns; /* before this, no frame is begun */

    /* One instant on both clocks; the GPU's has `bits`. */
    int bits;
    int64_t clock_ns;
    uint64_t clock_ticks;
    int64_t last_end_ns;

    GLuint canary; /* our lowest name; while it exists the others are taken to */
    GLuint names[FG_GL_TIMER_SLOTS][2];
    struct fg_gl_timed_frame frames[FG_GL_TIMER_SLOTS];
};

/* Before the swap. Sets the present's `timed` and `gpu_times`. Returns whether fg_gl_timer_begin_frame is to follow. */
bool fg_gl_timer_end_frame(struct fg_gl_timer *timer, struct fg_gl_features features, const struct fg_turn *turn,
                           struct fg_present *present);

/* After the swap of the frame `presented`. */
void fg_gl_timer_begin_frame(struct fg_gl_timer *timer, struct fg_frame_id presented, const struct fg_present *present,
                             int64_t returned_ns);
