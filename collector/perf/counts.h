/* What the perf sources find besides their metrics. Plain data; a thread is part of the feed's format. */
#pragma once

#include "collector/named.h"
#include "collector/process/stat.h"

enum { FG_COUNTED_THREAD_LIMIT = 4 };

/* Whether the default counters are wanted. */
enum fg_cpu_counters {
    FG_COUNTERS_AUTO, /* unless they would slow the process's threads down, as in a virtual machine */
    FG_COUNTERS_ON,
    FG_COUNTERS_OFF,
};

/* One of the busiest threads, since the previous sample. Numbers are negative if not known. */
struct fg_counted_thread {
    int32_t id;
    char name[FG_THREAD_NAME_SIZE];
    float ipc, effective_mhz, cache_mpki, branch_mpki, counted_pct;
    float events_per_s[FG_NAMED_LIMIT]; /* in the order of the named CPU events */
};
