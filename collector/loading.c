#include "collector/loading.h"

#include "collector/clock.h"
#include "collector/event.h"

#include <errno.h>
#include <pthread.h>

#define FORK_PATIENCE_NS (500 * FG_MS)

static _Atomic unsigned loads, forks; /* under way */
static struct fg_event fewer;
static bool sees_forks;

static void await_none(const _Atomic unsigned *count, int64_t deadline_ns)
{
    for (uint32_t seen = fg_event_count(&fewer); *count && fg_event_wait(&fewer, seen, deadline_ns);)
        seen = fg_event_count(&fewer);
}

static void before_fork(void)
{
    const int saved_errno = errno;

    forks++;
    await_none(&loads, fg_now() + FORK_PATIENCE_NS);
    errno = saved_errno;
}

static void in_parent(void)
{
    forks--;
    fg_event_signal(&fewer);
}

static void in_child(void)
{
    loads = forks = 0;
}

/* At once, since a fork that is under way does not run a handler that comes later. */
__attribute__((constructor)) static void watch_forks(void)
{
    sees_forks = !pthread_atfork(before_fork, in_parent, in_child);
}

bool fg_loading_sees_forks(void)
{
    return sees_forks;
}

void fg_loading_begin(void)
{
    for (loads++; forks; loads++) {
        fg_loading_end();
        await_none(&forks, FG_NEVER);
    }
}

void fg_loading_end(void)
{
    loads--;
    fg_event_signal(&fewer);
}
