#include "collector/feed/inbox.h"

#include "collector/feed/file.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/time_types.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEAF_NS (5 * FG_MS) /* after each ring, so that a sender that never stops cannot keep us busy */

void fg_inbox_take(struct fg_inbox *inbox, const struct fg_feed_writer *feed,
                   void (*obey)(void *context, const struct fg_order *order), void *context)
{
    uint32_t bell = 0;

    if (!feed->bell)
        return;
    /* In a file that was cut just short of the bell, the kernel sees zeros, as we do. */
    inbox->is_unreadable = pread(feed->fd, &bell, sizeof bell, FG_FEED_AT(bell)) < 0;
    if (inbox->is_unreadable || bell == inbox->bell)
        return;
    inbox->bell = bell;
    inbox->heard_ns = fg_now();
    for (unsigned slot = 0; slot < FG_FEED_SLOTS; slot++) {
        struct fg_feed_request record;
        if (!fg_feed_get_sealed(feed->fd, FG_FEED_AT(requests) + (off_t)(slot * sizeof record), &record,
                                sizeof record) ||
            record.ticket == inbox->tickets[slot] || record.expires_ns < fg_now())
            continue;
        struct fg_feed_details more;
        if (!fg_feed_get_sealed(feed->fd, FG_FEED_AT(details) + (off_t)(slot * sizeof more), &more, sizeof more) ||
            more.ticket != record.ticket)
            continue;
        more.details.text[sizeof more.details.text - 1] = 0;
        const struct fg_asker asker = {record.ticket, slot};
        inbox->tickets[slot] = record.ticket;
        fg_inbox_answer(inbox, feed, asker, &(struct fg_answer){.outcome = FG_ANSWER_PENDING});
        obey(context, &(struct fg_order){record.request, more.details, asker,
                                         FG_MIN(record.expires_ns - FG_COMMAND_LIFE_NS, fg_now())});
    }
}

void fg_inbox_answer(const struct fg_inbox *inbox, const struct fg_feed_writer *feed, struct fg_asker asker,
                     const struct fg_answer *answer)
{
    if (!feed->bell || !asker.ticket || inbox->tickets[asker.slot] != asker.ticket) /* the slot may be another's now */
        return;
    struct fg_feed_answer record = {0, asker.ticket, *answer};
    fg_feed_put_sealed(feed->fd, FG_FEED_AT(answers) + (off_t)(asker.slot * sizeof record), &record, sizeof record);
}

void fg_inbox_wait(const struct fg_inbox *inbox, const struct fg_feed_writer *feed, struct fg_event *event,
                   uint32_t seen, int64_t deadline_ns)
{
    const struct __kernel_timespec deadline = {deadline_ns / FG_SECOND, deadline_ns % FG_SECOND};
    const struct futex_waitv words[] = {
        {.val = seen, .uaddr = (uintptr_t)&event->count, .flags = FUTEX_32 | FUTEX_PRIVATE_FLAG},
        {.val = inbox->bell, .uaddr = (uintptr_t)feed->bell, .flags = FUTEX_32},
    };
    const int64_t deaf_until_ns = FG_MIN(inbox->heard_ns + DEAF_NS, deadline_ns);

    if (fg_now() < deaf_until_ns && fg_event_wait(event, seen, deaf_until_ns))
        return;
    const bool listens = feed->bell && !inbox->is_unreadable; /* a bell that we cannot follow would end every wait */
    const long woken = listens ? syscall(SYS_futex_waitv, words, FG_COUNT(words), 0, &deadline, CLOCK_MONOTONIC) : 0;
    if (!listens || (woken < 0 && errno != EAGAIN && errno != ETIMEDOUT)) /* an old kernel, or a truncated file */
        fg_event_wait(event, seen, deadline_ns);
}
