#include "collector/frames/causes/look.h"

#include "collector/clock.h"
#include "collector/process/threads.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

enum { OTHERS_LIMIT = 32, NO_SYSCALL = -1 };

static const struct fg_scope live;

static const long sleeps[] = {
    SYS_nanosleep,
    SYS_clock_nanosleep,
#ifdef SYS_clock_nanosleep_time64
    SYS_clock_nanosleep_time64,
#endif
};

/* With no descriptors to watch, these only sleep. Wine's Sleep is one. */
static const long selects[] = {
    SYS_pselect6,
#ifdef SYS__newselect
    SYS__newselect,
#elifdef SYS_select
    SYS_select,
#endif
#ifdef SYS_pselect6_time64
    SYS_pselect6_time64,
#endif
};

static const long polls[] = {
    SYS_ppoll,
#ifdef SYS_poll
    SYS_poll,
#endif
#ifdef SYS_ppoll_time64
    SYS_ppoll_time64,
#endif
};

/* Those that wait without interruption for something other than a file: a driver, the memory map, a child. */
static const long not_storage[] = {
    SYS_ioctl, SYS_munmap, SYS_mprotect, SYS_mremap,     SYS_madvise,         SYS_brk,
    SYS_clone, SYS_clone3, SYS_futex,    SYS_membarrier, SYS_perf_event_open, SYS_sched_setaffinity,
#ifdef SYS_mmap2
    SYS_mmap2,
#else
    SYS_mmap,
#endif
#ifdef SYS_vfork
    SYS_vfork,
#endif
};

static bool is_among(long number, const long *numbers, size_t count)
{
    while (count && numbers[count - 1] != number)
        count--;
    return count;
}

static bool is_sleep(long number, const char *arguments)
{
    char *second;
    const bool first_is_zero = !strtoull(arguments, &second, 16);

    if (is_among(number, polls, FG_COUNT(polls)))
        return !strtoull(second, nullptr, 16);
    return is_among(number, sleeps, FG_COUNT(sleeps)) ||
           (first_is_zero && is_among(number, selects, FG_COUNT(selects)));
}

/* The file has the call's number and arguments, -1 for a thread that is blocked outside any call, or "running". */
enum fg_doing fg_look_classify(char state, const char *syscall_text, int *ioctl_fd)
{
    char *end;
    const long number = strtol(syscall_text, &end, 10);

    *ioctl_fd = -1;
    if (state == 'R' || fg_starts_with(syscall_text, "running"))
        return FG_DOING_RUNNING;
    if ((state != 'S' && state != 'D') || end == syscall_text)
        return state == 'S' ? FG_DOING_WAIT : FG_DOING_UNSEEN;
    if (number == SYS_ioctl)
        *ioctl_fd = (int)strtoull(end, nullptr, 16);
    if (state == 'S')
        return is_sleep(number, end) ? FG_DOING_SLEEP : FG_DOING_WAIT;
    if (number == NO_SYSCALL)
        return FG_DOING_FAULT;
    return is_among(number, not_storage, FG_COUNT(not_storage)) ? FG_DOING_WAIT : FG_DOING_STORAGE;
}

static bool is_gpu(pid_t thread, int fd)
{
    char path[64];
    char target[64];

    fg_format(path, sizeof path, "/proc/self/task/%d/fd/%d", (int)thread, fd);
    return !fg_read_link(&live, path, target, sizeof target) &&
           (fg_starts_with(target, "/dev/dri/") || fg_starts_with(target, "/dev/nvidia"));
}

static bool read_stat(pid_t thread, struct fg_stat *stat)
{
    char text[FG_STAT_SIZE];

    return fg_read_bytes(nullptr, &live, text, sizeof text, "/proc/self/task/%d/stat", (int)thread) > 0 &&
           fg_stat_parse(text, stat);
}

static enum fg_doing doing_of(pid_t thread, char state)
{
    char text[256] = "";
    int fd;

    if (state != 'R')
        fg_read_bytes(nullptr, &live, text, sizeof text, "/proc/self/task/%d/syscall", (int)thread);
    const enum fg_doing doing = fg_look_classify(state, text, &fd);
    return fd >= 0 && is_gpu(thread, fd) ? FG_DOING_GPU : doing;
}

/* Only threads that have run lately can be what the presenter waits for. This also names those that will have ended. */
static void look_at_others(struct fg_looks *looks, struct fg_roster *roster, pid_t presenter)
{
    const bool usually_stores = roster->usual.of[FG_STRAIN_STORAGE_KIB] > roster->usual.of[FG_STRAIN_WALL_MS];
    enum fg_doing found = FG_DOING_UNSEEN;
    unsigned looked = 0;
    bool rasterises = false;
    struct fg_stat stat;

    fg_roster_read(roster);
    for (size_t i = 0; i < roster->count && looked < OTHERS_LIMIT; i++) {
        struct fg_roster_thread *thread = &roster->threads[i];
        if (thread->id == presenter || thread->is_ours || thread->is_gone ||
            thread->at[FG_ROSTER_NOW].run_ns == thread->at[FG_ROSTER_OLDER].run_ns || !read_stat(thread->id, &stat))
            continue;
        looked++;
        fg_format(thread->name, sizeof thread->name, "%s", stat.name);
        rasterises |= stat.state == 'R' && fg_starts_with(stat.name, FG_RASTERISER_PREFIX);
        const enum fg_doing doing = stat.state == 'D' ? doing_of(thread->id, stat.state) : FG_DOING_WAIT;
        /* A thread that streams all the time explains nothing. */
        if ((doing == FG_DOING_STORAGE || doing == FG_DOING_FAULT) &&
            !(usually_stores && thread->usual_run_ms > 0.01F)) {
            found = doing;
            memcpy(looks->sightings.other, thread->name, sizeof looks->sightings.other);
        }
    }
    looks->sightings.others[found]++;
    looks->sightings.rasterising += rasterises;
}

/* A name stands until the starving has lasted three times as long as what it was found from. */
static void name_rival(struct fg_looks *looks, pid_t presenter)
{
    const int64_t now = fg_now();

    if (*looks->sightings.rival && now - looks->rivals.noted_ns < 3 * (looks->named_ns - looks->rivals.noted_ns))
        return;
    looks->named_ns = now;
    fg_rivals_name(&looks->rivals, presenter, looks->starved_cpu, &looks->sightings);
}

/* Ready at two looks in a row, with little of the time between them. */
static void notice_starving(struct fg_looks *looks, pid_t presenter, unsigned cpu)
{
    const int64_t now = fg_now();
    const int64_t run_ns = fg_thread_cpu_ns(presenter);

    if (looks->ready_ns && run_ns - looks->ready_run_ns < (now - looks->ready_ns) / 2) {
        looks->starved_cpu = cpu;
        if (looks->rivals.count)
            name_rival(looks, presenter);
        else
            fg_rivals_note(&looks->rivals);
    }
    looks->ready_ns = now;
    looks->ready_run_ns = run_ns;
}

void fg_looks_take(struct fg_looks *looks, struct fg_roster *roster, pid_t presenter)
{
    struct fg_stat stat;

    if (!read_stat(presenter, &stat))
        return;
    const enum fg_doing doing = doing_of(presenter, stat.state);
    if (doing == FG_DOING_WAIT && !looks->sightings.presenter[doing])
        fg_roster_list(roster);
    looks->sightings.presenter[doing]++;
    if (doing == FG_DOING_WAIT)
        look_at_others(looks, roster, presenter);
    if (doing == FG_DOING_RUNNING)
        notice_starving(looks, presenter, (unsigned)stat.last_cpu);
    else
        looks->ready_ns = 0;
}

struct fg_sightings fg_looks_end(struct fg_looks *looks, pid_t presenter)
{
    if (looks->rivals.count && presenter && !*looks->sightings.rival)
        name_rival(looks, presenter);
    const struct fg_sightings sightings = looks->sightings;

    fg_rivals_finish(&looks->rivals);
    *looks = (struct fg_looks){.rivals = looks->rivals};
    return sightings;
}
