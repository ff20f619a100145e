/*
 * A made-up kernel behind the system-call layer, with its files in the scratch folder. It has one process, whose
 * threads run only when a test says so, and it rotates groups over registers as Linux does.
 */
#pragma once

#include "collector/perf/kernel.h"

enum { MOCK_PID = 1000, MOCK_THREAD_LIMIT = 600, MOCK_PMU_LIMIT = 3, MOCK_UNCORE_TYPE = 30 };

/* What a core does in 1 ns of a thread whose `effort` is 1. Any other event happens once in 1,000 ns. */
struct mock_pmu {
    const char *name, *cpus; /* `cpus` is nullptr for a plain "cpu" */
    uint32_t type;
    unsigned registers;
    uint32_t lacks; /* a bit for each generic event */
    double cycles, instructions;
};

struct mock {
    struct mock_pmu pmus[MOCK_PMU_LIMIT];
    unsigned taken;    /* registers of each PMU that something else has pinned */
    bool has_watchdog; /* which takes one more */
    int paranoia;
    int refusal;        /* an errno for every open, or 0 */
    int target_refusal; /* the same for those of the process's threads */
    bool is_old;        /* it lacks inherit_thread */
    bool is_apple;      /* it insists on exclude_guest */
    bool has_ended;
    unsigned torn_reads;   /* how many more give ECHILD */
    double kernel_share;   /* of the threads' time */
    double switching;      /* what the scheduler's clock has more than perf's, as a share of that */
    void (*on_open)(void); /* is called once, after the first open on a thread of the process */

    unsigned opens, held, most_held;
};

extern struct mock mock;

/* Starts afresh with that machine and the main thread, and replaces the real kernel. */
void mock_start(struct mock machine);

/* Returns its id. */
pid_t mock_thread_start(pid_t parent, double effort);
void mock_thread_end(pid_t thread);

/* Neither lets the wall clock move. A CPU runs no thread of the process. */
void mock_run(pid_t thread, unsigned pmu, int ms);
void mock_run_cpu(int cpu, unsigned pmu, int ms, double effort);

void mock_pass(int ms);
