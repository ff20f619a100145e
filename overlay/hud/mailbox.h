/* Passes pictures from the collector to one presenting thread at a time, and back, with no lock. Zeroed is empty. */
#pragma once

#include "overlay/hud/picture.h"

#include <stdatomic.h>
#include <stdlib.h>

struct fg_mailbox {
    struct fg_picture *_Atomic ready;
    struct fg_picture *_Atomic returned; /* a list */
    struct fg_picture *shown;            /* the presenter's */
};

/* Presenter. The newest picture, valid until the next call; nullptr before the first. */
static inline const struct fg_picture *fg_mailbox_newest(struct fg_mailbox *mailbox)
{
    if (!atomic_load_explicit(&mailbox->ready, memory_order_relaxed))
        return mailbox->shown;
    struct fg_picture *old = mailbox->shown;
    mailbox->shown = atomic_exchange(&mailbox->ready, nullptr);
    if (old) {
        struct fg_picture *head = mailbox->returned;
        do
            old->next = head;
        while (!atomic_compare_exchange_weak(&mailbox->returned, &head, old));
    }
    return mailbox->shown;
}

/* Collector. Hands over a picture from malloc. */
static inline void fg_mailbox_post(struct fg_mailbox *mailbox, struct fg_picture *picture)
{
    free(atomic_exchange(&mailbox->ready, picture));
}

/* Collector. Takes back a picture that the presenter has done with, to paint over or to free; nullptr if there is none.
 */
static inline struct fg_picture *fg_mailbox_reclaim(struct fg_mailbox *mailbox)
{
    struct fg_picture *picture = atomic_exchange(&mailbox->returned, nullptr);

    while (picture && picture->next) {
        struct fg_picture *next = picture->next;
        free(picture);
        picture = next;
    }
    return picture;
}
