/* Acts on the process that was chosen, and never on a later one with its id. One thread at a time. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/process/table.h"

/* Zeroed storage holds nothing. */
struct fg_grip {
    struct fg_process of; /* without its strings */
    int fd;               /* its process's folder in /proc, which is a pidfd */
    bool is_held;
};

/*
 * Each returns 0 or a negative errno. -ESRCH means that it has ended, and -EROFS that the scope has no live processes.
 */

/* Takes hold of a process or a thread of a list, and lets go of what it held. */
int fg_grip_take(struct fg_grip *grip, const struct fg_scope *scope, const struct fg_process *chosen);

/* Whether it still lives. */
int fg_grip_check(const struct fg_grip *grip);

/* To the whole process. */
int fg_grip_signal(const struct fg_grip *grip, int number);

struct fg_pinning {
    unsigned changed, refused; /* threads */
    struct fg_cpu_set granted; /* what the kernel made of the set */
};

/* Of the thread, or of every thread of the process. */
int fg_grip_set_affinity(const struct fg_grip *grip, const struct fg_cpu_set *set, struct fg_pinning *result);

void fg_grip_release(struct fg_grip *grip);
