/*
 * Finds the hitches among the finished frames, gives each its cause, and keeps the latest. It stands as a sink before
 * the one that the frames are for. Collector thread only.
 */
#pragma once

#include "collector/feed/format.h"
#include "collector/frames/frame.h"
#include "collector/profile/profile.h"
#include "overlay/core/lookout.h"

struct fg_neighbours;

struct fg_hitches {
    struct fg_link *link;
    struct fg_frame_sink sink, next;
    struct fg_lookout *lookout;
    struct fg_profile *profile; /* nullptr unless it was asked for; the owner places it */
    const char *gpu_throttle;   /* the owner's to set: what holds the GPU's clock down, or nullptr */
    struct fg_neighbours *streams[FG_STREAM_LIMIT], *latest;
    uint64_t count;                            /* since the last reset */
    struct fg_hitch list[FG_FEED_HITCH_LIMIT]; /* hitch N is at N modulo its length */
};

/* The storage starts zeroed, and does not move. */
void fg_hitches_init(struct fg_hitches *hitches, struct fg_link *link, struct fg_frame_sink next, bool profiles);

/* Accepts zeroed storage. */
void fg_hitches_finish(struct fg_hitches *hitches);

/* When to look for frames again, so that a hitch whose row is still on its way shows soon; FG_NEVER if there is none.
 */
int64_t fg_hitches_due_ns(struct fg_hitches *hitches, int64_t now_ns);

/* nullptr if none of those that are kept is the stream's. */
const struct fg_hitch *fg_hitches_latest(const struct fg_hitches *hitches, uint32_t stream);

uint64_t fg_hitches_count(const struct fg_hitches *hitches, uint32_t stream);

/* Forgets the hitches so far. */
void fg_hitches_reset(struct fg_hitches *hitches);

/* Lists a stream's hitches in `game`, and marks them in its bars, whose newest frame has the number `newest`. */
void fg_hitches_report(const struct fg_hitches *hitches, uint32_t stream, uint64_t newest, struct fg_game *game);
