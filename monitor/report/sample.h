/* One sample, printed to stdout. Main thread only; LC_NUMERIC is C. */
#pragma once

#include "collector/cpu/topology.h"
#include "collector/gpu/devices.h"
#include "monitor/view.h"

struct fg_sample {
    const struct fg_snapshot *snapshot;
    const struct fg_seen_game *games;
    pid_t pid;                    /* the process that was asked for, or 0 */
    const char *online, *allowed; /* CPU lists; NULL if not known */
    struct fg_topology topology;
    unsigned gpu_count;
    struct fg_gpu gpus[FG_GPU_LIMIT];
};

void fg_sample_print_text(const struct fg_sample *sample);

/* False if memory ran out. */
bool fg_sample_print_json(const struct fg_sample *sample);
