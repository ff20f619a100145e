/* A program's groups, open on one thread or CPU. One thread at a time, and not a game's. Zeroed storage is closed. */
#pragma once

#include "collector/perf/program.h"

/* A counter's or a clock's latest reading, and what it gained since the one before. */
struct fg_perf_reading {
    uint64_t total, gain;
};

struct fg_perf_times {
    struct fg_perf_reading enabled_ns, running_ns;
};

struct fg_perf_bundle {
    struct fg_perf_target target;
    unsigned group_count, fd_count, held; /* the program's at the opening, and the descriptors that are open */
    int *fds;                             /* -1 for the groups that it lacks */
    struct fg_perf_reading *counts;       /* as `fds` */
    struct fg_perf_times *times;          /* by group */
    int64_t read_ns, period_ns;           /* when it was last read, and how long after the reading before */

    /* The time of the thread without those that it started. */
    bool has_own;
    int own_fd;
    struct fg_perf_reading own_ns;
};

/* Opens and starts the groups of the PMUs that have a bit in `pmus`. Returns 0, or a negative errno and is closed. */
int fg_perf_bundle_open(struct fg_perf_bundle *bundle, const struct fg_perf_program *program,
                        struct fg_perf_target target, uint64_t pmus);

/* Counts its thread's own time too, if it can. */
void fg_perf_bundle_time_thread(struct fg_perf_bundle *bundle, const struct fg_perf_program *program);

/* Returns 0, or a negative errno and has gained nothing: the next reading then has what this one missed. */
int fg_perf_bundle_read(struct fg_perf_bundle *bundle, const struct fg_perf_program *program);

/* For how long its threads ran between the last two readings; for a CPU, the time that passed. */
uint64_t fg_perf_bundle_enabled_ns(const struct fg_perf_bundle *bundle);

void fg_perf_bundle_close(struct fg_perf_bundle *bundle, const struct fg_perf_program *program);
