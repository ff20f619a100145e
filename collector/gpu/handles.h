/* Finds the DRM descriptors that a process holds. Reading a link opens no device. May block; one thread at a time. */
#pragma once

#include "collector/gauge.h"

struct fg_handle {
    pid_t pid; /* 0 for our own process */
    int fd;
    bool is_render_node;
    int node; /* the N of renderDN or cardN */
    struct fg_gauge fdinfo;
};

/* Zeroed storage is empty. */
struct fg_handles {
    struct fg_handle *list;
    size_t count;
};

/* Adds those of a process. Returns 0 or a negative errno. */
int fg_handles_search(struct fg_handles *handles, const struct fg_scope *scope, pid_t pid);

/* Returns the length, or a negative errno. */
int fg_handle_read(struct fg_handle *handle, const struct fg_scope *scope, char *text, size_t size);

void fg_handles_finish(struct fg_handles *handles);
