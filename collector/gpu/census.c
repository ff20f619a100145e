#include "collector/gpu/census.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#define LEAST_WAIT_NS (900 * FG_MS)
#define LONGEST_SAVING_NS (30 * FG_SECOND) /* of time without searches, which pays for a burst of them */
#define LEAST_UNASKED_WAIT_NS (3 * FG_SECOND)
#define LONGEST_UNASKED_WAIT_NS (30 * FG_SECOND)

enum { WAIT_PER_CPU_TIME = 250, UNASKED_WAIT_PER_CPU_TIME = 2000 };

struct fg_searched {
    pid_t pid;
    clockid_t clock; /* of its CPU time; 0 if there is none */
    int64_t cpu_ns;  /* just before it was searched; negative if it must be searched again whatever that is */
    int error;
};

/* In a pid namespace of its own, /proc has no kernel threads, and the first of those is pid 2. */
bool fg_sees_whole_machine(const struct fg_scope *scope)
{
    char name[16];

    fg_read_line(nullptr, scope, name, sizeof name, "/proc/2/comm");
    return fg_has_word("kthreadd", ' ', name);
}

static int by_pid(const void *left, const void *right)
{
    return ((const struct fg_searched *)left)->pid - ((const struct fg_searched *)right)->pid;
}

static int list_processes(struct fg_census *census, const struct fg_scope *scope)
{
    DIR *folder = fg_open_folder(scope, "/proc");
    size_t capacity = 0;
    int error = 0;

    if (!folder)
        return -errno;
    for (pid_t pid; !error && (pid = fg_next_numbered(folder, "")) >= 0;) {
        if (census->count == capacity) {
            capacity = 2 * capacity + 256;
            void *more = reallocarray(census->processes, capacity, sizeof *census->processes);
            census->processes = more ? more : census->processes;
            error = more ? 0 : -ENOMEM;
        }
        if (!error && pid && pid != scope->pid)
            census->processes[census->count++] = (struct fg_searched){pid, 0, -1, 0};
    }
    closedir(folder);
    if (scope->root && census->count) /* the kernel's own list is in order */
        qsort(census->processes, census->count, sizeof *census->processes, by_pid);
    return error;
}

/* A process that has not run has opened nothing. `old` is nullptr for one that is new. */
static void visit(struct fg_census *census, const struct fg_scope *scope, struct fg_searched *process,
                  const struct fg_searched *old)
{
    const size_t handle_count = census->handles.count;

    if (old)
        *process = *old;
    else if (scope->root || clock_getcpuclockid(process->pid, &process->clock))
        process->clock = 0;
    const int64_t cpu_ns = process->clock ? fg_clock_ns(process->clock) : -1;
    if (cpu_ns >= 0 && cpu_ns == process->cpu_ns)
        return;
    const int error = fg_handles_search(&census->handles, scope, process->pid);
    process->error = error == -ENOENT || error == -ESRCH ? 0 : error;
    process->cpu_ns = census->handles.count == handle_count && (!error || error == -EACCES) ? cpu_ns : -1;
}

static void search(struct fg_census *census, const struct fg_scope *scope)
{
    struct fg_searched *old = census->processes;
    const size_t old_count = census->count;
    size_t at = 0;

    fg_handles_finish(&census->handles);
    census->processes = nullptr;
    census->count = 0;
    census->error = list_processes(census, scope);
    census->is_all = !census->error && fg_sees_whole_machine(scope);
    for (size_t i = 0; i < census->count; i++) {
        struct fg_searched *process = &census->processes[i];
        while (at < old_count && old[at].pid < process->pid)
            at++;
        visit(census, scope, process, at < old_count && old[at].pid == process->pid ? &old[at] : nullptr);
        census->is_all &= !process->error;
    }
    free(old);
}

/* Whether a GPU may have been opened or closed since the last call. The kernel does not say by whom. */
static bool has_news(struct fg_census *census)
{
    char events[4096];
    bool any = false;

    if (!census->is_watching) {
        census->watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        census->is_watching = census->watch >= 0;
        any = true;
    }
    while (census->is_watching && read(census->watch, events, sizeof events) > 0)
        any = true;
    /* The folder may have gone, and its watch with it. */
    if (any || !census->has_folder)
        census->has_folder = inotify_add_watch(census->watch, "/dev/dri", IN_OPEN | IN_CLOSE) >= 0;
    return any || !census->has_folder;
}

/* The news comes before the descriptor is in place, and that may then be passed on, so it takes two searches. */
void fg_census_doubt(struct fg_census *census)
{
    census->searches_owed = 2;
}

/* Searches that nothing asked for find descriptors that were passed on later, and those of a container's own /dev. */
void fg_census_update(struct fg_census *census, const struct fg_scope *scope)
{
    const int64_t now = fg_now();

    if (scope->root) {
        search(census, scope);
        return;
    }
    if (has_news(census))
        fg_census_doubt(census);
    if (now < (census->searches_owed ? FG_MAX(census->searched_ns + LEAST_WAIT_NS, census->paid_ns) : census->due_ns))
        return;
    const int64_t began_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    search(census, scope);
    const int64_t cost_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns;
    if (census->searched_ns) /* the first has every process to search */
        census->paid_ns = FG_MAX(census->paid_ns, now - LONGEST_SAVING_NS) + cost_ns * WAIT_PER_CPU_TIME;
    census->searched_ns = now;
    census->searches_owed -= census->searches_owed > 0;
    census->due_ns = FG_MAX(census->paid_ns, now + FG_CLAMP(cost_ns * UNASKED_WAIT_PER_CPU_TIME, LEAST_UNASKED_WAIT_NS,
                                                            LONGEST_UNASKED_WAIT_NS));
}

void fg_census_mark_unseen(const struct fg_census *census, struct fg_gpu_users *users)
{
    users->is_partial |= census->error != 0;
    for (size_t i = 0; i < census->count; i++)
        if (census->processes[i].error)
            fg_gpu_users_add_unseen(users, census->processes[i].pid, i && census->processes[i - 1].error);
}

void fg_census_finish(struct fg_census *census)
{
    if (census->is_watching)
        close(census->watch);
    fg_handles_finish(&census->handles);
    free(census->processes);
    *census = (struct fg_census){};
}
