/* Which CPUs are online, and which a process may use. These read files, so they run on a worker. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/root.h"

#define FG_CPU_FOLDER "/sys/devices/system/cpu"

/* `held` keeps the file open between calls. Returns 0 or a negative errno. */
int fg_cpus_online(const struct fg_scope *scope, struct fg_file *held, struct fg_cpu_set *online);

/*
 * The CPUs in the process's cpuset on which any of its threads may run. From a captured tree this may include offline
 * CPUs. Returns 0 or a negative errno.
 */
int fg_cpus_allowed(const struct fg_scope *scope, const struct fg_cpu_set *online, struct fg_cpu_set *allowed);
