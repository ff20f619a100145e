/* The game's end of the commands. It trusts nothing in the file and never blocks. The feed's owner owns it. */
#pragma once

#include "collector/event.h"
#include "collector/feed/writer.h"

/* Whom an answer is for. Zeroed storage is nobody. */
struct fg_asker {
    uint64_t ticket;
    unsigned slot;
};

/* A command as it has come. Any field may hold anything, but that the text is terminated and the time is recent. */
struct fg_order {
    struct fg_request request;
    struct fg_details details;
    struct fg_asker asker;
    int64_t sent_ns;
};

/* Zeroed storage has taken no command. These accept a closed feed. */
struct fg_inbox {
    uint32_t bell; /* as it was last read */
    bool is_unreadable;
    int64_t heard_ns;
    uint64_t tickets[FG_FEED_SLOTS]; /* the latest that were taken */
};

/* Calls `obey` with each new command. It is to see to an answer, now or later. */
void fg_inbox_take(struct fg_inbox *inbox, const struct fg_feed_writer *feed,
                   void (*obey)(void *context, const struct fg_order *order), void *context);

void fg_inbox_answer(const struct fg_inbox *inbox, const struct fg_feed_writer *feed, struct fg_asker asker,
                     const struct fg_answer *answer);

/* As fg_event_wait, but a command ends the wait too. It may return early. */
void fg_inbox_wait(const struct fg_inbox *inbox, const struct fg_feed_writer *feed, struct fg_event *event,
                   uint32_t seen, int64_t deadline_ns);
