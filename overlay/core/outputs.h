/*
 * Where frames and samples go besides the HUD: the log, the flight recorder and the feed, as the feed's readers
 * command. Collector thread only; only the last three block.
 */
#pragma once

#include "collector/feed/frames.h"
#include "overlay/core/logging.h"
#include "overlay/core/recording.h"

struct fg_outputs {
    struct fg_frame_sink sink;
    struct fg_logging logging;
    struct fg_recording recording;
    struct fg_feed_frames frames;
    int64_t frames_until_ns, sources_until_ns[FG_SOURCE_COUNT]; /* the ends of leases */
    int64_t latest_ns;                                          /* the latest frame's time */
    bool has_new_sample;                                        /* that no frame has had */
    struct fg_markers *markers;                                 /* nullptr until one is put */
    struct fg_outlet outlet;
};

/* The storage starts zeroed, and does not move. False if out of memory. */
bool fg_outputs_init(struct fg_outputs *outputs, struct fg_link *link, const struct fg_settings *settings);

/* A log that is running, and a save that is under way, go on as they began. False if out of memory. */
bool fg_outputs_configure(struct fg_outputs *outputs, const struct fg_settings *settings);

/* Sees to the answer of a command for the log, the recorder or the feed, and of one that is unknown. */
void fg_outputs_obey(struct fg_outputs *outputs, const struct fg_order *order);

/* Those that the log, the trigger and readers want read. */
uint32_t fg_outputs_sources(const struct fg_outputs *outputs);

/* Frames from now on carry this snapshot's values. */
void fg_outputs_sample(struct fg_outputs *outputs, const struct fg_snapshot *snapshot);

/* After each drain: passes the frames on, and sets the log's state and path in `game`. */
void fg_outputs_tend(struct fg_outputs *outputs, bool rows_are_waiting, struct fg_game *game);

/* As fg_event_wait on the link's `wake`, but no longer than frames and commands may wait. It may return early. */
void fg_outputs_wait(struct fg_outputs *outputs, uint32_t seen, int64_t began_ns, int64_t deadline_ns);

/* At exit: withdraws the feed, and waits for the disk. False if that took too long. */
bool fg_outputs_sync(struct fg_outputs *outputs, struct fg_game *game);

/* Accepts zeroed storage. */
void fg_outputs_finish(struct fg_outputs *outputs);
