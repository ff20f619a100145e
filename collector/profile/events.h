/* The kernel's events that a profile samples with, and their rings. Any thread; opening may block for some ms. */
#pragma once

#include "collector/profile/ring.h"

#include <sys/types.h>

enum fg_sampled {
    FG_SAMPLED_NOTHING, /* it only owns a ring */
    FG_SAMPLED_CLOCK,   /* it also tells of new threads, names and code */
    FG_SAMPLED_FAULTS,
};

struct fg_sampling {
    pid_t thread; /* 0 for the caller */
    int cpu;      /* -1 for all. On one CPU it also covers the threads that this one starts */
    bool in_kernel;
    size_t ring_size; /* of the ring that it will write to, which sets how much of the stack is copied */
};

/* Returns a descriptor or a negative errno. */
int fg_sampling_open(enum fg_sampled what, struct fg_sampling how);

/* Returns 0 if this process may sample itself, or a negative errno. */
int fg_sampling_probe(bool in_kernel);

/* Why sampling fails with this errno, and what would fix it. */
const char *fg_sampling_advice(int error);

/* The mapping keeps the event alive without its descriptor. Returns 0 or a negative errno. */
int fg_perf_ring_map(struct fg_perf_ring *ring, int fd, size_t size);
void fg_perf_ring_unmap(struct fg_perf_ring *ring);

/* The most that one record takes of a ring of this size. */
size_t fg_perf_largest_record(size_t ring_size);
