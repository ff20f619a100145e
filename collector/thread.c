#include "collector/thread.h"

#include "collector/clock.h"
#include "collector/util.h"

#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { LEAST_STACK_BYTES = 1 << 20 };

static _Atomic pid_t threads[FG_OWN_THREAD_LIMIT]; /* 0 marks a free place */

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

/* The kernel's ABI names a thread's CPU clock after its id. */
int64_t fg_thread_cpu_ns(pid_t thread)
{
    enum { THREAD_SCHEDULER_CLOCK = 6 };
    return fg_clock_ns((clockid_t)(~(unsigned)thread << 3 | THREAD_SCHEDULER_CLOCK));
}

/* -1 if the place is free or its thread has ended. */
static int64_t cpu_ns_at(size_t index)
{
    const pid_t thread = threads[index];
    return thread ? fg_thread_cpu_ns(thread) : -1;
}

void fg_thread_adopt(pid_t thread)
{
    for (size_t i = 0; i < FG_COUNT(threads) && !fg_thread_is_ours(thread); i++) {
        pid_t held = threads[i];
        if (cpu_ns_at(i) < 0)
            atomic_compare_exchange_strong(&threads[i], &held, thread);
    }
}

void fg_thread_enter(const char *name)
{
    sigset_t signals;

    sigfillset(&signals);
    pthread_sigmask(SIG_SETMASK, &signals, nullptr); /* a sanitizer in the process starts it with its creator's mask */
    prctl(PR_SET_NAME, name);
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); /* glibc's built-in object: nothing to free */
    fg_thread_adopt(gettid());
}

bool fg_thread_is_ours(pid_t thread)
{
    for (size_t i = 0; i < FG_COUNT(threads); i++)
        if (threads[i] == thread)
            return true;
    return false;
}

pid_t fg_own_thread(size_t index)
{
    return threads[index];
}

unsigned fg_threads_running(void)
{
    unsigned count = 0;
    for (size_t i = 0; i < FG_COUNT(threads); i++)
        count += cpu_ns_at(i) >= 0;
    return count;
}

int64_t fg_threads_cpu_ns(void)
{
    int64_t sum = 0;
    for (size_t i = 0; i < FG_COUNT(threads); i++) {
        int64_t ns = cpu_ns_at(i);
        sum += FG_MAX(ns, 0);
    }
    return sum;
}
