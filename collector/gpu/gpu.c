#include "collector/gpu/gpu.h"

#include "collector/text.h"

#include <string.h>

bool fg_gpu_counts_load(const struct fg_gpu_identity *identity)
{
    return fg_has_word("amdgpu nvidia", ' ', identity->driver);
}

bool fg_gpu_is_same(const struct fg_gpu_identity *a, const struct fg_gpu_identity *b)
{
    return a->card == b->card && a->device_id == b->device_id && !strcmp(a->address, b->address) &&
           !strcmp(a->driver, b->driver);
}

void fg_gpu_miss(struct fg_gpu *gpu, enum fg_status status, const char *reason)
{
    fg_value_miss(gpu->values, status, "%s", reason);
    for (size_t i = 1; i < FG_GPU_METRIC_COUNT; i++)
        gpu->values[i] = gpu->values[0];
}

void fg_gpu_use_miss(struct fg_gpu_use *use, const struct fg_value *missing)
{
    use->seen_load = use->whole_load = use->game_load = use->game_vram = *missing;
}
