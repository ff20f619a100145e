/* The default counters' metrics, which the game and the machine have in the same order. */
#pragma once

#include "collector/metrics.h"

enum fg_figure {
    FG_FIGURE_IPC,
    FG_FIGURE_CLOCK,
    FG_FIGURE_CACHE,
    FG_FIGURE_BRANCH,
    FG_FIGURE_FRONTEND,
    FG_FIGURE_BACKEND,
    FG_DEFAULT_FIGURES,
    FG_FIGURE_COUNTED = FG_DEFAULT_FIGURES, /* the metric that follows those */
};

static_assert(FG_CPU_COUNTED_PCT - FG_CPU_IPC == FG_FIGURE_COUNTED, "the machine's metrics are the figures");
static_assert(FG_GAME_COUNTED_PCT - FG_GAME_IPC == FG_FIGURE_COUNTED, "the game's metrics are the figures");

static inline enum fg_metric_id fg_first_figure(enum fg_source_id source)
{
    return source == FG_SOURCE_GAME_PERF ? FG_GAME_IPC : FG_CPU_IPC;
}
