/*
 * A context's pipeline statistics, span by span. Results are fetched at later swaps and never waited for. Used by the
 * thread on which the context is current, unless noted; zeroed storage has not looked at its context.
 */
#pragma once

#include "collector/frames/work.h"
#include "overlay/gl/queries.h"
#include "overlay/gl/span.h"

/* The query targets, in the order of enum fg_work_id. Sets of them have a bit for each. */
enum { FG_GL_TARGET_COUNT = FG_WORK_COMPUTE + 1 };

struct fg_gl_statistics {
    unsigned offered;   /* by the driver; none until we have names */
    unsigned running;   /* have a query of ours */
    const char *absent; /* why nothing is counted, or nullptr */
    bool has_query_buffer;
    bool rehearsed; /* glEndQuery has been called */
    unsigned robberies;
    int64_t retry_ns; /* after a robbery; -1 until the next swap */
    uint32_t features;

    struct fg_gl_spans spans;
    struct {
        unsigned counted; /* ran from swap to swap */
        bool whole;       /* no other swap came between */
        double pixels;    /* the window's */
    } slots[FG_GL_SPAN_LIMIT];
    GLuint names[FG_GL_SPAN_LIMIT][FG_GL_TARGET_COUNT];
};

/* Before the HUD is drawn. Returns whether this frame's counts are to follow. */
bool fg_gl_statistics_end(struct fg_gl_statistics *statistics, bool whole, double pixels);

/* After the swap: passes on what is ready, and begins the next span unless there is an `obstacle`. */
void fg_gl_statistics_begin(struct fg_gl_statistics *statistics, struct fg_gl_features features,
                            const struct fg_counted *presented, int64_t now_ns, const char *obstacle);

/* Any thread. False if no context's statistics can be in the way of this target or of these names. */
bool fg_gl_statistics_may_use(GLenum target, int count, const GLuint *names);

/* As struct fg_guard has them. */
void fg_gl_statistics_give_up(struct fg_gl_statistics *statistics, GLenum target, int count, const GLuint *names);
bool fg_gl_statistics_run(const struct fg_gl_statistics *statistics, GLenum target, GLuint name);
