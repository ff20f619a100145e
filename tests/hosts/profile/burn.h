/* Work that takes as much CPU time on a loaded machine as on an idle one. */
#pragma once

#include "collector/clock.h"

/* A function that keeps its own name and frame. */
#define PLANTED __attribute__((noinline, used))
#define NO_TAIL_CALL() __asm__ volatile("")

static inline __attribute__((always_inline)) void burn(int ms)
{
    for (const int64_t end = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) + ms * FG_MS;
         fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (int i = 0; i < 100000; i++)
            __asm__ volatile("");
}
