/* Our objects in one of the game's contexts, for one stream. Used under its `drawing`, with the context current. */
#pragma once

#include "overlay/core/link.h"
#include "overlay/gl/shader.h"
#include "overlay/gl/state.h"
#include "overlay/gl/timer.h"

enum fg_gl_stage { FG_GL_DETECTED, FG_GL_COMPILED, FG_GL_LINKED, FG_GL_READY, FG_GL_FAILED };

/* Zeroed storage is unused. */
struct fg_gl_context {
    int64_t used_ns;
    enum fg_gl_stage stage;
    struct fg_gl_features features;
    struct fg_gl_shader shader;
    GLuint texture, vertex_array;
    bool has_drawn;      /* a driver may compile more at the first draw */
    bool texture_exists; /* it has been bound */
    bool robbed;         /* the game has deleted an object of ours, and may have its name now */

    uint32_t uploaded_serial; /* the picture that the texture holds */

    /* What the uniforms and the corners are for; zeroed before the first draw. */
    struct fg_rect placed_panel;
    struct fg_graph placed_graph;
    struct fg_gl_target placed_target;

    int64_t surface_opened_ns; /* the surface that encodes_srgb and FG_GL_MULTISAMPLED describe */
    bool encodes_srgb;

    unsigned mark;  /* tells our program from any other of the same name */
    GLuint corners; /* a buffer, only where there is no vertex array to hold a nameless one */
    GLuint framebuffer;
    int texture_width, texture_height;

    struct fg_gl_timer timer;
};

/* Takes the next step from FG_GL_DETECTED towards FG_GL_READY. On failure it returns false and says why in `error`. */
bool fg_gl_context_advance(struct fg_gl_context *context, char *error, size_t error_size);

/* Deleting names that it does not own is harmless to a game without us, so some do. If so, start a new record. */
static inline bool fg_gl_context_is_intact(struct fg_gl_context *context)
{
    context->robbed |=
        (context->texture_exists && !glIsTexture(context->texture)) ||
        (context->placed_panel.width && context->vertex_array && !glIsVertexArray(context->vertex_array));
    return !context->robbed;
}

/* Before an upload, with our texture's name bound: marks a new texture, and checks an old one for the mark. */
bool fg_gl_context_claim_texture(struct fg_gl_context *context);

/* If `old`'s shared objects exist in the current context, deletes them and zeroes `old`. */
void fg_gl_context_reap(struct fg_gl_context *old);

/* Gives attribute 0 of our vertex array, or our buffer, these corners. */
void fg_gl_context_set_corners(struct fg_gl_context *context, struct fg_gl_changes *changes,
                               const struct fg_gl_corners *corners);

/* Fills the texture, which is bound. `pixels` are width * height. */
void fg_gl_context_upload(struct fg_gl_context *context, struct fg_gl_changes *changes, int width, int height,
                          const struct fg_pixel *pixels);
