/* What a GPU's counters say of its work. No state; any thread. */
#pragma once

#include "collector/gpu/gpu.h"

enum { FG_GPU_ANSWER_SIZE = 24 }; /* holds any answer */

/*
 * A few words, such as "held by VRAM bandwidth", from a GPU's FG_GPU_METRIC_COUNT values, which in a snapshot start at
 * FG_FIRST_GPU_METRIC. nullptr if the evidence is missing or weak. docs/gpus.md has the thresholds.
 */
const char *fg_gpu_answer(const struct fg_value *values);
