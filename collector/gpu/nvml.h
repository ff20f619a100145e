/* NVIDIA's management library, loaded when it is first needed and never unloaded. Every call may block. */
#pragma once

#include "collector/gpu/gpu.h"
#include "collector/root.h"

/* Its results. */
enum {
    FG_NVML_NOT_OPEN = 1,
    FG_NVML_UNSUPPORTED = 3,
    FG_NVML_DENIED = 4,
    FG_NVML_NOT_FOUND = 6,
    FG_NVML_NO_DRIVER = 9,
    FG_NVML_NO_LIBRARY = 12,
    FG_NVML_NO_FUNCTION = 13,
    FG_NVML_GPU_LOST = 15,
    FG_NVML_MISMATCH = 18,
    FG_NVML_NO_MEMORY = 20,
    FG_NVML_NO_DATA = 21,
    FG_NVML_WRONG_VERSION = 25,
    FG_NVML_REMOVED = 26,
};

enum fg_nvml_function {
#define FUNCTION(id, name) FG_NVML_##id,
#include "collector/gpu/nvml.def"
#undef FUNCTION
    FG_NVML_FUNCTION_COUNT
};

/*
 * Runs what calls NVML. Its descriptors belong to the whole process, and a game may use NVML too, so inside a game that
 * happens on a thread that shares the game's. False if there can be no such thread.
 */
bool fg_nvml_run(const struct fg_scope *scope, void (*run)(void *), void *argument);

/* These return NVML's result, and count as its own calls do: each open that succeeds needs a close. */
int fg_nvml_open(void);
void fg_nvml_close(void);

/* nullptr if the library does not have it. They are looked up when that is loaded. */
void *fg_nvml_function(enum fg_nvml_function id);

/* Whether asking again would give the same result. */
bool fg_nvml_is_refusal(int result);

/* Says what a result other than 0 means. */
void fg_nvml_fail(struct fg_value *value, int result);

/* Every GPU that NVML has, which wakes them. Returns their number. */
unsigned fg_nvml_list(struct fg_gpu_identity *gpus, unsigned limit);
