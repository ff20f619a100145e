/* What every present does with its stream, in GL and in Vulkan. Any game thread; no state of its own. */
#pragma once

#include "overlay/core/link.h"

/*
 * Takes the stream's `drawing`, which the caller releases with fg_flag_unlock. A driver may wait for a lock that
 * another of the game's threads holds, so nobody waits for it: false if it is taken, or memory ran out.
 */
bool fg_frame_take_turn(struct fg_link *link, uint64_t surface, int64_t now_ns, struct fg_turn *turn);

/* Takes `drawing` again after the present. */
static inline bool fg_frame_retake_turn(struct fg_stream *stream)
{
    return !atomic_exchange_explicit(&stream->drawing, true, memory_order_acquire);
}

/*
 * Counts a present that succeeded, and starts the core at the first. `edition`, which is not 0, changes whenever the
 * stream's description may have. False if we are off.
 */
bool fg_frame_count(struct fg_link *link, enum fg_api api, uint64_t surface, struct fg_stamp stamp,
                    const struct fg_gpu_times *gpu_times, uint32_t edition, struct fg_counted *counted);

/* Passes on GPU times that were found outside a present. */
void fg_frame_add_gpu_times(struct fg_link *link, uint64_t surface, const struct fg_gpu_times *gpu_times);

/*
 * Passes on what the frame `id` gave the GPU, through any stream that has presented. `work` is an enum fg_work_id.
 * `reason` is nullptr, or a constant that says why the count will never be known.
 */
void fg_frame_add_count(struct fg_stream *stream, struct fg_frame_id id, unsigned work, double count,
                        const char *reason);

void fg_frame_describe(struct fg_link *link, const struct fg_counted *counted, const struct fg_graphics *graphics);

/* In pixels; 0 if unknown. Returns whether it changed, of which the collector is told. */
bool fg_frame_set_size(struct fg_link *link, struct fg_stream *stream, uint32_t width, uint32_t height);
