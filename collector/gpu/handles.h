/* Finds the DRM descriptors that processes hold. Reading a link opens no device. May block; one thread at a time. */
#pragma once

#include "collector/gauge.h"

struct fg_handle {
    pid_t pid; /* 0 for our own process */
    int fd;
    bool is_render_node;
    int node; /* the N of renderDN or cardN */
    struct fg_gauge fdinfo;
};

/* Zeroed storage has not been searched. */
struct fg_handles {
    struct fg_handle *list;
    size_t count;
    int error;   /* for the scope's process */
    bool is_all; /* every process was searched, and none refused */
    int64_t due_ns;
};

/*
 * Searches the scope's process, if it has one, and with `everyone` all others, unless that was done a short while ago:
 * the longer a search takes, the longer the while.
 */
void fg_handles_update(struct fg_handles *handles, const struct fg_scope *scope, bool everyone);

/* Returns the length, or a negative errno. */
int fg_handle_read(struct fg_handle *handle, const struct fg_scope *scope, char *text, size_t size);

void fg_handles_finish(struct fg_handles *handles);
