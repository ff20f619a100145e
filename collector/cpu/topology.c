#include "collector/cpu/topology.h"

#include "collector/gauge.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define NODE_FOLDER "/sys/devices/system/node"

enum { CACHE_INDEX_LIMIT = 8, FOLDER_SIZE = 128 };

static const struct fg_place nowhere = {FG_NOWHERE, FG_NOWHERE, FG_NOWHERE, FG_NOWHERE, FG_NOWHERE, 0};

struct survey {
    struct fg_topology *topology;
    const struct fg_scope *scope;
    const struct fg_cpu_set *online;
    struct fg_file file;
};

/* From the first of the files that is sound. Those whose names end in "list" are lists, and the others masks. */
static int read_set(struct survey *survey, const char *folder, const char *const *names, struct fg_cpu_set *set)
{
    for (; *names; names++) {
        if (fg_file_read(&survey->file, survey->scope, "%s/%s", folder, *names))
            continue;
        if (!(strstr(*names, "list") ? fg_cpu_set_parse_list : fg_cpu_set_parse_mask)(set, survey->file.text))
            return 0;
    }
    return -EBADMSG;
}

static int read_siblings(struct survey *survey, unsigned id, const char *const *names, struct fg_cpu_set *set)
{
    char folder[FOLDER_SIZE];

    fg_format(folder, sizeof folder, FG_CPU_FOLDER "/cpu%u/topology", id);
    return read_set(survey, folder, names, set);
}

static int read_core(struct survey *survey, unsigned id, struct fg_cpu_set *set)
{
    static const char *const names[] = {"thread_siblings_list", "thread_siblings", "core_cpus_list", "core_cpus",
                                        nullptr};
    return read_siblings(survey, id, names, set);
}

static int read_package(struct survey *survey, unsigned id, struct fg_cpu_set *set)
{
    static const char *const names[] = {"core_siblings_list", "core_siblings", "package_cpus_list", "package_cpus",
                                        nullptr};
    return read_siblings(survey, id, names, set);
}

/* -ENOENT if the CPU has none, as Intel's low-power cores do not. */
static int read_l3(struct survey *survey, unsigned id, struct fg_cpu_set *set)
{
    static const char *const names[] = {"shared_cpu_list", "shared_cpu_map", nullptr};
    char folder[FOLDER_SIZE];
    int result = -ENOENT;
    int64_t level;

    for (unsigned i = 0; i < CACHE_INDEX_LIMIT; i++) {
        fg_format(folder, sizeof folder, FG_CPU_FOLDER "/cpu%u/cache/index%u", id, (i + 3) % CACHE_INDEX_LIMIT);
        const int error = fg_read_number(nullptr, survey->scope, &level, "%s/level", folder);
        if (!error && level == 3)
            return read_set(survey, folder, names, set);
        if (error && error != -ENOENT)
            result = error;
    }
    return result;
}

static int16_t *field_of(struct survey *survey, unsigned id, size_t offset)
{
    return (int16_t *)((char *)&survey->topology->places[id] + offset);
}

/* Gives the online ones of `cpus` a label. False if one has a label already. */
static bool label(struct survey *survey, const struct fg_cpu_set *cpus, size_t offset, unsigned number)
{
    bool sound = true;

    FG_EACH_CPU (id, cpus) {
        if (!fg_cpu_set_has(survey->online, id))
            continue;
        sound &= *field_of(survey, id, offset) == FG_NOWHERE;
        *field_of(survey, id, offset) = (int16_t)number;
    }
    return sound;
}

static void forget(struct survey *survey, size_t offset)
{
    for (unsigned id = 0; id < survey->topology->span; id++)
        *field_of(survey, id, offset) = FG_NOWHERE;
}

/* Replaces labels that are each group's lowest CPU with numbers from 0. Returns how many there are. */
static unsigned number_groups(struct survey *survey, size_t offset)
{
    unsigned count = 0;

    FG_EACH_CPU (id, survey->online) {
        int16_t *field = field_of(survey, id, offset);
        if (*field == (int)id)
            *field = (int16_t)count++;
        else if (*field != FG_NOWHERE)
            *field = *field_of(survey, (unsigned)*field, offset);
    }
    return count;
}

/*
 * Groups go by the sets of siblings, since core and package ids are the platform's own and may repeat or be -1.
 * Returns their number, or 0 if sets overlap, or a CPU's cannot be read and no sibling names that CPU.
 */
static unsigned find_groups(struct survey *survey, int (*read)(struct survey *, unsigned, struct fg_cpu_set *),
                            size_t offset)
{
    struct fg_cpu_set siblings;
    struct fg_cpu_set unread = {};
    bool sound = true;

    FG_EACH_CPU (id, survey->online) {
        if (!sound || *field_of(survey, id, offset) != FG_NOWHERE)
            continue;
        const int error = read(survey, id, &siblings);
        if (!error && fg_cpu_set_has(&siblings, id)) {
            fg_cpu_set_intersect(&siblings, survey->online);
            sound = label(survey, &siblings, offset, fg_cpu_set_next(&siblings, 0));
        } else if (error != -ENOENT) {
            fg_cpu_set_add(&unread, id);
        }
    }
    FG_EACH_CPU (id, &unread)
        sound &= *field_of(survey, id, offset) != FG_NOWHERE;
    if (!sound)
        forget(survey, offset);
    return number_groups(survey, offset);
}

/* Faulty firmware puts a CPU in several nodes, and then no CPU's is known. */
static unsigned find_nodes(struct survey *survey)
{
    static const char *const names[] = {"cpulist", "cpumap", nullptr};
    DIR *nodes = fg_open_folder(survey->scope, NODE_FOLDER);
    char folder[FOLDER_SIZE];
    struct fg_cpu_set cpus;
    unsigned count = 0;
    bool sound = true;

    if (!nodes)
        return errno == ENOENT; /* a kernel without NUMA has one node */
    for (int node; (node = fg_next_numbered(nodes, "node")) >= 0; count++) {
        fg_format(folder, sizeof folder, NODE_FOLDER "/node%d", node);
        if (node <= INT16_MAX && !read_set(survey, folder, names, &cpus))
            sound &= label(survey, &cpus, offsetof(struct fg_place, node), (unsigned)node);
    }
    closedir(nodes);
    if (!sound)
        forget(survey, offsetof(struct fg_place, node));
    return count;
}

static int compare_groups(const struct fg_place *a, const struct fg_place *b)
{
    const int differences[] = {a->package - b->package, a->node - b->node, a->kind - b->kind, a->l3 - b->l3};

    for (size_t i = 0; i < FG_COUNT(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

bool fg_places_are_alike(const struct fg_place *a, const struct fg_place *b)
{
    return !compare_groups(a, b);
}

static int by_place(const void *left, const void *right, void *places)
{
    const uint16_t *a = left;
    const uint16_t *b = right;
    const struct fg_place *first = (const struct fg_place *)places + *a;
    const struct fg_place *second = (const struct fg_place *)places + *b;

    if (compare_groups(first, second))
        return compare_groups(first, second);
    return first->core != second->core ? first->core - second->core : *a - *b;
}

static void put_in_order(struct fg_topology *topology, const struct fg_cpu_set *online)
{
    uint16_t ids[FG_CPU_LIMIT];
    size_t count = 0;

    FG_EACH_CPU (id, online)
        ids[count++] = (uint16_t)id;
    qsort_r(ids, count, sizeof *ids, by_place, topology->places);
    for (size_t i = 0; i < count; i++)
        topology->places[i].cpu_at = ids[i];
}

void fg_topology_read(struct fg_topology *topology, const struct fg_scope *scope, const struct fg_cpu_set *online)
{
    struct survey survey = {topology, scope, online, {}};

    memset(topology, 0, offsetof(struct fg_topology, places));
    topology->cpus = fg_cpu_set_count(online);
    topology->span = fg_cpu_set_span(online);
    for (unsigned id = 0; id < topology->span; id++)
        topology->places[id] = nowhere;
    topology->cores = find_groups(&survey, read_core, offsetof(struct fg_place, core));
    topology->packages = find_groups(&survey, read_package, offsetof(struct fg_place, package));
    if (topology->cores) { /* without these files, the absence of the others proves nothing */
        topology->l3_groups = find_groups(&survey, read_l3, offsetof(struct fg_place, l3));
        topology->numa_nodes = find_nodes(&survey);
        fg_kinds_read(topology, scope, online);
    }
    put_in_order(topology, online);
    fg_file_finish(&survey.file);
}

void fg_topology_copy(struct fg_topology *to, const struct fg_topology *from)
{
    memcpy(to, from, offsetof(struct fg_topology, places) + from->span * sizeof *from->places);
}

struct fg_place fg_topology_place_of(const struct fg_topology *topology, unsigned cpu)
{
    return cpu < topology->span ? topology->places[cpu] : nowhere;
}

const char *fg_topology_kind_of(const struct fg_topology *topology, int cpu)
{
    const int kind = fg_topology_place_of(topology, (unsigned)cpu).kind;
    return kind == FG_NOWHERE ? "" : topology->kind_names[kind];
}
