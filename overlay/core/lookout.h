/*
 * A thread that keeps track of what the game's threads usually do, looks at them while a frame is overdue, and gathers
 * a hitch's symptoms as soon as it ends. The collector's thread owns the lookout.
 */
#pragma once

#include "collector/frames/causes/symptoms.h"
#include "overlay/core/link.h"

struct fg_lookout;

/* nullptr if there is no memory or no thread, which the other functions accept. */
struct fg_lookout *fg_lookout_create(struct fg_link *link);
void fg_lookout_destroy(struct fg_lookout *lookout);

/* Names the place of the stream whose overdue frames are looked at, and says whether a CPU quota applies. */
void fg_lookout_follow(struct fg_lookout *lookout, size_t place, bool has_quota);

struct fg_findings {
    struct fg_alarm alarm;
    struct fg_symptoms symptoms;
};

/* Takes what was found of a hitch. If that is still being gathered it waits, for 50 ms at most. */
bool fg_lookout_take(struct fg_lookout *lookout, uint32_t stream, uint32_t frame, struct fg_findings *findings);

/* When the latest hitch ended whose findings have not been taken; 0 if there is none. */
int64_t fg_lookout_untaken_ns(struct fg_lookout *lookout);
