#include "collector/derive.h"

#include "collector/gpu/choose.h"
#include "collector/gpu/engines.h"

#include <string.h>

/* A thread's time moves at scheduler ticks, and a quota is kept by periods, so a full share can read past 100. */
static void share_of(struct fg_value *share, const struct fg_value *game_pct, const struct fg_value *cpus, double most)
{
    if (!fg_value_ok(game_pct))
        *share = *game_pct;
    else if (!fg_value_ok(cpus))
        *share = *cpus;
    else
        fg_value_set(share, FG_MIN(game_pct->number / FG_MIN(cpus->number, most), 100));
}

static void derive_game_loads(struct fg_value *values)
{
    const struct fg_value *quota = &values[FG_CPU_QUOTA_PCT];

    share_of(&values[FG_GAME_LOAD_PCT], &values[FG_GAME_CPU_PCT], &values[FG_CPU_ONLINE_COUNT], FG_CPU_LIMIT);
    share_of(&values[FG_GAME_ALLOWED_LOAD_PCT], &values[FG_GAME_CPU_PCT], &values[FG_CPU_ALLOWED_COUNT],
             fg_value_ok(quota) ? quota->number / 100 : FG_CPU_LIMIT);
    if (fg_value_ok(&values[FG_GAME_ALLOWED_LOAD_PCT]) && !fg_value_ok(quota) &&
        strcmp(quota->reason, FG_REASON_NO_QUOTA) != 0)
        values[FG_GAME_ALLOWED_LOAD_PCT] = *quota;
}

/* NVML tells a process's use itself. Any other driver's comes from its clients. */
static void add_clients(struct fg_gpu *gpu, const struct fg_scope *scope, const struct fg_wish *wish)
{
    static const struct fg_value unwanted = {0, FG_UNSUPPORTED, FG_REASON_UNWANTED};
    static const struct fg_value unread = {0, FG_STALE, "the GPU's clients have not been read"};
    const bool has_process = scope->pid || scope->inside_game;
    const struct fg_gpu_use *use = &gpu->use;

    if (!fg_gpu_has_nvml(&gpu->identity)) {
        *fg_gpu_value(gpu, FG_GAME_GPU_LOAD_PCT) = use->game_load;
        *fg_gpu_value(gpu, FG_GAME_VRAM_MIB) = use->game_vram;
        fg_engines_derive(gpu);
        if (!use->has_users)
            fg_gpu_users_reset(&gpu->users, &unread);
    }
    if (!fg_gpu_users_are_wanted(scope, wish->may_disturb))
        fg_gpu_users_reset(&gpu->users, &unwanted);
    if (fg_gpu_counts_load(&gpu->identity)) {
        fg_value_miss(fg_gpu_value(gpu, FG_GPU_SEEN_LOAD_PCT), FG_UNSUPPORTED,
                      "the driver has gpu_load_pct in its place");
    } else {
        *fg_gpu_value(gpu, FG_GPU_SEEN_LOAD_PCT) = use->seen_load;
        *fg_gpu_value(gpu, FG_GPU_LOAD_PCT) = use->whole_load;
    }
    for (int id = FG_GAME_GPU_LOAD_PCT; id <= FG_GAME_VRAM_MIB && !has_process; id++)
        fg_value_miss(fg_gpu_value(gpu, (enum fg_metric_id)id), FG_UNSUPPORTED, FG_REASON_NO_PROCESS);
}

static void derive_gpus(struct fg_snapshot *snapshot, const struct fg_scope *scope, const struct fg_wish *wish)
{
    struct fg_value missing;

    for (unsigned i = 0; i < snapshot->gpu_count; i++)
        add_clients(&snapshot->gpus[i], scope, wish);
    snapshot->main_gpu = fg_gpu_has_address(wish) ? fg_gpu_at(snapshot, wish->gpu_address, &missing)
                                                  : fg_gpu_choose(snapshot, wish->graphics, &missing);
    if (!(wish->sources & FG_SOURCE_BIT(GPU)))
        fg_snapshot_miss(snapshot, FG_SOURCE_GPU, FG_UNSUPPORTED, FG_REASON_UNWANTED);
    else if (snapshot->main_gpu)
        memcpy(&snapshot->values[FG_FIRST_GPU_METRIC], snapshot->main_gpu->values, sizeof snapshot->main_gpu->values);
    else if (snapshot->gpu_list_is_late)
        fg_snapshot_miss(snapshot, FG_SOURCE_GPU, FG_STALE, FG_REASON_SLOW);
    else
        fg_source_set_all(snapshot->values, FG_SOURCE_GPU, missing);
}

void fg_derive(struct fg_snapshot *snapshot, const struct fg_scope *scope, const struct fg_wish *wish)
{
    derive_game_loads(snapshot->values);
    derive_gpus(snapshot, scope, wish);
}
