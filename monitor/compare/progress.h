/* How far a benchmark is, on stderr: one line that changes on a terminal, and else plain lines. Main thread only. */
#pragma once

#include <stdint.h>

/* Start with only the first two set. */
struct fg_progress {
    unsigned total;      /* runs, warm-ups included */
    int64_t duration_ns; /* of each one's frames, or 0 if not known */

    char name[48];
    unsigned done, timed;
    int64_t begun_ns, timed_ns, told_ns;
};

/* `name` is such as "run 2 of 5". */
void fg_progress_begin(struct fg_progress *progress, const char *name);

/* As the `watch` of a struct fg_play. */
void fg_progress_show(void *context, int64_t played_ns, double fps);

/* Clears the line. A run that `is_typical` tells how long the others will take. */
void fg_progress_end(struct fg_progress *progress, bool is_typical);
