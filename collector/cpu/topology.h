/* How the online CPUs are built. Reads several files per CPU, so it may block. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/root.h"

/* Each count is 0 where the files do not tell. */
struct fg_topology {
    unsigned cores, packages;
    unsigned numa_nodes; /* with those that have no CPU */
    unsigned kinds;      /* of core, such as performance and efficiency */
};

struct fg_topology fg_topology_read(const struct fg_scope *scope, const struct fg_cpu_set *online);
