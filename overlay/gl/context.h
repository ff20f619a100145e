/* Our objects in one of the game's contexts, for one stream. Used under the stream's `busy`, with the context current.
 */
#pragma once

#include "overlay/core/link.h"
#include "overlay/gl/shader.h"
#include "overlay/gl/state.h"

enum fg_gl_stage { FG_GL_DETECTED, FG_GL_COMPILED, FG_GL_LINKED, FG_GL_READY, FG_GL_FAILED };

/* Zeroed storage is unused. */
struct fg_gl_context {
    const void *handle; /* NULL once the context is gone; its objects may live on in its share group */
    int64_t used_ns;
    enum fg_gl_stage stage;
    struct fg_gl_features features;
    struct fg_gl_shader shader;
    GLuint texture, vertex_array;

    uint32_t uploaded_serial, placed_serial; /* the pictures that the texture and the uniforms are for */
    struct fg_gl_target placed_target;
    int64_t surface_opened_ns; /* the surface that encodes_srgb and FG_GL_MULTISAMPLED describe */
    bool encodes_srgb;

    unsigned mark; /* tells our program from any other of the same name */
    GLuint corners, framebuffer;
    struct fg_gl_corners placed_corners; /* what the buffer holds */
    int texture_width, texture_height;
};

/* Takes the next step from FG_GL_DETECTED towards FG_GL_READY. On failure it returns false and says why in `error`. */
bool fg_gl_context_advance(struct fg_gl_context *context, char *error, size_t error_size);

/* If `old`'s shared objects exist in the current context, deletes them and zeroes `old`. */
void fg_gl_context_reap(struct fg_gl_context *old);

/* Fills the texture, which is bound. `pixels` are width * height. */
void fg_gl_context_upload(struct fg_gl_context *context, struct fg_gl_changes *changes, int width, int height,
                          const struct fg_pixel *pixels);
