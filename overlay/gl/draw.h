/* The two ways to put a picture on the window. Both leave their changes in `changes`, for the caller to restore. */
#pragma once

#include "overlay/gl/context.h"

/* One frame's work. The context is ready, the state is prepared for drawing, and our texture is bound. */
struct fg_gl_job {
    struct fg_gl_context *context;
    const struct fg_picture *picture;
    const float *frame_ms; /* FG_GRAPH_FRAMES */
    struct fg_gl_target target;
    GLint program; /* the game's */
    GLfloat viewport[4];
};

/* Whether fg_gl_draw would upload or bind a buffer, as it does for a new picture. */
bool fg_gl_draw_touches_objects(const struct fg_gl_job *job);

/* The ordinary way: one blended draw. False if memory ran out. */
bool fg_gl_draw(const struct fg_gl_job *job, struct fg_gl_changes *changes);

/*
 * For frames on which fg_gl_may_draw is false: composes in memory and copies, which no query counts. A copy cannot
 * blend, so the panel is opaque. Returns false if the context or the window cannot take a copy.
 */
bool fg_gl_copy(const struct fg_gl_job *job, struct fg_gl_changes *changes);
