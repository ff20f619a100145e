/* Takes samples on a thread of its own, so that keys never wait for one. The main thread owns it. */
#pragma once

#include "collector/event.h"
#include "monitor/view.h"

#include <pthread.h>

struct fg_sampling {
    struct fg_view *view; /* these two are the thread's while it is busy */
    struct fg_processes *processes;
    bool is_busy;
    int done_fd; /* readable once a sample has ended */

    struct fg_wish wish;
    int64_t patience_ns;
    struct fg_event asked;
    atomic_bool stopping;
    pthread_t thread;
};

/* nullptr if memory, descriptors or threads have run out. */
struct fg_sampling *fg_sampling_create(const struct fg_scope *scope);

/* A sample that is still blocked after a moment is left to the end of the process. */
void fg_sampling_destroy(struct fg_sampling *sampling);

/* While it is not busy. */
void fg_sampling_start(struct fg_sampling *sampling, const struct fg_wish *wish, int64_t patience_ns);

/* Once `done_fd` is readable. */
void fg_sampling_collect(struct fg_sampling *sampling);
