/*
 * Waits until an instant, to the microsecond: sleeps until just before it, and spins for the rest. The margin follows
 * how late this machine wakes a thread, as far as a budget for spinning allows. Any thread; no cancellation point.
 */
#pragma once

#include "collector/event.h"

/* One serves all threads, which share the budget. An update that is lost does no harm. Zeroed storage is new. */
struct fg_alarm_clock {
    _Atomic int32_t margin_ns;
    _Atomic int64_t paid_ns; /* when the budget will have covered the spinning so far */
};

/*
 * The first part. Returns false as soon as the count of `event` is not `seen`. Adds the CPU time that it took to
 * `cpu_ns`. What the caller does between the parts is covered by the margin too.
 */
bool fg_alarm_clock_sleep(const struct fg_alarm_clock *clock, struct fg_event *event, uint32_t seen,
                          int64_t deadline_ns, int64_t *cpu_ns);

/* The second part. Returns when it ended. */
int64_t fg_alarm_clock_spin(struct fg_alarm_clock *clock, int64_t deadline_ns);

/* For that. The thread was ready at `woke_ns`, and spins from then until the deadline. */
void fg_alarm_clock_learn(struct fg_alarm_clock *clock, int64_t woke_ns, int64_t deadline_ns);
