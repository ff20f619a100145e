/* One GPU. Plain data, used by one thread at a time. */
#pragma once

#include "collector/gpu/fdinfo.h"
#include "collector/gpu/users.h"
#include "collector/metrics.h"

enum { FG_GPU_LIMIT = 32 };

/* What it is. Strings are empty, and numbers negative or 0, if it has none or they are not known. */
struct fg_gpu_identity {
    char driver[32];
    char address[16]; /* PCI's: "0000:03:00.0" */
    char name[128];
    uint32_t vendor_id, device_id;
    int32_t card, render_node; /* the N of cardN and of renderDN */
};

/* In the order of their metrics, from gpu_graphics_pct and from game_gpu_graphics_pct. */
enum fg_engine_class { FG_ENGINE_GRAPHICS, FG_ENGINE_COMPUTE, FG_ENGINE_COPY, FG_ENGINE_VIDEO, FG_ENGINE_CLASSES };

/* One engine, or several like ones that the driver counts together. A share that is not known is NaN. */
struct fg_engine_use {
    char name[FG_ENGINE_NAME_SIZE]; /* the driver's: printable, and no other engine of the GPU has it */
    float seen_pct;                 /* of the processes that may be looked at */
    float game_pct;                 /* of the scope's process */
};

/* What its clients' fdinfo tells. */
struct fg_gpu_use {
    struct fg_value seen_load, whole_load, game_load, game_vram;
    double game_weight; /* how much the game has used it: 0 if it has not opened it, and else at least 1 */
    bool has_users;     /* the GPU's list of them is from the same reading */
    unsigned engine_count;
    struct fg_engine_use engines[FG_ENGINE_LIMIT]; /* by name */
};

struct fg_gpu {
    struct fg_gpu_identity identity;
    char told_name[128]; /* by its driver, which knows better than the list of PCI ids */
    bool has_been_read;  /* twice, if it has counters */
    bool is_resting;     /* it is idle or asleep, and is not to be kept awake */
    struct fg_gpu_use use;
    struct fg_value values[FG_GPU_METRIC_COUNT];
    struct fg_gpu_users users; /* last, since a game touches only its start */
};

static inline struct fg_value *fg_gpu_value(struct fg_gpu *gpu, enum fg_metric_id id)
{
    return &gpu->values[(int)id - FG_FIRST_GPU_METRIC];
}

static inline const struct fg_value *fg_gpu_reading(const struct fg_gpu *gpu, enum fg_metric_id id)
{
    return &gpu->values[(int)id - FG_FIRST_GPU_METRIC];
}

static inline const char *fg_gpu_name(const struct fg_gpu *gpu)
{
    return *gpu->told_name ? gpu->told_name : gpu->identity.name;
}

/* Whether its driver is NVIDIA's own, which has NVML and no fdinfo. */
bool fg_gpu_has_nvml(const struct fg_gpu_identity *identity);

/* Whether its driver has a figure for the load of the whole GPU. */
bool fg_gpu_counts_load(const struct fg_gpu_identity *identity);

bool fg_gpu_is_same(const struct fg_gpu_identity *a, const struct fg_gpu_identity *b);

/* What holds a GPU's clock down, in a few words, by its FG_GPU_METRIC_COUNT values. nullptr if nothing is known to. */
const char *fg_gpu_throttling(const struct fg_value *values);

/* Leaves it as zeroed storage is but for its identity, and touches no more of it than that takes. */
void fg_gpu_init(struct fg_gpu *gpu, const struct fg_gpu_identity *identity);

/* What its driver tells: the values, and with NVML the users. */
void fg_gpu_miss(struct fg_gpu *gpu, enum fg_status status, const char *reason);
void fg_gpu_use_miss(struct fg_gpu_use *use, const struct fg_value *missing);
