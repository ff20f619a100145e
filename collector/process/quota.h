/* The limits in a cgroup's files. Reads files; one thread at a time. */
#pragma once

#include "collector/counter.h"
#include "collector/process/cgroup.h"

#include <errno.h>

/* Of a process's group and its ancestors. */
struct fg_quota {
    double cpus;                  /* the tightest; INFINITY if none has one */
    struct fg_count throttled_us; /* added up over those that have */
    uint64_t groups;              /* a hash of those */
};

/* Returns 0 or a negative errno. */
int fg_quota_read(struct fg_cgroups *groups, const struct fg_scope *scope, struct fg_quota *quota);

/* A file of v2: "NUMBER" or "max", and for a quota the period. INFINITY for no limit. Returns 0 or a negative errno. */
int fg_cgroup_read_limit(const struct fg_scope *scope, const char *folder, const char *name, double *limit);

/* A group lacks a file where the controller is off. One that cannot be read may hold the tightest limit. */
static inline bool fg_cgroup_is_fault(int error)
{
    return error && error != -ENOENT;
}
