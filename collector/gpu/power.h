/* A GPU's runtime power state, from files that never wake it. May block. */
#pragma once

#include "collector/gpu/gpu.h"
#include "collector/root.h"

/* Its device's folder, which a GPU that only NVML shows does not have. */
void fg_gpu_device_folder(const struct fg_gpu_identity *identity, char *out, size_t size);

bool fg_gpu_is_asleep(const struct fg_scope *scope, const struct fg_gpu_identity *identity);

/* How long it must be left alone to fall asleep, in ns; 0 if it would not, as one that drives a display does not. */
int64_t fg_gpu_time_to_sleep(const struct fg_scope *scope, const struct fg_gpu_identity *identity);
