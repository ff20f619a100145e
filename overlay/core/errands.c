#include "overlay/core/errands.h"

#include "collector/clock.h"
#include "collector/source.h"
#include "collector/thread.h"

#include <unistd.h>

#define PATIENCE_NS (500 * FG_MS)

static struct fg_link *shared;
static pid_t own_process;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fg_event started, asked, done;
static atomic_bool has_thread, stopping, running;
static void (*errand)(void *);
static void *errand_argument;
static _Atomic int64_t spent_ns; /* that no asker has been charged yet */

void fg_errands_init(struct fg_link *link)
{
    shared = link;
    own_process = getpid();
}

void fg_errands_finish(void)
{
    static atomic_bool gave_up;
    const uint32_t seen = fg_event_count(&done);

    stopping = true;
    fg_event_signal(&asked);
    if (running && !gave_up && getpid() == own_process)
        gave_up = !fg_event_wait(&done, seen, fg_now() + PATIENCE_NS);
}

static void *serve(void *unused)
{
    fg_thread_enter(FG_VENDOR_THREAD);
    for (uint32_t seen = 0; !stopping; seen++) {
        /* Handlers run newest first, so this comes before any that the library registered as it loaded or started. */
        if (seen <= 2)
            atexit(fg_errands_finish);
        fg_event_wait(&asked, seen, FG_NEVER);
        running = true;
        const int64_t before_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        if (!stopping)
            errand(errand_argument);
        spent_ns += fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
        running = false;
        fg_event_signal(&done);
    }
    return unused;
}

static void start(void)
{
    pthread_t thread;

    has_thread = !fg_thread_start(&thread, serve, nullptr);
    if (has_thread)
        pthread_detach(thread);
    fg_event_signal(&started);
}

bool fg_errands_run(void (*run)(void *), void *argument)
{
    if (shared->exiting)
        return false;
    pthread_mutex_lock(&lock);
    if (!fg_event_count(&started) && !stopping) {
        shared->call_with_descriptors(start);
        fg_event_reach(&started, 1, FG_NEVER);
    }
    const uint32_t seen = fg_event_count(&done);
    if (has_thread && !stopping) {
        errand = run;
        errand_argument = argument;
        fg_event_signal(&asked);
        while (!fg_event_wait(&done, seen, fg_now() + PATIENCE_NS) && (running || !stopping))
            continue;
    }
    fg_source_charge(atomic_exchange(&spent_ns, 0));
    pthread_mutex_unlock(&lock);
    return has_thread && !stopping;
}
