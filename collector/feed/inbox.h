/* The game's end of the commands. It trusts nothing in the file and never blocks. The feed's owner owns it. */
#pragma once

#include "collector/event.h"
#include "collector/feed/writer.h"

/* Whom an answer is for. Zeroed storage is nobody. */
struct fg_asker {
    uint64_t ticket;
    unsigned slot;
};

/* Zeroed storage has taken no command. These accept a closed feed. */
struct fg_inbox {
    uint32_t bell; /* as it was last read */
    int64_t heard_ns;
    uint64_t tickets[FG_FEED_SLOTS]; /* the latest that were taken */
};

/* Calls `obey` with each new command, whose verb may be anything. It is to see to an answer, now or later. */
void fg_inbox_take(struct fg_inbox *inbox, const struct fg_feed_writer *feed,
                   void (*obey)(void *context, struct fg_request request, struct fg_asker asker), void *context);

void fg_inbox_answer(const struct fg_inbox *inbox, const struct fg_feed_writer *feed, struct fg_asker asker,
                     const struct fg_answer *answer);

/* As fg_event_wait, but a command ends the wait too. It may return early. */
void fg_inbox_wait(const struct fg_inbox *inbox, const struct fg_feed_writer *feed, struct fg_event *event,
                   uint32_t seen, int64_t deadline_ns);
