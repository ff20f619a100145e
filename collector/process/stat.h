/* The text of /proc/PID/stat and /proc/PID/task/TID/stat. No state; any thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FG_STAT_SIZE = 1024, FG_THREAD_NAME_SIZE = 16 };

struct fg_stat {
    char name[FG_THREAD_NAME_SIZE]; /* printable */
    uint64_t minor_faults, major_faults;
    uint64_t ticks;       /* in user and kernel mode */
    uint64_t start_ticks; /* since boot; tells apart two that had one id */
    uint64_t last_cpu;
};

bool fg_stat_parse(const char *text, struct fg_stat *stat);
