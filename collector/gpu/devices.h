/* The GPUs that DRM lists. Reads only files that wake no device; may block. */
#pragma once

#include "collector/root.h"

enum { FG_GPU_LIMIT = 64 };

struct fg_gpu {
    char driver[32];
    char pci_id[16]; /* "1002:73bf"; empty for a GPU that is not on PCI */
};

/* Fills `gpus` in card order and returns how many there are. */
unsigned fg_gpus_list(const struct fg_scope *scope, struct fg_gpu gpus[FG_GPU_LIMIT]);
