/* The text of /proc/PID/stat and /proc/PID/task/TID/stat. No state; any thread. */
#pragma once

#include <stdint.h>

enum { FG_STAT_SIZE = 1024, FG_THREAD_NAME_SIZE = 16, FG_TASK_NAME_SIZE = 32 };

struct fg_stat {
    char name[FG_TASK_NAME_SIZE]; /* printable; only the kernel's own threads have more than 15 bytes */
    char state;                   /* a letter, or '?' */
    bool is_kernel;
    int nice;
    uint64_t parent, thread_count;
    uint64_t resident_pages; /* a quick count, which can be off by some pages for each CPU */
    uint64_t minor_faults, major_faults;
    uint64_t ticks;       /* in user and kernel mode */
    uint64_t start_ticks; /* since boot; tells apart two that had one id */
    uint64_t last_cpu;
};

bool fg_stat_parse(const char *text, struct fg_stat *stat);
