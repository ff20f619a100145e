/* Our own threads, and the CPU time that they take from the process they live in. Any thread. */
#pragma once

#include <pthread.h>
#include <stdint.h>
#include <sys/types.h>

/* Starts a joinable thread with every signal blocked. Returns 0 or a negative errno. */
int fg_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* A new thread calls this first. It takes `name` (15 bytes at most) and the C locale, and is counted as ours. */
void fg_thread_enter(const char *name);

/* Counts a thread that another of our libraries started as ours. */
void fg_thread_adopt(pid_t thread);

bool fg_thread_is_ours(pid_t thread);

/* The CPU time of any thread of this process, in ns; -1 if it has ended. */
int64_t fg_thread_cpu_ns(pid_t thread);

enum { FG_OWN_THREAD_LIMIT = 24 };

/* One of our threads, which may have ended; 0 if the place is free. */
pid_t fg_own_thread(size_t index);

/* Our threads that still run. */
unsigned fg_threads_running(void);

/* The CPU time of those threads, in ns. */
int64_t fg_threads_cpu_ns(void);

/* The name of our thread for vendors' libraries, which the threads that they start inherit. */
#define FG_VENDOR_THREAD "fg-vendor"
