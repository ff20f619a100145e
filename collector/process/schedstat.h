/* The text of /proc/PID/task/TID/schedstat. No state; any thread. */
#pragma once

#include <stdint.h>

enum { FG_SCHEDSTAT_SIZE = 80 };

struct fg_schedstat {
    int64_t run_ns;  /* while the thread runs, this moves only at scheduler ticks */
    int64_t wait_ns; /* ready with no CPU; a wait is added when it ends */
};

/* False too for "0 0 0", which a kernel gives that keeps no such account. */
bool fg_schedstat_parse(const char *text, struct fg_schedstat *account);
