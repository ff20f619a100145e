/*
 * Every frame, from a game to those who have leased them: a ring of blocks after the feed's fixed part, which takes
 * memory only during a lease. The game never waits for a reader. One thread owns each end.
 */
#pragma once

#include "collector/feed/writer.h"
#include "collector/log/packed.h"

enum { FG_FEED_BLOCKS = 1024 };

struct fg_feed_packing;

/* The game's end. Zeroed storage is off, and then only counts. */
struct fg_feed_frames {
    struct fg_feed_progress progress;
    struct fg_feed_packing *packing; /* nullptr while off */
};

/* Turns it on, if it is not. False if out of memory. */
bool fg_feed_frames_start(struct fg_feed_frames *frames);

/* Turns it off, and gives the ring's memory back. */
void fg_feed_frames_stop(struct fg_feed_frames *frames, const struct fg_feed_writer *feed);

/* As fg_recorder_add. */
void fg_feed_frames_add(struct fg_feed_frames *frames, const struct fg_feed_writer *feed, const struct fg_frame *frame,
                        const struct fg_readings *readings, bool are_new);

void fg_feed_frames_lose(struct fg_feed_frames *frames, const struct fg_feed_writer *feed, uint64_t count);

/* Lets readers see what has been added, or while it is off how much they have missed. */
void fg_feed_frames_flush(struct fg_feed_frames *frames, const struct fg_feed_writer *feed);

/* A reader's place. */
struct fg_feed_cursor {
    uint64_t block, frame;
};

/* Starts at the newest frame, once a lease was answered. Returns 0, -EBADMSG, or -EPROTONOSUPPORT. */
int fg_feed_cursor_init(struct fg_feed_cursor *cursor, int fd);

/* Gives the visitor what has come since, trusting none of it. Returns how many frames were missed. */
uint64_t fg_feed_cursor_read(struct fg_feed_cursor *cursor, int fd, const struct fg_block_visitor *visitor);
