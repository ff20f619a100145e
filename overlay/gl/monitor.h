/*
 * The driver's counters that gpu_events names, in one context, through GL_AMD_performance_monitor. They are split into
 * sets that the hardware can count at once, and each span counts one set. Results are fetched at later swaps and never
 * waited for. Used by the thread on which the context is current; zeroed storage has not looked at its context.
 */
#pragma once

#include "overlay/gl/catalogue.h"
#include "overlay/gl/features.h"
#include "overlay/gl/span.h"

enum { FG_GL_MONITOR_LIMIT = 2 * FG_NAMED_LIMIT };

struct fg_gl_monitor {
    bool tried;
    GLenum games_error; /* was pending when we had to ask for ours; 0 if none */

    unsigned event_count, set_count;
    struct fg_gl_event events[FG_NAMED_LIMIT];
    uint32_t sets[FG_NAMED_LIMIT]; /* a bit for each event */

    /* Each set has its turn once in a round. Rounds start at random, so as not to fall in step with the game. */
    unsigned turn, round_start;
    uint32_t random;

    /* Set S has the monitors from S * depth on, since choosing a monitor's counters anew is costly. */
    unsigned depth;
    GLuint names[FG_GL_MONITOR_LIMIT]; /* 0 until it is needed */

    struct fg_gl_spans spans;
    struct {
        unsigned place;     /* in `names` */
        const char *spoilt; /* why its result is of no use, or nullptr */
        int64_t begun_ns;
    } slots[FG_GL_SPAN_LIMIT];
};

/* Before the HUD is drawn, or before the game begins a monitor of its own. `spoilt` is nullptr if the span is good. */
void fg_gl_monitor_end(struct fg_gl_monitor *monitor, const char *spoilt);

/* After the swap: passes on what is ready, and begins the next span unless there is an `obstacle`. */
void fg_gl_monitor_begin(struct fg_gl_monitor *monitor, struct fg_link *link, struct fg_gl_features features,
                         const struct fg_counted *presented, int64_t now_ns, const char *obstacle);
