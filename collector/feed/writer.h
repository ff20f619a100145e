/* The game's end of the feed. One thread owns it, and that thread's descriptor table holds the lock. */
#pragma once

#include "collector/feed/format.h"
#include "collector/snapshot.h"

struct fg_feed_writer {
    void *bell; /* nullptr while closed */
    int fd;
    uint32_t sequence;
    char name[FG_FEED_NAME_SIZE];
};

/* Removes dead games' feeds and creates a new one. At most one per process. Returns 0 or a negative errno. */
int fg_feed_writer_init(struct fg_feed_writer *writer);

/* Takes the feed's name away. Those who have it open can read on. */
void fg_feed_withdraw(const struct fg_feed_writer *writer);

/* Removes the feed. Accepts a closed or zeroed writer, as the others do. */
void fg_feed_writer_finish(struct fg_feed_writer *writer);

void fg_feed_publish(struct fg_feed_writer *writer, const struct fg_game *game, const struct fg_snapshot *snapshot);
