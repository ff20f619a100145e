/*
 * Changing the game's GL state and putting it back. Only what differs is touched, and of indexed state only index 0.
 * Runs on the presenting thread.
 */
#pragma once

#include <epoxy/gl.h>
#include <stdint.h>

enum fg_gl_purpose {
    FG_GL_FOR_ANY = 1 << 0,    /* before any other call of ours */
    FG_GL_FOR_DRAW = 1 << 1,   /* to reach the window with a blended draw */
    FG_GL_FOR_UPLOAD = 1 << 2, /* to fill a texture from plain memory */
};

union fg_gl_value {
    GLint numbers[4];
    GLfloat reals[4];
};

enum { FG_GL_CHANGE_LIMIT = 80 };

/* The changes to undo. */
struct fg_gl_changes {
    uint32_t features;
    unsigned count;
    struct fg_gl_change {
        GLenum name;
        unsigned kind;
        union fg_gl_value old;
    } list[FG_GL_CHANGE_LIMIT];
};

static inline void fg_gl_changes_init(struct fg_gl_changes *changes, uint32_t features)
{
    changes->features = features;
    changes->count = 0;
}

/* Sets all state that matters to one purpose. Once for each purpose. */
void fg_gl_prepare(struct fg_gl_changes *changes, enum fg_gl_purpose purpose);

/* Changes the binding that glGetIntegerv knows as `name` from `old`, which the caller has read, to `wanted`. */
void fg_gl_rebind(struct fg_gl_changes *changes, GLenum name, GLint old, GLuint wanted);

void fg_gl_set_viewport(struct fg_gl_changes *changes, const GLfloat old[4], int width, int height);

/* Undoes changes, newest first, until `count` are left. */
void fg_gl_restore_since(struct fg_gl_changes *changes, unsigned count);

static inline void fg_gl_restore(struct fg_gl_changes *changes)
{
    fg_gl_restore_since(changes, 0);
}

static inline GLint fg_gl_integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/* fg_gl_rebind for a binding that has not been read. */
static inline void fg_gl_bind(struct fg_gl_changes *changes, GLenum name, GLuint wanted)
{
    fg_gl_rebind(changes, name, fg_gl_integer(name), wanted);
}
