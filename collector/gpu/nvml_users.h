/* The processes on one GPU, by NVML's lists. Only where NVML may be called; a call can make a game stutter. */
#pragma once

#include "collector/gpu/users.h"

/* Zeroed storage has not asked. */
struct fg_nvml_users {
    pid_t only; /* the one process to keep, or 0 for all */
    uint64_t last_sample_us;
    int64_t sampled_ns; /* when NVML last had new samples */
    struct fg_gpu_users users;
};

/* Each returns NVML's result. The first settles who is listed and their memory, and the second their loads. */
int fg_nvml_users_read_memory(struct fg_nvml_users *known, void *device);
int fg_nvml_users_read_loads(struct fg_nvml_users *known, void *device);
