/* When a limited stream's frames are due. docs/limiter.md gives the rules. Plain data, used by one thread at a time. */
#pragma once

#include <stdint.h>

/* It starts with only `beat_ns` set. */
struct fg_cadence {
    int64_t beat_ns;  /* when the latest frame was due, or went on if that was much later */
    int64_t slack_ns; /* how early it came */
    int64_t debt_ns;  /* lost to small delays, and not yet made up */
    unsigned on_time; /* frames in a row that came early */
    bool keeps_up;    /* the latest or the one before it did */
};

/* A frame has come, at `now_ns`. Returns when it is due. */
int64_t fg_cadence_next(struct fg_cadence *cadence, int64_t period_ns, int64_t now_ns, bool is_after_present);

/* It has gone on, at `now_ns`. */
void fg_cadence_settle(struct fg_cadence *cadence, int64_t period_ns, int64_t now_ns);
