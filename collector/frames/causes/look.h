/* Looks at what this process's threads are doing while a frame is overdue. Reads files; the roster's thread. */
#pragma once

#include "collector/frames/causes/rival.h"
#include "collector/frames/causes/roster.h"

/* Zeroed storage has seen nothing. */
struct fg_looks {
    struct fg_sightings sightings;
    int64_t ready_ns, ready_run_ns; /* when the previous look found the presenter ready, and its CPU time; else 0 */
    unsigned starved_cpu;
    int64_t named_ns; /* when a rival was last sought */
    struct fg_rivals rivals;
};

/* From a thread's state letter and the text of its `syscall` file, which is empty if it could not be read. */
enum fg_doing fg_look_classify(char state, const char *syscall_text, int *ioctl_fd);

/* Adds one look. */
void fg_looks_take(struct fg_looks *looks, struct fg_roster *roster, pid_t presenter);

/* Ends the frame's looks, and returns what they saw. */
struct fg_sightings fg_looks_end(struct fg_looks *looks, pid_t presenter);
