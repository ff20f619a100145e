/* What the settings ask of the game's pace: a limit, and vsync. The game's threads read it through atomics. */
#pragma once

#include "collector/borrowed.h"
#include "collector/clock.h"
#include "collector/event.h"
#include "collector/settings/controls.h"
#include "overlay/core/alarm_clock.h"

struct fg_link;

/* Zeroed storage has not been configured. */
struct fg_pacing {
    atomic_bool unlimited; /* all that a present looks at while it is true */
    atomic_bool configured;
    atomic_bool waits_before_present;
    _Atomic uint32_t limit_millifps; /* 0 for none */
    struct fg_event limit_changed;

    _Atomic enum fg_vsync_wish vsync;
    atomic_int gl_interval;
    _Atomic uint32_t gl_changes; /* goes up when a GL window's swap interval may have changed, or is to */

    struct fg_alarm_clock clock;
    struct fg_borrowed borrowed;
};

/*
 * On the collector's thread: once as it starts, and then at any time. A wait that is in progress follows the new limit.
 * `limit_index` is taken modulo the length of the list.
 */
void fg_pacing_configure(struct fg_link *link, const struct fg_pace *pace, unsigned limit_index);

/* Any game thread, once it has been admitted. Takes the first settings, unless there are some already. */
void fg_pacing_start(struct fg_link *link);

/* 0 if there is no limit. */
static inline int64_t fg_pacing_period_ns(const struct fg_pacing *pacing)
{
    const uint32_t millifps = pacing->limit_millifps;

    return millifps ? (1000 * FG_SECOND + millifps / 2) / millifps : 0;
}
