/* The metric table (metrics.def) and the values that fill it. Constant; any thread. */
#pragma once

#include "collector/util.h"

#include <stddef.h>
#include <stdint.h>

enum fg_source_id {
#define SOURCE(id, ...) FG_SOURCE_##id,
#include "collector/sources.def"
#undef SOURCE
    FG_SAMPLED_SOURCE_COUNT,
    FG_SOURCE_OWN = FG_SAMPLED_SOURCE_COUNT, /* the sampler's account of itself */
    FG_SOURCE_FRAMES,                        /* fed by presents */
    FG_SOURCE_COUNT
};

/* For sets of sources. */
#define FG_SOURCE_BIT(id) (UINT32_C(1) << FG_SOURCE_##id)
#define FG_ALL_SOURCES ((UINT32_C(1) << FG_SOURCE_COUNT) - 1)

enum fg_metric_id {
#define METRIC(id, ...) FG_##id,
#include "collector/metrics.def"
#undef METRIC
    FG_METRIC_COUNT
};

enum { FG_FIRST_GPU_METRIC = FG_GPU_LOAD_PCT, FG_GPU_METRIC_COUNT = FG_GAME_VRAM_MIB + 1 - FG_GPU_LOAD_PCT };

/* Those that a frame has counts of. */
enum { FG_FIRST_WORK_METRIC = FG_VERTICES_PER_FRAME, FG_WORK_COUNT = FG_BUILDS_PER_FRAME + 1 - FG_VERTICES_PER_FRAME };

struct fg_metric {
    const char *name, *unit, *label, *help;
    int decimals;
    enum fg_source_id source;
};

extern const struct fg_metric fg_metrics[FG_METRIC_COUNT];

/* The numbers are part of the feed's format. Zero is a missing status, so a zeroed value never reads as 0. */
enum fg_status { FG_UNSUPPORTED, FG_OK, FG_DENIED, FG_ASLEEP, FG_STALE, FG_STATUS_COUNT };

enum { FG_REASON_SIZE = 80, FG_VALUE_TEXT_SIZE = 32 };

struct fg_value {
    double number; /* in the metric's unit; meaningful only when the status is FG_OK */
    enum fg_status status;
    char reason[FG_REASON_SIZE]; /* why it is missing */
};

/* The metric of that name, or -1. */
int fg_metric_find(const char *name);

/* Whether it describes one game or process rather than the machine. */
bool fg_source_is_of_game(enum fg_source_id source);
bool fg_metric_is_of_game(enum fg_metric_id id);

const char *fg_status_name(enum fg_status status);

static inline bool fg_value_ok(const struct fg_value *value)
{
    return value->status == FG_OK;
}

void fg_value_set(struct fg_value *value, double number);
void fg_value_miss(struct fg_value *value, enum fg_status status, const char *format, ...) FG_PRINTF(3, 4);

/* Marks a value missing because reading `what` gave the negative errno `error`; -EBADMSG means unreadable content. */
void fg_value_fail(struct fg_value *value, const char *what, int error);

/* For a reading that no hardware could give: sets the value if it lies from `least` to `most`, and else fails it. */
void fg_value_set_within(struct fg_value *value, double number, double least, double most, const char *what);

/* Writes the number with the metric's decimals, or nothing if it is missing. The thread's locale must be C. */
void fg_value_format(const struct fg_value *value, enum fg_metric_id id, char out[FG_VALUE_TEXT_SIZE]);

/* The same for a screen, where a metric with three decimals gets one. */
void fg_value_format_briefly(const struct fg_value *value, enum fg_metric_id id, char out[FG_VALUE_TEXT_SIZE]);

/* Sets each of a source's metrics to `value`. */
void fg_source_set_all(struct fg_value *values, enum fg_source_id source, struct fg_value value);
