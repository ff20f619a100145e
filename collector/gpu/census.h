/*
 * The DRM descriptors of all processes but the scope's. While no GPU is opened or closed it costs next to nothing, and
 * a search passes over the processes that have not run since the one before. May block; one thread at a time.
 */
#pragma once

#include "collector/gpu/handles.h"
#include "collector/gpu/users.h"

/* Zeroed storage has not been taken. */
struct fg_census {
    struct fg_handles handles; /* by ascending pid */
    int error;                 /* if the processes cannot be listed */
    bool is_all;               /* it has every process of the machine, and none refused */

    struct fg_searched *processes;
    size_t count;
    int watch; /* of /dev/dri; meaningful only with is_watching */
    bool is_watching, has_folder;
    unsigned searches_owed;
    int64_t searched_ns, paid_ns, due_ns;
};

/* Whether /proc has the machine's own pids, and hides none. */
bool fg_sees_whole_machine(const struct fg_scope *scope);

void fg_census_update(struct fg_census *census, const struct fg_scope *scope);

/* Asks for a search, since a descriptor is gone and another process may have inherited it. */
void fg_census_doubt(struct fg_census *census);

/* Adds the processes that could not be searched. */
void fg_census_mark_unseen(const struct fg_census *census, struct fg_gpu_users *users);

void fg_census_finish(struct fg_census *census);
