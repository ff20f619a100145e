/* The system calls behind the counters, which a test may replace. Any thread but a game's: an open may take 20 ms. */
#pragma once

#include "collector/root.h"

#include <time.h>

struct perf_event_attr;

/* Failures are negative errnos. */
struct fg_perf_kernel {
    int (*open)(const struct perf_event_attr *attr, pid_t thread, int cpu, int leader);
    int (*enable)(int leader);
    int (*read)(int leader, uint64_t *words, size_t count); /* returns how many words it read */
    void (*close)(int fd);
    int64_t (*clock_ns)(clockid_t clock); /* as fg_clock_ns */
};

/* Call it before any counter is open. It is borrowed, and serves captured trees too. */
void fg_perf_kernel_replace(const struct fg_perf_kernel *kernel);

/* nullptr for a captured tree, which makes no live query. */
const struct fg_perf_kernel *fg_perf_kernel_for(const struct fg_scope *scope);
