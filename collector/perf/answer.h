/* What the CPU counters come to, in a few words. docs/cpu-counters.md has the thresholds. No state; any thread. */
#pragma once

#include "collector/metrics.h"

enum fg_cpu_answer {
    FG_CPU_NO_ANSWER, /* the evidence is missing or weak */
    FG_CPU_RUNS_FREELY,
    FG_CPU_WAITS_ON_MEMORY,
    FG_CPU_MISPREDICTS,
    FG_CPU_WAITS_ON_CODE,
};

/* From values by metric id. `source` is FG_SOURCE_GAME_PERF for the game, or FG_SOURCE_CPU_PERF for the machine. */
enum fg_cpu_answer fg_cpu_answer_of(const struct fg_value *values, enum fg_source_id source);

/* Such as "waits on memory", in 20 bytes at most; empty for no answer. */
const char *fg_cpu_answer_text(enum fg_cpu_answer answer);
