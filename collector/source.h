/* What a source of metrics provides. The sampler never runs two of a source's functions at once. */
#pragma once

#include "collector/root.h"
#include "collector/snapshot.h"

#include <stdint.h>

struct fg_source {
    size_t state_size; /* the sampler owns the state, which starts zeroed */
    int64_t period_ns; /* the shortest useful time between reads */

    /* Takes a reading into the state, on a worker; may block. */
    void (*read)(void *state, const struct fg_scope *scope);

    /* Sets each of the source's metrics from that reading, on the sampling thread; never blocks. */
    void (*report)(void *state, struct fg_snapshot *snapshot);

    /* Frees what the state holds. */
    void (*finish)(void *state);
};

extern const struct fg_source fg_cpu_source, fg_memory_source, fg_process_source;

/* The reason for a rate that has only its first reading. */
#define FG_REASON_FIRST_SAMPLE "waiting for a second sample"

/* The reason for a game's metric when only the system is measured. */
#define FG_REASON_NO_PROCESS "no game or process was chosen"
