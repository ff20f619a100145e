/* Finds the processes that have started, mostly without listing /proc, which is dear. One thread at a time. */
#pragma once

#include "collector/gauge.h"
#include "collector/process/ids.h"

/* Zeroed storage has seen nothing. */
struct fg_births {
    struct fg_gauge loadavg;
    pid_t last_ids[2]; /* the latest that the kernel had given out, one and two looks ago; 0 if not known */
    int64_t looked_ns, listing_due_ns;
};

/* Whether the scope's /proc has the ids that our system calls take: it is no capture, and of our pid namespace. */
bool fg_proc_is_live(const struct fg_scope *scope);

/* The CPU time of a process, in ns; -1 if there is none of that id. */
int64_t fg_process_cpu_ns(pid_t id);

/*
 * Replaces `found` with ordered ids, among which are those of all processes that have started since the previous call.
 * `known` is how many there are. Returns 0 or a negative errno.
 */
int fg_births_find(struct fg_births *births, const struct fg_scope *scope, bool is_live, size_t known,
                   struct fg_ids *found);

void fg_births_finish(struct fg_births *births);
