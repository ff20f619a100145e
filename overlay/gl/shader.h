/* The one program: the panel's texture with the frame-time graph over it. Runs on the presenting thread. */
#pragma once

#include "overlay/gl/features.h"
#include "overlay/hud/picture.h"

#include <epoxy/gl.h>

struct fg_gl_shader {
    GLuint program;
    bool plain; /* draws no graph: for the least hardware that ES 2 and GL 2.1 allow, which cannot */
    GLint words_at, look_at, panel_at; /* uniform locations */
};

/* Where a picture goes. */
struct fg_gl_target {
    int width, height; /* of the window, in pixels */
    bool upside_down;  /* the clip origin is at the top */
    bool encodes_srgb; /* the window encodes what is written, and that cannot be turned off */
    int texture_unit;
};

/* The three steps of building it. Each can take milliseconds, so they may be spread over frames. */
void fg_gl_shader_compile(struct fg_gl_shader *shader, struct fg_gl_features features);
void fg_gl_shader_link(const struct fg_gl_shader *shader);
bool fg_gl_shader_locate(struct fg_gl_shader *shader, char *error, size_t error_size);

/* With the program in use. `mark` is kept in the program for fg_gl_shader_has_mark. */
void fg_gl_shader_set_look(const struct fg_gl_shader *shader, const struct fg_graph *graph, struct fg_gl_target target,
                           unsigned mark);

/* Attribute 0 of a strip of two triangles. */
struct fg_gl_corners {
    GLfloat values[4][4];
};

struct fg_gl_corners fg_gl_shader_corners(const struct fg_picture *picture, struct fg_gl_target target);

/* Whether `program` names, in the current context, a program of ours that was given this mark. */
bool fg_gl_shader_has_mark(GLuint program, unsigned mark);
