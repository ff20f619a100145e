/* The counters that a driver offers through GL_AMD_performance_monitor. With such a context current. */
#pragma once

#include "collector/named.h"
#include "overlay/core/link.h"

#include <epoxy/gl.h>

/* In gpu_events, this asks for a list of them. */
#define FG_GL_LIST_WORD "list"

/* A notice, with a name and a reason. */
#define FG_GL_NOT_COUNTED "gpu_events: %s is not counted: %s"

struct fg_gl_event {
    GLuint group, counter;
    GLenum type;
    unsigned capacity;    /* how many of its group can be counted at once */
    const char *obstacle; /* why it cannot be counted, or nullptr */
};

/* Finds each of `names`, which is a counter's or GROUP/COUNTER. With `link`, tells the user of those that are not. */
void fg_gl_catalogue_find(const struct fg_named_list *names, struct fg_gl_event *events, struct fg_link *link);
