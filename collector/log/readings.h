/* A sample as a log keeps it: every metric and every part of a named counter, as a whole number. Plain data. */
#pragma once

#include "collector/snapshot.h"

/* A metric's reading has its id. Those of the named counters follow. */
enum { FG_READING_COUNT = FG_METRIC_COUNT + FG_NAMED_KINDS * FG_NAMED_LIMIT * FG_NAMED_PARTS };

#define FG_NO_READING INT64_MIN

struct fg_readings {
    int64_t units[FG_READING_COUNT]; /* of each one's last decimal, or FG_NO_READING */
};

static inline unsigned fg_named_reading(enum fg_named_kind kind, unsigned index, enum fg_named_part part)
{
    return FG_METRIC_COUNT + ((unsigned)kind * FG_NAMED_LIMIT + index) * FG_NAMED_PARTS + part;
}

int fg_reading_decimals(unsigned reading);

/* FG_NO_READING if the number is too large. */
int64_t fg_to_units(double number, int decimals);
double fg_from_units(int64_t units, int decimals);

void fg_readings_clear(struct fg_readings *readings);

/* Takes the values of those `sources`. The rest are missing. */
void fg_readings_take(struct fg_readings *readings, const struct fg_snapshot *snapshot, uint32_t sources);

/* The sources that must be read for a metric to have a value. */
uint32_t fg_sources_of(enum fg_metric_id id);

/* Whether it may need the wish's gpu_counters too. */
static inline bool fg_reading_is_gpu_counter(unsigned reading)
{
    return reading >= FG_GPU_SM_ACTIVE_PCT && reading <= FG_GAME_VRAM_MIB;
}

/*
 * The reading of that name among the metrics and the counters of `names`, which fg_named_format wrote, or -1.
 * fg_reading_name is false for one that they do not have.
 */
int fg_reading_find(const char *name, const char *const names[FG_NAMED_KINDS]);
bool fg_reading_name(unsigned reading, const char *const names[FG_NAMED_KINDS], char out[FG_NAMED_METRIC_SIZE]);

/* Says that there is none of that name, and which are nearest to it. */
void fg_reading_describe_unknown(const char *name, const char *const names[FG_NAMED_KINDS], char *out, size_t size);
