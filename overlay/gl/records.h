/* Which contexts have drawn on a stream. Used by the thread that holds the stream's `drawing`, unless noted. */
#pragma once

#include "overlay/gl/context.h"

enum { FG_GL_RECORD_LIMIT = 8 };

/* Zeroed storage is empty. */
struct fg_gl_records {
    const void
        *_Atomic handles[FG_GL_RECORD_LIMIT]; /* nullptr once a context is gone; its share group may keep our objects */
    struct fg_gl_context contexts[FG_GL_RECORD_LIMIT];
};

static inline struct fg_gl_context *fg_gl_records_find(struct fg_gl_records *records, const void *handle)
{
    for (size_t i = 0; i < FG_GL_RECORD_LIMIT; i++)
        if (records->handles[i] == handle)
            return &records->contexts[i];
    return nullptr;
}

/*
 * Adds the current context, in place of one that is gone or has been idle for a second. nullptr if there is none.
 * If it cannot be drawn in, its stage is FG_GL_FAILED, it has no features, and `obstacle` says why.
 */
struct fg_gl_context *fg_gl_records_add(struct fg_gl_records *records, const struct fg_present *present,
                                        const void *handle, const char **obstacle);

/* Any thread; never waits. */
void fg_gl_records_forget(struct fg_gl_records *records, const void *handle);
