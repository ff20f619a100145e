/* Measures the one process that is open, with a sampler of its own. One thread at a time. */
#pragma once

#include "collector/sampler.h"
#include "monitor/processes/rows.h"

/* Zeroed storage measures nothing. */
struct fg_probe {
    struct fg_identity of;
    struct fg_sampler *sampler;
    struct fg_snapshot *snapshot; /* nullptr unless it is being measured */
    char events[FG_NAMED_LIST_SIZE];
};

/* Takes a sample of `wanted`, after letting go of any other. `events` are counted besides the usual ones. May block. */
void fg_probe_sample(struct fg_probe *probe, const struct fg_scope *scope, struct fg_identity wanted,
                     const char *events);

void fg_probe_finish(struct fg_probe *probe);
