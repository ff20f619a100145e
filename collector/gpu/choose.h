/* Which GPU the metrics are of. No state; any thread. */
#pragma once

#include "collector/source.h"

/* Whether the game could be presenting on it, by what its API tells. */
bool fg_gpu_may_be(const struct fg_gpu_identity *identity, const struct fg_graphics *graphics);

/*
 * The one that a game presents on. With no `graphics`: the one that the process uses most, or else, of those that are
 * awake, the one with the most memory. nullptr if there is none, with the reason in `missing`.
 */
const struct fg_gpu *fg_gpu_choose(const struct fg_snapshot *snapshot, const struct fg_graphics *graphics,
                                   struct fg_value *missing);

/* The one at a PCI address, or the Nth from 0. nullptr if there is none, with the reason in `missing`. */
const struct fg_gpu *fg_gpu_at(const struct fg_snapshot *snapshot, const char *address, struct fg_value *missing);
const struct fg_gpu *fg_gpu_numbered(const struct fg_snapshot *snapshot, unsigned number, struct fg_value *missing);

static inline bool fg_gpu_has_address(const struct fg_wish *wish)
{
    return wish->gpu_address && *wish->gpu_address;
}

/* Whether the wish names a GPU by its address or its number: any, or the Nth. */
bool fg_gpu_any_is_asked_for(const struct fg_wish *wish);
bool fg_gpu_is_asked_for(const struct fg_wish *wish, const struct fg_gpu_identity *identity, unsigned number);
