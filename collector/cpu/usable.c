#include "collector/cpu/usable.h"

#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <mntent.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* For trees with no list: a CPU is online unless its own file says 0. CPUs that cannot go offline have no file. */
static int online_by_folder(const struct fg_scope *scope, struct fg_cpu_set *online)
{
    struct fg_file file = {0};
    DIR *folder = fg_open_folder(scope, FG_CPU_FOLDER);
    if (!folder)
        return -errno;

    *online = (struct fg_cpu_set){0};
    for (int id; (id = fg_next_numbered(folder, "cpu")) >= 0;)
        if (id < FG_CPU_LIMIT && (fg_file_read(&file, scope, FG_CPU_FOLDER "/cpu%d/online", id) || *file.text != '0'))
            fg_cpu_set_add(online, (unsigned)id);
    closedir(folder);
    fg_file_finish(&file);
    return fg_cpu_set_span(online) ? 0 : -ENOENT;
}

int fg_cpus_online(const struct fg_scope *scope, struct fg_file *held, struct fg_cpu_set *online)
{
    int error = fg_file_reread(held, scope, FG_CPU_FOLDER "/online");
    if (error == -ENOENT)
        return online_by_folder(scope, online);
    return error ? error : fg_cpu_set_parse_list(online, held->text);
}

static int affinity(pid_t thread, struct fg_cpu_set *set)
{
    return sched_getaffinity(thread, sizeof set->words, (cpu_set_t *)set->words) ? -errno : 0;
}

/* Tries the names that cgroup v2, v1 and v1 mounted with noprefix give to a group's CPUs. */
static int group_cpus(const struct fg_scope *scope, const char *mount, const char *group, struct fg_cpu_set *set)
{
    static const char *const names[] = {"cpuset.cpus.effective", "cpuset.cpus", "cpus", "cpuset.effective_cpus",
                                        "effective_cpus"};
    struct fg_file file = {0};
    int error = -ENOENT;

    for (size_t i = 0; i < FG_COUNT(names) && error == -ENOENT; i++) {
        error = fg_file_read(&file, scope, "%s%s/%s", mount, group, names[i]);
        if (!error && *file.text == '\n') /* the group inherits its CPUs */
            error = -ENOENT;
    }
    if (!error)
        error = fg_cpu_set_parse_list(set, file.text);
    fg_file_finish(&file);
    return error;
}

static int search_mounts(const struct fg_scope *scope, char *mounts, const char *group, struct fg_cpu_set *set)
{
    char strings[PATH_MAX];
    struct mntent mount;
    int error = -ENOENT;

    FILE *stream = fmemopen(mounts, strlen(mounts), "r");
    if (!stream)
        return -errno;
    while (error == -ENOENT && getmntent_r(stream, &mount, strings, sizeof strings))
        if (!strcmp(mount.mnt_type, "cgroup2") || !strcmp(mount.mnt_type, "cpuset") || hasmntopt(&mount, "cpuset"))
            error = group_cpus(scope, mount.mnt_dir, group, set);
    fclose(stream);
    return error;
}

/* /proc/PID/cpuset names the nearest group that has the controller. -ENOENT means that nothing restricts. */
static int captured_cpuset(const struct fg_scope *scope, struct fg_cpu_set *set)
{
    struct fg_file group = {0};
    struct fg_file mounts = {0};
    char path[64];

    fg_process_path(scope, "cpuset", path, sizeof path);
    int error = fg_file_read(&group, scope, "%s", path);
    if (!error)
        error = fg_file_read(&mounts, scope, "/proc/mounts");
    if (!error) {
        *strchrnul(group.text, '\n') = 0;
        error = search_mounts(scope, mounts.text, group.text, set);
    }
    fg_file_finish(&group);
    fg_file_finish(&mounts);
    return error;
}

static int captured_affinity(const struct fg_scope *scope, struct fg_cpu_set *set)
{
    struct fg_file status = {0};
    char path[64];

    fg_process_path(scope, "status", path, sizeof path);
    int error = fg_file_read(&status, scope, "%s", path);
    if (!error) {
        const char *list = fg_find_line(status.text, "Cpus_allowed_list:");
        error = list ? fg_cpu_set_parse_list(set, list) : -ENOENT;
    }
    fg_file_finish(&status);
    return error;
}

static int captured_allowed(const struct fg_scope *scope, struct fg_cpu_set *allowed)
{
    static int (*const limits[])(const struct fg_scope *, struct fg_cpu_set *) = {captured_cpuset, captured_affinity};

    memset(allowed, 0xff, sizeof *allowed);
    for (size_t i = 0; i < FG_COUNT(limits); i++) {
        struct fg_cpu_set limit;
        int error = limits[i](scope, &limit);
        if (!error)
            fg_cpu_set_intersect(allowed, &limit);
        else if (error != -ENOENT)
            return error;
    }
    return 0;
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

int fg_cpus_allowed(const struct fg_scope *scope, const struct fg_cpu_set *online, struct fg_cpu_set *allowed)
{
    struct fg_cpu_set limit = *online;

    if (scope->root)
        return captured_allowed(scope, allowed);
    /* The kernel keeps every mask inside its cpuset. Thread 0 would be our worker, so the main thread is named. */
    int error = affinity(scope->pid ? scope->pid : getpid(), allowed);
    /* Drivers widen their helpers' masks to the whole machine, which says nothing of what the game may use. */
    if (scope->first_affinity)
        fg_cpu_set_intersect(&limit, scope->first_affinity);
    if (!error && !fg_cpu_set_contains(allowed, &limit))
        add_other_threads(scope, &limit, allowed);
    return error;
}
