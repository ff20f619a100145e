#include "collector/cpu/topology.h"

#include "collector/cpu/usable.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Counts groups by the sibling masks, since core and package ids are the platform's own and may repeat or be -1. */
static unsigned count_groups(const struct fg_scope *scope, const struct fg_cpu_set *online, struct fg_file *file,
                             const char *mask_name)
{
    const unsigned span = fg_cpu_set_span(online);
    struct fg_cpu_set counted = {0};
    unsigned groups = 0;

    for (unsigned id = 0; id < span; id++) {
        struct fg_cpu_set siblings;
        if (!fg_cpu_set_has(online, id) || fg_cpu_set_has(&counted, id))
            continue;
        if (fg_file_read(file, scope, FG_CPU_FOLDER "/cpu%u/topology/%s", id, mask_name) ||
            fg_cpu_set_parse_mask(&siblings, file->text) || !fg_cpu_set_has(&siblings, id))
            return 0;
        fg_cpu_set_unite(&counted, &siblings);
        groups++;
    }
    return groups;
}

static unsigned count_nodes(const struct fg_scope *scope)
{
    unsigned nodes = 0;
    DIR *folder = fg_open_folder(scope, "/sys/devices/system/node");
    if (!folder)
        return errno == ENOENT; /* a kernel without NUMA has one node */
    while (fg_next_numbered(folder, "node") >= 0)
        nodes++;
    closedir(folder);
    return nodes;
}

/* Intel's hybrid CPUs have a PMU for each kind. */
static unsigned kinds_by_pmu(const struct fg_scope *scope, const struct fg_cpu_set *online, struct fg_file *file)
{
    unsigned kinds = 0;
    DIR *folder = fg_open_folder(scope, "/sys/devices");
    if (!folder)
        return 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct fg_cpu_set cpus;
        if (strncmp(entry->d_name, "cpu_", 4) != 0 ||
            fg_file_read(file, scope, "/sys/devices/%s/cpus", entry->d_name) ||
            fg_cpu_set_parse_list(&cpus, file->text))
            continue;
        fg_cpu_set_intersect(&cpus, online);
        kinds += fg_cpu_set_span(&cpus) != 0;
    }
    closedir(folder);
    return kinds;
}

static int ascending(const void *left, const void *right)
{
    const uint64_t *a = left;
    const uint64_t *b = right;
    return (*a > *b) - (*a < *b);
}

/* Counts the distinct values of a per-CPU file. Steps under 5 % do not count: firmware ranks equal cores apart. */
static unsigned kinds_by_file(const struct fg_scope *scope, const struct fg_cpu_set *online, struct fg_file *file,
                              const char *name)
{
    const unsigned span = fg_cpu_set_span(online);
    uint64_t values[FG_CPU_LIMIT];
    unsigned count = 0;

    for (unsigned id = 0; id < span; id++) {
        if (!fg_cpu_set_has(online, id))
            continue;
        if (fg_file_read(file, scope, FG_CPU_FOLDER "/cpu%u/%s", id, name))
            return 0;
        const char *text = file->text;
        if (!fg_scan_u64(&text, &values[count++]))
            return 0;
    }
    qsort(values, count, sizeof *values, ascending);
    unsigned kinds = count > 0;
    for (unsigned i = 1; i < count; i++)
        kinds += values[i] - values[i - 1] > values[i] / 20;
    return kinds;
}

static unsigned count_kinds(const struct fg_scope *scope, const struct fg_cpu_set *online, struct fg_file *file)
{
    unsigned kinds = kinds_by_pmu(scope, online, file);

    if (!kinds)
        kinds = kinds_by_file(scope, online, file, "cpufreq/base_frequency");
    if (!kinds)
        kinds = kinds_by_file(scope, online, file, "cpu_capacity");
    return kinds ? kinds : 1;
}

struct fg_topology fg_topology_read(const struct fg_scope *scope, const struct fg_cpu_set *online)
{
    struct fg_file file = {0};
    struct fg_topology topology = {
        .cores = count_groups(scope, online, &file, "thread_siblings"),
        .packages = count_groups(scope, online, &file, "core_siblings"),
    };

    if (topology.cores) { /* without these files, the absence of the others proves nothing */
        topology.numa_nodes = count_nodes(scope);
        topology.kinds = count_kinds(scope, online, &file);
    }
    fg_file_finish(&file);
    return topology;
}
