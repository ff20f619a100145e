/* The conditions of --fail-if. Plain data; main thread only. */
#pragma once

#include "monitor/statistics/figures.h"

enum { FG_GATE_LIMIT = 32, FG_GATE_TEXT_SIZE = 64, FG_GATE_ERROR_SIZE = 384 };

struct fg_gate {
    char text[FG_GATE_TEXT_SIZE]; /* in its usual spelling */
    enum fg_statistic_id id;
    int direction; /* -1 if it holds below the limit, and 1 above */
    bool is_inclusive, is_relative;
    double limit; /* in the statistic's unit, or in percent of A's, with the direction's sign */
};

/* Zeroed storage has none. */
struct fg_gates {
    struct fg_gate list[FG_GATE_LIMIT];
    unsigned count;
};

/* Adds conditions such as "avg_fps < 60, p99_frame_ms > +5%". If one is wrong or could be misread, it says why. */
bool fg_gates_parse(struct fg_gates *gates, const char *text, char error[FG_GATE_ERROR_SIZE]);

/* Whether `value` meets the condition, were `limit` its limit. */
bool fg_gate_is_past(const struct fg_gate *gate, double value, double limit);
