/*
 * Holds a present to the limit. Each stream keeps a cadence of its own, so windows that one thread presents in turn
 * share a wait. Any game thread, which holds neither `busy` nor `drawing`. None of these changes errno.
 */
#pragma once

#include "overlay/core/link.h"

/* One present's wait. */
struct fg_hold {
    struct fg_link *link;
    bool is_after_present;
    uint32_t seen;   /* changes of the limit */
    uint32_t places; /* a bit for each stream that is presented */
    int64_t period_ns, since_ns, deadline_ns;
    int64_t told_ns; /* the streams have been told of the wait up to this */
    int64_t spin_ns; /* and of so much spinning that is still to come */
};

/* All that a present has to ask if the answer is no. It is yes too until the settings are known. */
static inline bool fg_may_be_limited(const struct fg_link *link)
{
    return !atomic_load_explicit(&link->streams.pacing.unlimited, memory_order_relaxed);
}

/* False if there is no limit, or the wait belongs on the present's other side. */
bool fg_hold_begin(struct fg_hold *hold, struct fg_link *link, bool is_after_present, int64_t now_ns);

/* Adds a surface that is presented. After the present, its frame has been counted. */
void fg_hold_join(struct fg_hold *hold, uint64_t surface);

static inline bool fg_hold_will_wait(const struct fg_hold *hold)
{
    return hold->deadline_ns > hold->since_ns;
}

/*
 * Sleeps if need be, and tells the streams. Returns when the wait is going to end: the instant of the beginning if
 * there is none.
 */
int64_t fg_hold_sleep(struct fg_hold *hold);

/* Then spins for the rest, so that nothing is left to do after the deadline. Returns when it did end. */
int64_t fg_hold_end(struct fg_hold *hold);
