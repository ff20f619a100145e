/* amdgpu's binary gpu_metrics table. No state of its own; any thread. */
#pragma once

#include "collector/counter.h"
#include "collector/gpu/gpu.h"

enum { FG_GPU_METRICS_SIZE = 4097 };

/*
 * Sets those of the GPU's values that are missing and that the table has. One of an unknown version or of the wrong
 * size sets none. `residencies` are two counters that start zeroed and are kept between calls.
 */
void fg_gpu_metrics_decode(const uint8_t *table, size_t size, struct fg_counter residencies[2], struct fg_gpu *gpu);
