/*
 * The presenting thread's part in telling why a frame was slow: now and then it reads its own account, and it raises
 * an alarm when a hitch ends. A stream has one pulse. Zeroed storage has seen no frame.
 */
#pragma once

#include "collector/frames/causes/strain.h"
#include "collector/frames/hitch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

struct fg_link;

/* A hitch that has just ended. */
struct fg_alarm {
    uint32_t stream, frame;
    pid_t presenter;
    int64_t from_ns, to_ns;
    float usual_ms;
    float setup_ms; /* of our own HUD, within the frame */

    bool has_account; /* one thread presented this frame and those before it, and the rest is of that thread */
    bool never_slept;
    float run_ms, usual_run_ms;
    struct fg_strain beyond_usual;
};

enum { FG_PULSE_ALARMS = 4, FG_PULSE_MARKS = 8 };

struct fg_pulse {
    /* Written under the stream's `busy`, and read by the lookout. */
    _Atomic int64_t began_ns;   /* the latest present's call, which may not have returned */
    _Atomic int32_t overdue_us; /* a frame that has taken this long is worth a look */
    _Atomic uint32_t raised;

    _Atomic uint32_t setup_us; /* added by a renderer, and taken at the next reading */

    _Atomic uint32_t handled; /* the lookout's */
    _Atomic uint32_t posted;  /* the collector's */

    /* Under `busy`. */
    uint32_t marked;
    uint32_t read_frame;
    uint32_t limited_frame, period_us; /* the latest frame that was held to a limit, and that limit */
    int64_t opened_ns, read_ns;
    pthread_t reader;
    struct fg_strain reading, usual;
    double usual_frames;

    _Atomic uint64_t marks[FG_PULSE_MARKS]; /* causes on their way to the graph */
    struct fg_alarm alarms[FG_PULSE_ALARMS];
};

/* On a game's thread, as a present is called. */
void fg_pulse_beat(struct fg_link *link, uint64_t surface, int64_t now_ns);

/* Under `busy`. The limiter has held `frame` on the calling thread, which took `cpu_ns`. */
void fg_pulse_excuse(struct fg_pulse *pulse, uint32_t frame, uint32_t period_us, int64_t cpu_ns);

/* On a game's thread. A renderer has taken so long to set the HUD up, which is no fault of the game's. */
static inline void fg_pulse_own_up(struct fg_pulse *pulse, int64_t ns)
{
    pulse->setup_us += (uint32_t)(ns / 1000);
}

/* On the collector's thread. Has a frame drawn in its cause's colour, if it is still in the graph. */
static inline void fg_pulse_mark(struct fg_pulse *pulse, uint32_t stream, uint32_t frame, enum fg_cause cause)
{
    pulse->marks[pulse->posted % FG_PULSE_MARKS] = (uint64_t)frame << 32 | stream << 4 | cause;
    pulse->posted++;
}
