#include "collector/process/births.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#define LISTING_PERIOD_NS (60 * FG_SECOND)
#define LONGEST_GAP_NS (5 * FG_SECOND / 2) /* in more time the ids could go all the way round */

enum { ID_LIMIT = 1 << 22, TRIES_PER_LISTED = 3 }; /* trying an id costs a third of listing one */

bool fg_proc_is_live(const struct fg_scope *scope)
{
    char self[16];
    return !scope->root && !fg_read_link(scope, "/proc/self", self, sizeof self) &&
           strtol(self, nullptr, 10) == getpid();
}

/* The kernel's ABI names the clock after the id. clock_getcpuclockid would add a system call to check it. */
int64_t fg_process_cpu_ns(pid_t id)
{
    enum { PROCESS_SCHEDULER_CLOCK = 2 };
    return fg_clock_ns((clockid_t)(~(unsigned)id << 3 | PROCESS_SCHEDULER_CLOCK));
}

/* 0 if not known. LXCFS mounts a file of its own there, whose last field means something else. */
static pid_t read_last_id(struct fg_births *births, const struct fg_scope *scope)
{
    char text[128];
    struct statfs mount;
    uint64_t id;

    fg_read_bytes(&births->loadavg, scope, text, sizeof text, "/proc/loadavg");
    const char *last = strrchr(text, ' ');
    if (!last || !fg_scan_u64(&last, &id) || id > ID_LIMIT || !births->loadavg.is_open ||
        fstatfs(births->loadavg.fd, &mount) || mount.f_type != PROC_SUPER_MAGIC)
        return 0;
    return (pid_t)id;
}

/* A thread's id names no process's clock, except the caller's own. */
static int try_ids(pid_t first, pid_t last, struct fg_ids *found)
{
    const pid_t own = gettid();

    found->count = 0;
    for (pid_t id = first; id <= last; id++)
        if (id != own && fg_process_cpu_ns(id) >= 0 && !fg_ids_add(found, id))
            return -ENOMEM;
    return 0;
}

/*
 * Ids are given out in order. Each is tried at two looks, since a process has its id a moment before it can be found.
 * A listing now and then finds those that were restored with an id of their choice.
 */
int fg_births_find(struct fg_births *births, const struct fg_scope *scope, bool is_live, size_t known,
                   struct fg_ids *found)
{
    const int64_t now = fg_now();
    const pid_t last = is_live ? read_last_id(births, scope) : 0;
    const pid_t previous = births->last_ids[0];
    const pid_t from = births->last_ids[1];
    const bool is_due = now >= births->listing_due_ns;
    const bool can_try = from && from <= previous && previous <= last && now - births->looked_ns < LONGEST_GAP_NS &&
                         (size_t)(last - from) < TRIES_PER_LISTED * known;
    const int error = can_try && !is_due ? try_ids(from + 1, last, found) : fg_ids_read(found, scope, "/proc");

    births->last_ids[0] = error ? 0 : last;
    births->last_ids[1] = error ? 0 : previous;
    births->looked_ns = now;
    births->listing_due_ns = is_due ? now + LISTING_PERIOD_NS : births->listing_due_ns;
    return error;
}

void fg_births_finish(struct fg_births *births)
{
    fg_gauge_close(&births->loadavg);
}
