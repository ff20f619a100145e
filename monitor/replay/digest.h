/* The statistics of the frames in view. Those of many are worked out on a thread, so that keys never wait for them. */
#pragma once

#include "collector/frames/stats.h"
#include "monitor/replay/timeline.h"
#include "monitor/statistics/figures.h"

#include <pthread.h>

struct fg_digest {
    struct fg_stretch frames, hitches;
    struct fg_figures figures; /* of frame times and hitches; those of sensors and the bound are missing */
    uint32_t histogram[FG_HISTOGRAM_BINS];
};

/* The main thread owns it. */
struct fg_digester {
    const struct fg_timeline *line;
    struct fg_digest done;
    struct fg_digest coming; /* the thread's while it is busy */
    bool has_done, is_busy;
    int done_fd; /* readable once the thread has ended */
    pthread_t thread;
};

/* Borrows the timeline. False if descriptors have run out. */
bool fg_digester_init(struct fg_digester *digester, const struct fg_timeline *line);
void fg_digester_finish(struct fg_digester *digester);

/* That of the view, or nullptr if it is still to come. Ask again after fg_digester_collect. */
const struct fg_digest *fg_digester_get(struct fg_digester *digester);

/* Once `done_fd` is readable. */
void fg_digester_collect(struct fg_digester *digester);
