/*
 * Bundles that between them count a process or the machine once, within a budget of descriptors, and how much they
 * miss. One thread at a time, and not a game's.
 */
#pragma once

#include "collector/perf/bundle.h"

struct fg_perf_thread_time;

/* Zeroed storage is closed. */
struct fg_perf_cover {
    struct fg_perf_bundle *bundles;
    unsigned count;
    unsigned budget, held; /* descriptors */
    bool is_whole;         /* it left out no thread or CPU */

    int64_t cpu_ns, user_ns, ticks_ns;   /* the latest readings; for the machine, `cpu_ns` is its idle time */
    double unexplained_ns;               /* of a process's CPU time, and not yet called missed */
    struct fg_perf_thread_time *threads; /* as they were at the last opening, which they outlast */
    size_t thread_count;
    unsigned cpu_count;
    uint64_t cpu_ids; /* a digest of the online ones */
    struct fg_file stat;
};

/* What happened between two readings of the bundles. */
struct fg_perf_span {
    double missed_ns;  /* of threads or CPUs that no bundle counts */
    double cycling_ns; /* in which cycles were counted; negative if not known */
    bool is_coarse;    /* that is from the kernel's ticks */
    bool is_outdated;  /* opening again would cover more */
};

/* Those of a process and those of the machine. Failures are negative errnos; -ESRCH is for good. */
struct fg_perf_subject {
    int (*open)(struct fg_perf_cover *cover, const struct fg_perf_program *program, const struct fg_scope *scope);

    /* Call it after each reading of the bundles, with the time for which they were enabled. */
    int (*measure)(struct fg_perf_cover *cover, const struct fg_perf_program *program, const struct fg_scope *scope,
                   double enabled_ns, struct fg_perf_span *span);
};

extern const struct fg_perf_subject fg_perf_process, fg_perf_machine;

/* Makes room for that many bundles, and sets the budget to so many 16ths of the limit of open files, or `most`. */
int fg_perf_cover_reserve(struct fg_perf_cover *cover, size_t bundles, unsigned sixteenths, unsigned most);

/* Opens one more. */
int fg_perf_cover_add(struct fg_perf_cover *cover, const struct fg_perf_program *program, struct fg_perf_target target,
                      uint64_t pmus);

/* It may be opened again. */
void fg_perf_cover_close(struct fg_perf_cover *cover, const struct fg_perf_program *program);

void fg_perf_cover_finish(struct fg_perf_cover *cover, const struct fg_perf_program *program);
