#include "collector/gpu/gpu.h"

#include "collector/text.h"

#include <string.h>

bool fg_gpu_has_nvml(const struct fg_gpu_identity *identity)
{
    return !strcmp(identity->driver, "nvidia");
}

bool fg_gpu_counts_load(const struct fg_gpu_identity *identity)
{
    return fg_has_word("amdgpu nvidia", ' ', identity->driver);
}

bool fg_gpu_is_same(const struct fg_gpu_identity *a, const struct fg_gpu_identity *b)
{
    return a->card == b->card && a->device_id == b->device_id && !strcmp(a->address, b->address) &&
           !strcmp(a->driver, b->driver);
}

const char *fg_gpu_throttling(const struct fg_value *values)
{
    static const struct {
        int metric;
        const char *words;
    } causes[] = {{FG_GPU_THERMAL_THROTTLED, "heat limit"},
                  {FG_GPU_POWER_THROTTLED, "power limit"},
                  {FG_GPU_OTHER_THROTTLED, "throttled"}};

    for (size_t i = 0; i < FG_COUNT(causes); i++) {
        const struct fg_value *value = &values[causes[i].metric - FG_FIRST_GPU_METRIC];
        if (fg_value_ok(value) && value->number > 0)
            return causes[i].words;
    }
    return nullptr;
}

void fg_gpu_init(struct fg_gpu *gpu, const struct fg_gpu_identity *identity)
{
    memset(gpu, 0, offsetof(struct fg_gpu, users.list));
    gpu->identity = *identity;
}

void fg_gpu_miss(struct fg_gpu *gpu, enum fg_status status, const char *reason)
{
    fg_value_miss(gpu->values, status, "%s", reason);
    for (size_t i = 1; i < FG_GPU_METRIC_COUNT; i++)
        gpu->values[i] = gpu->values[0];
    if (fg_gpu_has_nvml(&gpu->identity))
        fg_gpu_users_reset(&gpu->users, gpu->values);
}

void fg_gpu_use_miss(struct fg_gpu_use *use, const struct fg_value *missing)
{
    use->seen_load = use->whole_load = use->game_load = use->game_vram = *missing;
    use->has_users = false;
    use->engine_count = 0;
}
