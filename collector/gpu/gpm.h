/* NVIDIA's GPM counters, of one GPU. Only where NVML may be called, and while that is open; every call may block. */
#pragma once

#include "collector/metrics.h"

/* The metrics from gpu_sm_active_pct on. */
enum { FG_GPM_COUNT = FG_GPU_PCIE_RECEIVE_MIB_PER_S + 1 - FG_GPU_SM_ACTIVE_PCT };

/* Zeroed storage has not asked. */
struct fg_gpm {
    bool is_refused;    /* and is not asked again */
    bool awaits_second; /* it has one sample, and has never had figures */
    bool has_tried;     /* to get figures */
    void *samples[2];   /* the older first */
    int64_t sampled_ns; /* when the older was complete; 0 if there is none */
    struct fg_value values[FG_GPM_COUNT];
};

/* Takes a sample if one is due, and then updates the values. */
void fg_gpm_read(struct fg_gpm *gpm, void *device);

/* Leaves it zeroed. */
void fg_gpm_finish(struct fg_gpm *gpm);
