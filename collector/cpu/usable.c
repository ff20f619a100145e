#include "collector/cpu/usable.h"

#include "collector/gauge.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

/* For trees with no list: a CPU is online unless its own file says 0. CPUs that cannot go offline have no file. */
static int online_by_folder(const struct fg_scope *scope, struct fg_cpu_set *online)
{
    DIR *folder = fg_open_folder(scope, FG_CPU_FOLDER);
    bool sound = true;

    if (!folder)
        return -errno;
    *online = (struct fg_cpu_set){};
    for (int id; (id = fg_next_numbered(folder, "cpu")) >= 0;) {
        int64_t state = 1;
        const int error = fg_read_number(nullptr, scope, &state, FG_CPU_FOLDER "/cpu%d/online", id);
        sound &= (!error || error == -ENOENT) && (state == 0 || state == 1) && id < FG_CPU_LIMIT;
        if (sound && state)
            fg_cpu_set_add(online, (unsigned)id);
    }
    closedir(folder);
    if (!sound)
        return -EBADMSG;
    return fg_cpu_set_span(online) ? 0 : -ENOENT;
}

int fg_cpus_read(const struct fg_scope *scope, const char *path, struct fg_cpu_set *set)
{
    struct fg_file file = {};
    int error = fg_file_read(&file, scope, "%s", path);

    if (!error)
        error = fg_cpu_set_parse_list(set, file.text);
    if (error)
        *set = (struct fg_cpu_set){};
    fg_file_finish(&file);
    return error;
}

static int read_online(struct fg_usable *usable, const struct fg_scope *scope)
{
    const int error = fg_file_reread(&usable->online_file, scope, FG_CPU_FOLDER "/online");

    if (error == -ENOENT)
        return online_by_folder(scope, &usable->online);
    return error ? error : fg_cpu_set_parse_list(&usable->online, usable->online_file.text);
}

static int affinity(pid_t thread, struct fg_cpu_set *set)
{
    return sched_getaffinity(thread, sizeof set->words, (cpu_set_t *)set->words) ? -errno : 0;
}

int fg_affinity_read(const struct fg_scope *scope, struct fg_file *file, pid_t thread, struct fg_cpu_set *set)
{
    char path[64];

    /* Thread 0 would be our worker, so the main thread is named. */
    if (!scope->root && !thread)
        thread = scope->pid ? scope->pid : getpid();
    if (!scope->root)
        return affinity(thread, set);
    fg_process_path(scope, "", path, sizeof path);
    const int error = thread ? fg_file_read(file, scope, "%stask/%d/status", path, (int)thread)
                             : fg_file_read(file, scope, "%sstatus", path);
    const char *list = error ? nullptr : fg_find_line(file->text, "Cpus_allowed_list:");
    if (list)
        return fg_cpu_set_parse_list(set, list);
    return error ? error : -ENOENT;
}

/*
 * One group's CPUs. -ENOENT if it has no say. `is_final` if they are what is left after its ancestors' limits. In v1
 * the configured CPUs bind, and the effective ones should repeat them; where they do not, we go with hwloc.
 */
static int group_cpus(struct fg_file *file, const struct fg_scope *scope, const struct fg_cgroup *group,
                      struct fg_cpu_set *set, bool *is_final)
{
    /* A mount with noprefix has the short names. */
    static const char *const v1[] = {"cpuset.cpus", "cpus", "cpuset.effective_cpus", "effective_cpus", nullptr};
    static const char *const v2[] = {
        "cpuset.cpus.effective", "cpuset.effective_cpus", "effective_cpus", "cpuset.cpus", "cpus", nullptr};
    int error = -ENOENT;

    for (const char *const *name = group->has_v2_cpusets ? v2 : v1; *name && error == -ENOENT; name++) {
        error = fg_file_read(file, scope, "%s/%s", group->folder, *name);
        if (!error && *file->text == '\n') /* the group inherits its CPUs */
            error = -ENOENT;
        *is_final = !error && strstr(*name, "effective");
    }
    return error ? error : fg_cpu_set_parse_list(set, file->text);
}

/* -ENOENT means that nothing restricts. */
static int read_cpuset(struct fg_usable *usable, const struct fg_scope *scope, struct fg_cpu_set *cpuset)
{
    struct fg_cgroup group;
    struct fg_cpu_set limit;
    bool is_final = false;
    int result = fg_cgroup_find(&usable->groups, scope, "cpuset", &group);

    if (result)
        return result;
    result = -ENOENT;
    memset(cpuset, 0xff, sizeof *cpuset);
    do {
        const int error = group_cpus(&usable->file, scope, &group, &limit, &is_final);
        if (error && error != -ENOENT)
            return error;
        if (!error) {
            fg_cpu_set_intersect(cpuset, &limit);
            result = 0;
        }
    } while (!is_final && fg_cgroup_go_up(&group));
    return result;
}

/* Adds what the other threads may use of `limit`. */
static void add_other_threads(const struct fg_scope *scope, const struct fg_cpu_set *limit, struct fg_cpu_set *allowed)
{
    char path[64];

    fg_process_path(scope, "task", path, sizeof path);
    DIR *tasks = fg_open_folder(scope, path);
    if (!tasks)
        return;
    for (int thread; !fg_cpu_set_contains(allowed, limit) && (thread = fg_next_numbered(tasks, "")) >= 0;) {
        struct fg_cpu_set more;
        if (fg_thread_is_ours(thread) || affinity(thread, &more))
            continue;
        fg_cpu_set_intersect(&more, limit);
        fg_cpu_set_unite(allowed, &more);
    }
    closedir(tasks);
}

static int read_affinity(struct fg_usable *usable, const struct fg_scope *scope, struct fg_cpu_set *set)
{
    struct fg_cpu_set limit = usable->online;
    const int error = fg_affinity_read(scope, &usable->file, 0, set);

    /* Drivers widen their helpers' masks to the whole machine, which says nothing of what the game may use. */
    if (scope->first_affinity)
        fg_cpu_set_intersect(&limit, scope->first_affinity);
    if (!error && !scope->root && !fg_cpu_set_contains(set, &limit))
        add_other_threads(scope, &limit, set);
    return error;
}

/* A set that could not be read is left empty. Returns the error, unless it means that there is no such limit. */
static int narrow(struct fg_cpu_set *allowed, struct fg_cpu_set *limit, int error)
{
    if (error)
        *limit = (struct fg_cpu_set){};
    else
        fg_cpu_set_intersect(allowed, limit);
    return error == -ENOENT ? 0 : error;
}

void fg_usable_read(struct fg_usable *usable, const struct fg_scope *scope, const struct fg_cpu_set *listed)
{
    const struct fg_cpu_set old_online = usable->online;
    const struct fg_cpu_set old_affinity = usable->sets.affinity;
    struct fg_cpu_sets *sets = &usable->sets;

    usable->online_error = read_online(usable, scope);
    if (usable->online_error)
        usable->online = listed ? *listed : (struct fg_cpu_set){};
    if (listed)
        usable->online_error = 0;
    usable->allowed = usable->online;
    int error = narrow(&usable->allowed, &sets->affinity, read_affinity(usable, scope, &sets->affinity));

    /* The kernel keeps every live mask inside its cpuset, so a change there that matters shows in the affinity. */
    if (fg_survey_is_due(scope, &usable->survey_due_ns) ||
        memcmp(&old_online, &usable->online, sizeof old_online) != 0 ||
        memcmp(&old_affinity, &sets->affinity, sizeof old_affinity) != 0) {
        fg_cpus_read(scope, FG_CPU_FOLDER "/possible", &sets->possible);
        fg_cpus_read(scope, FG_CPU_FOLDER "/present", &sets->present);
        const int cpuset_error = read_cpuset(usable, scope, &sets->cpuset);
        if (cpuset_error)
            sets->cpuset = (struct fg_cpu_set){};
        if (scope->root) {
            const int refusal = narrow(&usable->allowed, &sets->cpuset, cpuset_error);
            error = error ? error : refusal;
        }
    }
    usable->allowed_error = usable->online_error ? usable->online_error : error;
    if (usable->allowed_error)
        usable->allowed = (struct fg_cpu_set){};
}

void fg_usable_finish(struct fg_usable *usable)
{
    fg_file_finish(&usable->online_file);
    fg_file_finish(&usable->file);
    fg_cgroups_finish(&usable->groups);
}
