#include "collector/event.h"

#include "collector/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

void fg_event_signal(struct fg_event *event)
{
    atomic_fetch_add(&event->count, 1);
    syscall(SYS_futex, &event->count, FUTEX_WAKE_PRIVATE, INT_MAX);
}

bool fg_event_wait(struct fg_event *event, uint32_t seen, int64_t deadline_ns)
{
    const struct timespec deadline = fg_timespec(deadline_ns);

    while (fg_event_count(event) == seen) {
        long result = syscall(SYS_futex, &event->count, FUTEX_WAIT_BITSET_PRIVATE, seen,
                              deadline_ns == FG_NEVER ? nullptr : &deadline, nullptr, FUTEX_BITSET_MATCH_ANY);
        if (result < 0 && errno != EINTR && errno != EAGAIN)
            return false;
    }
    return true;
}

bool fg_event_reach(struct fg_event *event, uint32_t count, int64_t deadline_ns)
{
    for (;;) {
        uint32_t seen = fg_event_count(event);
        if ((int32_t)(seen - count) >= 0)
            return true;
        if (!fg_event_wait(event, seen, deadline_ns))
            return false;
    }
}
