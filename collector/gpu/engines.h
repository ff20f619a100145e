/* The classes of a GPU's engines. No state; any thread. */
#pragma once

#include "collector/gpu/gpu.h"

#define FG_REASON_ENGINE_GAP "a client's engine time is new, unreadable, or has jumped"

/* By the name that fdinfo gives it. FG_ENGINE_CLASSES if it is of none, or is not known. */
enum fg_engine_class fg_engine_class_of(const char *name);

/* Whether its driver leaves an engine out of a client's fdinfo until that has used it. */
bool fg_engines_show_when_used(const struct fg_gpu_identity *identity);

/* Sets the metrics of each class, the game's too, from the GPU's use. */
void fg_engines_derive(struct fg_gpu *gpu);
