/* The latest samples of one metric, for graphs. Plain data, used by one thread at a time; zeroed is empty. */
#pragma once

#include "collector/metrics.h"

#include <math.h>

enum { FG_HISTORY_LENGTH = 512 };

struct fg_history {
    unsigned count; /* samples ever added */
    float samples[FG_HISTORY_LENGTH];
};

static inline void fg_history_add(struct fg_history *history, const struct fg_value *value)
{
    history->samples[history->count++ % FG_HISTORY_LENGTH] = fg_value_ok(value) ? (float)value->number : NAN;
}

/* The sample that is `age` places behind the newest; NaN if it was missing or is not kept. */
static inline float fg_history_at(const struct fg_history *history, unsigned age)
{
    if (age >= history->count || age >= FG_HISTORY_LENGTH)
        return NAN;
    return history->samples[(history->count - 1 - age) % FG_HISTORY_LENGTH];
}

/* The largest of the newest `count` samples; 0 if there is none. */
static inline float fg_history_top(const struct fg_history *history, unsigned count)
{
    float top = 0;

    for (unsigned age = 0; age < count; age++)
        if (fg_history_at(history, age) > top)
            top = fg_history_at(history, age);
    return top;
}
