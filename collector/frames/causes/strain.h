/* What the kernel has counted for a thread or a process, as getrusage gives it. Plain data; any thread. */
#pragma once

#include <stdint.h>

enum fg_strain_part {
    FG_STRAIN_WALL_MS,
    FG_STRAIN_RUN_MS,
    FG_STRAIN_KERNEL_MS, /* a part of that, sampled at scheduler ticks */
    FG_STRAIN_MINOR_FAULTS,
    FG_STRAIN_MAJOR_FAULTS,
    FG_STRAIN_STORAGE_KIB, /* read from storage, or given to be written to it */
    FG_STRAIN_SLEEPS,      /* times that it gave up the CPU to wait for something */
    FG_STRAIN_PARTS
};

/* A reading, or the difference of two. */
struct fg_strain {
    double of[FG_STRAIN_PARTS];
};

/* Of the calling thread, in two system calls. */
struct fg_strain fg_strain_of_thread(int64_t now_ns);

/* Of this process, with the threads that have ended. */
struct fg_strain fg_strain_of_process(int64_t now_ns);

/* No part goes below 0. */
struct fg_strain fg_strain_less(const struct fg_strain *whole, const struct fg_strain *part, double times);

/* A sum in which the past fades, for telling what is usual: how much of it is left after `ms`. */
double fg_strain_fade(double ms);

/* Adds a difference to such a sum, which starts zeroed. */
void fg_strain_learn(struct fg_strain *usual, const struct fg_strain *more);

/* What `actual` has beyond the usual for `ms`. */
struct fg_strain fg_strain_beyond(const struct fg_strain *actual, const struct fg_strain *usual, double ms);
