#include "collector/thread.h"

#include "collector/clock.h"
#include "collector/util.h"

#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>

enum { LEAST_STACK_BYTES = 1 << 20 };

/* A thread's CPU clock is never 0, which is CLOCK_REALTIME, so 0 marks a free place. */
static _Atomic clockid_t clocks[16];

int fg_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    sigset_t signals;
    size_t stack_bytes;

    int error = pthread_attr_init(&attributes);
    if (error)
        return -error;
    /* The default size leaves room for the game's thread-local data, but follows a low `ulimit -s` too. */
    pthread_attr_getstacksize(&attributes, &stack_bytes);
    pthread_attr_setstacksize(&attributes, FG_MAX(stack_bytes, LEAST_STACK_BYTES));
    sigfillset(&signals);
    error = pthread_attr_setsigmask_np(&attributes, &signals);
    if (!error)
        error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return -error;
}

void fg_thread_enter(const char *name)
{
    clockid_t own;

    prctl(PR_SET_NAME, name);
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); /* glibc's built-in object: nothing to free */
    if (pthread_getcpuclockid(pthread_self(), &own))
        return;
    for (size_t i = 0; i < FG_COUNT(clocks); i++) {
        clockid_t held = clocks[i];
        if (held == own || ((!held || fg_clock_ns(held) < 0) && atomic_compare_exchange_strong(&clocks[i], &held, own)))
            return;
    }
}

static int64_t cpu_ns_at(size_t index)
{
    clockid_t clock = clocks[index];
    return clock ? fg_clock_ns(clock) : -1;
}

unsigned fg_threads_running(void)
{
    unsigned count = 0;
    for (size_t i = 0; i < FG_COUNT(clocks); i++)
        count += cpu_ns_at(i) >= 0;
    return count;
}

int64_t fg_threads_cpu_ns(void)
{
    int64_t sum = 0;
    for (size_t i = 0; i < FG_COUNT(clocks); i++) {
        int64_t ns = cpu_ns_at(i);
        sum += FG_MAX(ns, 0);
    }
    return sum;
}
