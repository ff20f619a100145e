/* What a source of metrics provides. The sampler never runs two of a source's functions on one state at once. */
#pragma once

#include "collector/frames/graphics.h"
#include "collector/root.h"
#include "collector/snapshot.h"

/* What the owner of a sampler wants of the next sample. */
struct fg_wish {
    uint32_t sources;                   /* a bit for each */
    const struct fg_graphics *graphics; /* what the game draws with, or nullptr if that is not known; borrowed */
    bool presenting;                    /* the game is, so its GPU is awake */
    /* With either of these (fg_gpu_any_is_asked_for), keep GPU_LIST and GPU_CLIENTS in `sources` whatever the game
     * draws with. A GPU that they name is not woken, nor kept awake. */
    const char *gpu_address; /* the `gpu` setting: the GPU metrics are of this one, by "0000:03:00.0", in place of the
                                game's; nullptr or empty for none; borrowed */
    uint32_t numbered_gpus;  /* bit N: the snapshot's gpus[N] is read too, for a cell with gpu=N */
    bool ending;       /* the game may be about to end with its last thread, which a library's threads would prevent */
    bool may_disturb;  /* queries that can make a game stutter are wanted too */
    bool gpu_counters; /* those that take long to read are wanted too */
    enum fg_cpu_counters cpu_counters;
    const char *events; /* CPU events as fg_named_format writes them, or nullptr; borrowed. They are counted for the
                           scope's process by GAME_PERF, or if it has none for the machine by CPU_PERF */
};

/* All but `read` may be nullptr. */
struct fg_source {
    size_t state_size; /* the sampler owns the state, which starts zeroed */
    int64_t period_ns; /* the shortest useful time between reads */

    /* Before each read, on the sampling thread: copies what the read needs. False if it is not to happen. */
    bool (*prepare)(void *state, unsigned job, const struct fg_snapshot *snapshot, const struct fg_wish *wish);

    /* Takes a reading, on a worker; may block. Sets each of the source's metrics in `values`, and touches no other. */
    void (*read)(void *state, const struct fg_scope *scope, struct fg_value *values);

    /* Puts the source's lists into the snapshot, on the sampling thread; never blocks. */
    void (*report)(void *state, struct fg_snapshot *snapshot);

    /* Frees what the state holds. */
    void (*finish)(void *state);
};

#define SOURCE(id, name, ...) extern const struct fg_source fg_##name##_source;
#include "collector/sources.def"
#undef SOURCE

/* Adds to the GPU source's cost the CPU time that another thread spent in a vendor's library. */
void fg_source_charge(int64_t ns);

/* The reason for a rate that has only its first reading. */
#define FG_REASON_FIRST_SAMPLE "waiting for a second sample"

/* The reason for a game's metric when only the system is measured. */
#define FG_REASON_NO_PROCESS "no game or process was chosen"

/* The reason for what the wish leaves out. */
#define FG_REASON_UNWANTED "it is neither shown nor logged, and so is not read"

#define FG_REASON_SLOW "its source is slow to answer"

/* The one reason for a missing quota that means there is none. */
#define FG_REASON_NO_QUOTA "no cgroup that can be seen sets a CPU quota"
