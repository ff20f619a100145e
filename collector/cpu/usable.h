/* Which CPUs there are, and which a process may use. These read files, so they run on a worker. */
#pragma once

#include "collector/process/cgroup.h"
#include "collector/snapshot.h"

/* Zeroed storage has not been read. A set with an error is empty. */
struct fg_usable {
    struct fg_cpu_set online;
    struct fg_cpu_set allowed; /* online, in the cpuset, and in the affinity of one of the process's threads */
    int online_error, allowed_error;
    struct fg_cpu_sets sets;

    struct fg_file online_file, file;
    struct fg_cgroups groups;
    int64_t survey_due_ns;
};

/* `listed` are the CPUs of /proc/stat, which are the online ones if /sys does not tell; it may be nullptr. */
void fg_usable_read(struct fg_usable *usable, const struct fg_scope *scope, const struct fg_cpu_set *listed);

void fg_usable_finish(struct fg_usable *usable);

/* From a file that is a list of CPUs. Returns 0, or a negative errno and leaves the set empty. */
int fg_cpus_read(const struct fg_scope *scope, const char *path, struct fg_cpu_set *set);

/* Of one of the process's threads; 0 is its main one. `file` is a buffer. Returns 0 or a negative errno. */
int fg_affinity_read(const struct fg_scope *scope, struct fg_file *file, pid_t thread, struct fg_cpu_set *set);
