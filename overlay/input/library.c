#include "overlay/input/library.h"

#include "collector/clock.h"
#include "collector/event.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define FORK_PATIENCE_NS (500 * FG_MS)

static _Atomic uint32_t begun;
static struct fg_event ended;
static pid_t own_process;

/* A child forked in the middle of a dlopen could not use the dynamic loader. */
static void await_searches(void)
{
    const int saved_errno = errno;

    if (getpid() == own_process)
        fg_event_reach(&ended, begun, fg_now() + FORK_PATIENCE_NS);
    errno = saved_errno;
}

static void watch_forks(void)
{
    own_process = getpid();
    pthread_atfork(await_searches, nullptr, nullptr);
}

bool fg_library_find(const char *soname, enum fg_library_wish wish, const char *names, void *addresses)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, watch_forks);
    begun++;
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | (wish == FG_IF_LOADED ? RTLD_NOLOAD : 0));
    void *found = library;
    for (char *out = addresses; found && *names; names += strlen(names) + 1, out += sizeof found) {
        found = dlsym(library, names);
        memcpy(out, &found, sizeof found);
    }
    fg_event_signal(&ended);
    return found;
}
