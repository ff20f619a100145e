/*
 * The rings that our process's threads write their samples to. One thread owns them, and their descriptors.
 *
 * A thread that has events on every CPU hands them down to the threads that it starts, and all share a ring per CPU.
 * That costs two descriptors per CPU, so the threads that are left over get a ring of their own, for one descriptor.
 */
#pragma once

#include "collector/profile/events.h"

struct fg_tap {
    struct fg_perf_ring ring;
    int cpu;      /* or -1 for a thread's own */
    pid_t thread; /* whose own it is */
    int fd;       /* a CPU's: the ring's event. A thread's: its page faults */
    uint64_t *fault_ids;
    size_t fault_id_count;
};

/* Zeroed storage is valid. */
struct fg_taps {
    struct fg_tap *all; /* the CPUs' come first */
    size_t count, cpu_count;
    int *fds; /* of the events that are handed down */
    size_t fd_count;
    size_t heirs_left; /* threads that may still get those */
    size_t own_size;   /* of a thread's own ring */
    size_t own_bytes;  /* locked by those */
    bool in_kernel;
};

/* Plans for so many threads. Returns 0 or a negative errno. */
int fg_taps_init(struct fg_taps *taps, size_t threads);
void fg_taps_finish(struct fg_taps *taps);

/* Samples a thread and those that it starts from now on. False if that cannot be. */
bool fg_taps_add_family(struct fg_taps *taps, pid_t thread);

/* Samples one thread. Returns 0 or a negative errno. */
int fg_taps_add_own(struct fg_taps *taps, pid_t thread);
void fg_taps_remove_own(struct fg_taps *taps, pid_t thread);

bool fg_tap_is_of_faults(const struct fg_tap *tap, uint64_t event_id);
