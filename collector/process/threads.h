/* How busy the threads of our own process are, ours aside. Reads /proc/self/task. One thread at a time. */
#pragma once

#include "collector/root.h"

#include <stdint.h>

/* Shares of the time between two samples; 1 is one CPU. */
struct fg_thread_load {
    bool known;
    bool has_rasteriser; /* a software renderer has threads here, which the first two figures leave out */
    pid_t busiest_id;
    double busiest;    /* running, or waiting for a CPU */
    double all;        /* running, those that have ended since included */
    double rasteriser; /* its busiest thread, running or waiting for a CPU */
};

struct fg_watched_thread;

/* Zeroed storage has taken no sample. */
struct fg_thread_watch {
    struct fg_watched_thread *threads;
    size_t count;
    int64_t sampled_ns, process_cpu_ns;
    struct fg_file file;
};

struct fg_thread_load fg_thread_watch_sample(struct fg_thread_watch *watch);
void fg_thread_watch_finish(struct fg_thread_watch *watch);
