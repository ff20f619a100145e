/* What a log has, which is fixed when it opens. Plain data. */
#pragma once

#include "collector/log/readings.h"

/* What a log has unless its metrics are chosen. */
#define FG_LOG_SOURCES (FG_ALL_SOURCES & ~(FG_SOURCE_BIT(SENSORS) | FG_SOURCE_BIT(CPU_PERF)))

struct fg_columns {
    bool of_frames; /* a row is a frame, with its own columns first; otherwise it is a sample, after its time_s */
    uint32_t work;  /* a bit for each of a frame's counts that follow those */
    unsigned count;
    uint16_t readings[FG_READING_COUNT];
    const char *names[FG_NAMED_KINDS]; /* the named counters as fg_named_format writes them, or nullptr; borrowed */
};

/* Whether each frame has a value of its own for the metric. */
static inline bool fg_reading_is_of_each_frame(unsigned reading)
{
    return reading == FG_FRAME_MS || (reading >= FG_CPU_MS && reading < FG_FIRST_WORK_METRIC + FG_WORK_COUNT);
}

/* Those of a game's frames, with no sampled one yet. */
struct fg_columns fg_columns_of_frames(bool gpu_counters);

/* Adds one, unless it is there. */
void fg_columns_add(struct fg_columns *columns, unsigned reading);

/* Adds the sampled metrics of these sources. The costs of single sources are left out. */
void fg_columns_add_sources(struct fg_columns *columns, uint32_t sources);

/* Adds each part of each counter in `names`. */
void fg_columns_add_named(struct fg_columns *columns);

/* The sources that the columns' metrics need. */
uint32_t fg_columns_sources(const struct fg_columns *columns);
