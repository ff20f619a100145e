/* How the online CPUs are built. Plain data; reading it opens several files for each CPU, and may block. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/root.h"

#define FG_CPU_FOLDER "/sys/devices/system/cpu"

enum { FG_KIND_LIMIT = 8, FG_KIND_NAME_SIZE = 8, FG_NOWHERE = -1 };

/* What a CPU shares with others; FG_NOWHERE where that is not known. */
struct fg_place {
    int16_t package, l3, core; /* numbered from 0 in the order of their lowest CPUs */
    int16_t node;              /* the kernel's */
    int16_t kind;              /* 0 is the fastest */
    uint16_t cpu_at; /* not of this CPU: the id that comes at this position when neighbours are kept together */
};

/* Each count is 0 where the files do not tell. */
struct fg_topology {
    unsigned cpus, span; /* how many are online, and the highest id plus one */
    unsigned cores, packages, l3_groups;
    unsigned numa_nodes; /* with those that have no CPU */
    unsigned kinds;      /* of core */

    /* "P" and "E", or "big" and "little"; empty if there is one kind. */
    char kind_names[FG_KIND_LIMIT][FG_KIND_NAME_SIZE];

    struct fg_place places[FG_CPU_LIMIT]; /* by CPU id */
};

void fg_topology_read(struct fg_topology *topology, const struct fg_scope *scope, const struct fg_cpu_set *online);

/* Touches only what is in use. */
void fg_topology_copy(struct fg_topology *to, const struct fg_topology *from);

/* Nowhere at all for an id past those that were online. */
struct fg_place fg_topology_place_of(const struct fg_topology *topology, unsigned cpu);

/* The name of a CPU's kind. Empty if there is only one kind, or the id is of no online CPU. */
const char *fg_topology_kind_of(const struct fg_topology *topology, int cpu);

/* Whether two CPUs have the same package, node, kind and L3. */
bool fg_places_are_alike(const struct fg_place *a, const struct fg_place *b);

/* For fg_topology_read: sets `kinds`, their names and each place's kind. */
void fg_kinds_read(struct fg_topology *topology, const struct fg_scope *scope, const struct fg_cpu_set *online);
