/* A counter that threads can sleep on. Signalling takes no lock and no descriptor, so a game's thread may do it. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* Zeroed storage is a valid event. */
struct fg_event {
    _Atomic uint32_t count;
};

/* Read this before checking for work, and pass it to fg_event_wait if there was none. */
static inline uint32_t fg_event_count(const struct fg_event *event)
{
    return atomic_load(&event->count);
}

/* Adds one and wakes every waiter. */
void fg_event_signal(struct fg_event *event);

/* Sleeps while the count is `seen`. Returns false if the deadline (or FG_NEVER) came first. */
bool fg_event_wait(struct fg_event *event, uint32_t seen, int64_t deadline_ns);

/* Sleeps until the count has reached `count`. Returns false if the deadline came first. */
bool fg_event_reach(struct fg_event *event, uint32_t count, int64_t deadline_ns);
