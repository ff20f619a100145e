/* What the kernel lets us count, and why it refuses the rest. May block; any thread but a game's. */
#pragma once

#include "collector/perf/kernel.h"
#include "collector/perf/names.h"

/* Words of reasons, by which `doctor` knows them. */
#define FG_REASON_PARANOID "perf_event_paranoid is"
#define FG_REASON_SECCOMP "a seccomp filter refuses perf_event_open"
#define FG_REASON_NO_PERF "the kernel has no perf events"
#define FG_REASON_FEW_FILES "too few open files are allowed"

/* A thread on any CPU, or a CPU with any thread. */
struct fg_perf_target {
    pid_t thread; /* 0 for the caller; -1 for any */
    int cpu;      /* -1 for any */
    bool inherit; /* the threads that it starts from now on count too */
};

#define FG_PERF_SELF ((struct fg_perf_target){0, -1, false})

struct fg_perf_access {
    const struct fg_perf_kernel *kernel;
    bool of_kernel; /* kernel mode may be counted */
    bool inherits;  /* new threads can be counted without forked children, as from Linux 5.13 */
};

/* Tries threads, or whole CPUs if `cpu` is an online one and not -1. False, with `why`, if nothing may be counted. */
bool fg_perf_access_find(struct fg_perf_access *access, const struct fg_scope *scope, int cpu, struct fg_value *why);

/* Whether its modes may be counted. If not, says why. */
bool fg_perf_access_allows(const struct fg_perf_access *access, const struct fg_scope *scope,
                           const struct fg_perf_event *event, struct fg_value *why);

/* Returns a descriptor or a negative errno. With a `leader` of -1 it leads a group, which starts disabled. */
int fg_perf_open(const struct fg_perf_access *access, const struct fg_perf_event *event, struct fg_perf_target target,
                 int leader);

/* The same for a counter of time, which needs no register. */
int fg_perf_open_clock(const struct fg_perf_access *access, struct fg_perf_target target);

/* For the negative errno of an open, once access has been found. */
void fg_perf_explain(struct fg_value *why, int error);

/* The value of kernel.perf_event_paranoid; below all of them if it cannot be read. */
int fg_perf_paranoia(const struct fg_scope *scope);
