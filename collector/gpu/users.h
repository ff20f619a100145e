/*
 * The processes that use each GPU. They are listed only while the wish has may_disturb and the sources GPU_LIST,
 * GPU_CLIENTS and GPU, and the scope has no process. Plain data, used by one thread at a time.
 */
#pragma once

#include "collector/metrics.h"
#include "collector/root.h"

#include <sys/types.h>

enum { FG_GPU_USER_LIMIT = 256, FG_GPU_UNSEEN_LIMIT = 256 };

struct fg_snapshot;

/* A figure that is not known is NaN. */
struct fg_gpu_user {
    pid_t pid;
    float load_pct; /* its share of the engine that it keeps busiest */
    float vram_mib; /* on a GPU that has no memory of its own, its buffers in RAM */
};

/* Zeroed storage knows nothing. Only what is in use of the lists is ever touched. */
struct fg_gpu_users {
    struct fg_value state; /* ok, or why there is no list; its number means nothing */
    bool is_partial;       /* any process that is not listed may be a user too */
    unsigned count, unseen_count;
    struct fg_gpu_user list[FG_GPU_USER_LIMIT];
    struct fg_pid_range {
        pid_t first, last;
    } unseen[FG_GPU_UNSEEN_LIMIT]; /* the processes that may not be looked at, in ascending order */
};

enum fg_gpu_usage {
    FG_GPU_USAGE_UNKNOWN, /* it may not be looked at, or some GPU's users are not known */
    FG_GPU_USAGE_NONE,    /* nobody uses a GPU that is suspended */
    FG_GPU_USAGE_SOME,
};

/*
 * Looks a process up on every GPU, quickly enough to be called for each process at each refresh. Of the figures that
 * are known, `user` gets the highest load and the sum of the memory. Both are NaN unless the result is SOME.
 */
enum fg_gpu_usage fg_gpu_user_find(const struct fg_snapshot *snapshot, pid_t pid, struct fg_gpu_user *user);

/* For the sources that fill a list. */

static inline bool fg_gpu_users_are_wanted(const struct fg_scope *scope, bool may_disturb)
{
    return may_disturb && !scope->pid && !scope->inside_game;
}

/* Empties it: with `missing` nullptr so that it says that nobody uses the GPU, and else so that it says why not. */
void fg_gpu_users_reset(struct fg_gpu_users *users, const struct fg_value *missing);

/* nullptr if it is not listed. */
const struct fg_gpu_user *fg_gpu_users_find(const struct fg_gpu_users *users, pid_t pid);

/* Its entry, which starts with no figures. nullptr if the list is full, which makes that partial. */
struct fg_gpu_user *fg_gpu_users_add(struct fg_gpu_users *users, pid_t pid);

/* Call it in ascending order. With `follows`, the process before this one was unseen too. */
void fg_gpu_users_add_unseen(struct fg_gpu_users *users, pid_t pid, bool follows);

/* Copies only what is in use. */
void fg_gpu_users_copy(struct fg_gpu_users *to, const struct fg_gpu_users *from);
