/* Which GPU the metrics are of. No state; any thread. */
#pragma once

#include "collector/frames/graphics.h"
#include "collector/snapshot.h"

/* Whether the game could be presenting on it, by what its API tells. */
bool fg_gpu_may_be(const struct fg_gpu_identity *identity, const struct fg_graphics *graphics);

/*
 * The one that a game presents on. With no `graphics`: the one that the process uses most, or else, of those that are
 * awake, the one with the most memory. NULL if there is none, with the reason in `missing`.
 */
const struct fg_gpu *fg_gpu_choose(const struct fg_snapshot *snapshot, const struct fg_graphics *graphics,
                                   struct fg_value *missing);
