/* Finds a process's cgroup for a controller, in v1 or v2, wherever mounted. Reads files; one thread at a time. */
#pragma once

#include "collector/root.h"

#include <limits.h>

/* The cgroup mounts, which are read again only now and then. Zeroed storage is valid. */
struct fg_cgroups {
    char *mounts; /* for each: type, options, root and folder, each terminated */
    size_t mounts_size;
    int64_t survey_due_ns;
    struct fg_file file;
};

struct fg_mount {
    const char *type, *options;
    const char *root; /* the group that is mounted */
    const char *folder;
};

struct fg_cgroup {
    bool is_v2;
    bool has_v2_cpusets;   /* as a v1 mount can too */
    size_t mount_length;   /* the part of `folder` that is the mount's */
    char folder[PATH_MAX]; /* under the root */
};

/* Returns 0 or a negative errno: -ENOENT if the controller is not mounted, or the group lies outside what is. */
int fg_cgroup_find(struct fg_cgroups *groups, const struct fg_scope *scope, const char *controller,
                   struct fg_cgroup *group);

/* Steps through the mounts that the latest fg_cgroup_find went by. `at` starts at 0. */
bool fg_cgroups_next_mount(const struct fg_cgroups *groups, size_t *at, struct fg_mount *mount);

/* To the parent. False at the top of the mount. */
bool fg_cgroup_go_up(struct fg_cgroup *group);

void fg_cgroups_finish(struct fg_cgroups *groups);
