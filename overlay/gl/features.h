/*
 * What a context can do. Every GL call and every queried name that is not in both OpenGL 2.1 and OpenGL ES 2.0 is
 * guarded by one of these: libepoxy aborts on a missing function, and a bad name would show in the game's glGetError.
 */
#pragma once

#include <stdint.h>

enum fg_gl_feature {
    FG_GL_DESKTOP = 1 << 0,
    FG_GL_LEGACY = 1 << 1, /* the fixed-function state exists */
    FG_GL_3 = 1 << 2,      /* OpenGL 3.0 or OpenGL ES 3.0 */
    FG_GL_FRAMEBUFFERS = 1 << 3,
    FG_GL_FRAMEBUFFERS_EXT = 1 << 4, /* only under the EXT names */
    FG_GL_BLIT = 1 << 5,
    FG_GL_SAMPLERS = 1 << 6,
    FG_GL_INDEXED_BLEND = 1 << 7, /* the enable and the colour mask */
    FG_GL_INDEXED_BLEND_FUNCTION = 1 << 8,
    FG_GL_INDEXED_VIEWPORT = 1 << 9,
    FG_GL_CLIP_CONTROL = 1 << 10,
    FG_GL_CLIP_DISTANCES = 1 << 11,
    FG_GL_SRGB_SWITCH = 1 << 12,
    FG_GL_SAMPLE_MASK = 1 << 13,
    FG_GL_DEPTH_BOUNDS = 1 << 14,
    FG_GL_DEBUG_OUTPUT = 1 << 15,
    FG_GL_UNPACK_ROWS = 1 << 16,
    FG_GL_UNPACK_BUFFER = 1 << 17,
    FG_GL_FEEDBACK = 1 << 18,
    FG_GL_FEEDBACK_STATUS = 1 << 19, /* it can be asked whether transform feedback is active */
    FG_GL_ANY_SAMPLES = 1 << 20,
    FG_GL_ANY_SAMPLES_CONSERVATIVE = 1 << 21,
    FG_GL_PRIMITIVES_GENERATED = 1 << 22,
    FG_GL_PIPELINE_STATISTICS = 1 << 23,
    FG_GL_SUBROUTINES = 1 << 24,
    FG_GL_PIPELINES = 1 << 25,
    FG_GL_SPLIT_FRAMEBUFFERS = 1 << 26, /* reading and drawing have a binding each */
    FG_GL_DRAW_BUFFERS = 1 << 27,
    FG_GL_TESSELLATION = 1 << 28,
    FG_GL_COMPUTE = 1 << 29,
};

/* Of the surface; the caller adds them. */
#define FG_GL_MULTISAMPLED (1U << 30)
#define FG_GL_SINGLE_BUFFERED (1U << 31)

struct fg_gl_features {
    uint32_t bits;
    int version; /* 46 for 4.6 */
};

/* Of the current context, which fg_window_confirm_gl has accepted. */
struct fg_gl_features fg_gl_features_detect(void);
