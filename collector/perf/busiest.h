/*
 * Figures for a process's busiest threads. They come from the cover's bundle on a thread while no thread that inherited
 * it runs, which takes no more registers, and otherwise from a bundle of that thread's alone.
 */
#pragma once

#include "collector/perf/counts.h"
#include "collector/perf/cover.h"

struct fg_perf_load {
    pid_t id; /* 0 for none */
    float cpu_pct;
};

struct fg_perf_watched {
    struct fg_perf_load load;
    struct fg_perf_bundle alone;
    unsigned spare_samples; /* since `alone` was last needed */
};

/* Zeroed storage is empty. One thread at a time. */
struct fg_perf_busiest {
    struct fg_perf_watched watched[FG_COUNTED_THREAD_LIMIT];
    struct fg_counted_thread threads[FG_COUNTED_THREAD_LIMIT];
    unsigned count;
    struct fg_value ipc; /* the first one's */
};

/* After a reading of the cover. `hints` are the busiest threads by another account, which knows the new ones too. */
void fg_perf_busiest_read(struct fg_perf_busiest *busiest, const struct fg_perf_cover *cover,
                          const struct fg_perf_program *program, const struct fg_scope *scope,
                          const struct fg_perf_load hints[FG_COUNTED_THREAD_LIMIT]);

/* Keeps the figures. */
void fg_perf_busiest_close(struct fg_perf_busiest *busiest, const struct fg_perf_program *program);
