/* Time. Every instant in Frameglass is CLOCK_MONOTONIC in nanoseconds. Any thread. */
#pragma once

#include <stdint.h>
#include <time.h>

#define FG_MS INT64_C(1000000)
#define FG_SECOND INT64_C(1000000000)
#define FG_NEVER INT64_MAX

/* Reads any clock, in ns; -1 if it cannot be read. */
static inline int64_t fg_clock_ns(clockid_t clock)
{
    struct timespec time;
    return clock_gettime(clock, &time) ? -1 : time.tv_sec * FG_SECOND + time.tv_nsec;
}

static inline int64_t fg_now(void)
{
    return fg_clock_ns(CLOCK_MONOTONIC);
}

static inline struct timespec fg_timespec(int64_t ns)
{
    return (struct timespec){.tv_sec = (time_t)(ns / FG_SECOND), .tv_nsec = (long)(ns % FG_SECOND)};
}
