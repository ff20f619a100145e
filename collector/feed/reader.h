/* The monitor's end of the feed. It trusts nothing in the file and never maps it. No state; any thread. */
#pragma once

#include "collector/feed/format.h"
#include "collector/snapshot.h"

#include <sys/types.h>

struct fg_feed {
    const char *name; /* tells feeds apart */
    int fd;
    pid_t pid; /* in our namespace; 0 if the game is outside it */
};

/* Removes this user's feeds whose game is dead. Calls `visit`, unless nullptr, with each of the others, lent to it. */
void fg_feeds_visit(void (*visit)(const struct fg_feed *feed, void *context), void *context);

/*
 * Reads the latest update. Returns 0, -EAGAIN if no whole update could be read, -EPROTONOSUPPORT for another version,
 * -EBADMSG, or -ETIMEDOUT with the results filled in if it is over 2 s old, as when the game is stopped.
 */
int fg_feed_read(int fd, struct fg_game *game, struct fg_snapshot *snapshot);
