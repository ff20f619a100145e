/* The conditions on which the flight recorder saves itself. Plain data, used by one thread at a time. */
#pragma once

#include "collector/frames/frame.h"
#include "collector/log/readings.h"

enum { FG_TRIGGER_LIMIT = 8, FG_TRIGGER_SIZE = 1024, FG_TRIGGER_ERROR_SIZE = 256 };

/* A bit for each order of the value and the limit that meets a condition. */
enum { FG_BELOW = 1, FG_EQUAL = 2, FG_ABOVE = 4 };

struct fg_condition {
    unsigned reading, orders;
    double limit;
    bool was_met; /* by the latest value that was known */
};

/* Zeroed storage never fires. */
struct fg_trigger {
    unsigned count;
    struct fg_condition conditions[FG_TRIGGER_LIMIT];
};

/*
 * Reads conditions such as "frame_ms > 50" between commas, of the metrics and the counters in `names`. On failure it
 * changes nothing and says why. LC_NUMERIC must be C.
 */
bool fg_trigger_parse(struct fg_trigger *trigger, const char *text, const char *const names[FG_NAMED_KINDS],
                      char error[FG_TRIGGER_ERROR_SIZE]);

/* The sources that it needs. */
uint32_t fg_trigger_sources(const struct fg_trigger *trigger);

bool fg_trigger_needs_gpu_counters(const struct fg_trigger *trigger);

/* Whether a condition is met that was not before: one on a frame's own values, and any other. */
bool fg_trigger_fires_on_frame(struct fg_trigger *trigger, const struct fg_frame *frame);
bool fg_trigger_fires_on_sample(struct fg_trigger *trigger, const struct fg_readings *readings);
