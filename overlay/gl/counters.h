/*
 * What gpu_counters and gpu_events count in the game's contexts. It is kept by context, apart from the streams' records
 * of them, since our queries run on between swaps and the game's own calls have to find them. With the context current.
 */
#pragma once

#include "overlay/core/link.h"
#include "overlay/gl/features.h"

/* Once. Returns whether anything is to be counted, and then sets the link's guard. Makes no GL call. */
bool fg_gl_counters_init(struct fg_link *link);

/* Before the HUD is drawn. Sets the present's `counters` and `counted`, unless there are too many contexts. */
void fg_gl_counters_end(const void *context, struct fg_gl_features features, double pixels, struct fg_present *present);

/* After the swap of a present that has `counters`. */
void fg_gl_counters_begin(const struct fg_counted *counted, const struct fg_present *present, int64_t now_ns);

/* As the renderer's forget_context. */
void fg_gl_counters_forget(const void *context, bool is_new);
