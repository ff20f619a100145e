/* What a metric is a part of, for the scale of a bar or a graph. No state; any thread. */
#pragma once

#include "collector/metrics.h"

/* The metric that this one is a part of; itself if there is none. */
static inline enum fg_metric_id fg_metric_whole(enum fg_metric_id id)
{
    switch (id) {
    case FG_RAM_USED_MIB:
    case FG_GAME_RAM_MIB:
        return FG_RAM_TOTAL_MIB;
    case FG_VRAM_USED_MIB:
    case FG_GAME_VRAM_MIB:
        return FG_VRAM_TOTAL_MIB;
    case FG_SWAP_USED_MIB:
        return FG_SWAP_TOTAL_MIB;
    case FG_RAM_LIMIT_USED_MIB:
        return FG_RAM_LIMIT_MIB;
    case FG_GPU_POWER_W:
        return FG_GPU_POWER_LIMIT_W;
    default:
        return id;
    }
}

/* A percentage of one CPU, which several threads take past 100. */
static inline bool fg_metric_is_of_one_cpu(enum fg_metric_id id)
{
    return id == FG_GAME_CPU_PCT || id == FG_CPU_QUOTA_PCT || id == FG_OWN_CPU_PCT;
}
