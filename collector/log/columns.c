#include "collector/log/columns.h"

struct fg_columns fg_columns_of_frames(bool gpu_counters)
{
    const uint32_t builds = 1U << (FG_BUILDS_PER_FRAME - FG_FIRST_WORK_METRIC);

    return (struct fg_columns){.of_frames = true, .work = gpu_counters ? (1U << FG_WORK_COUNT) - 1 : builds};
}

void fg_columns_add(struct fg_columns *columns, unsigned reading)
{
    if (fg_reading_is_of_each_frame(reading)) {
        columns->work |= reading >= FG_FIRST_WORK_METRIC ? 1U << (reading - FG_FIRST_WORK_METRIC) : 0;
        return;
    }
    for (unsigned i = 0; i < columns->count; i++)
        if (columns->readings[i] == reading)
            return;
    columns->readings[columns->count++] = (uint16_t)reading;
}

void fg_columns_add_sources(struct fg_columns *columns, uint32_t sources)
{
    /* The statistics of frames follow from each frame's own times. */
    for (unsigned id = 0; id <= FG_OWN_CPU_PCT; id++)
        if ((sources & ~FG_SOURCE_BIT(FRAMES)) >> fg_metrics[id].source & 1)
            fg_columns_add(columns, id);
}

void fg_columns_add_named(struct fg_columns *columns)
{
    char name[FG_NAMED_METRIC_SIZE];

    for (unsigned reading = FG_METRIC_COUNT; reading < FG_READING_COUNT; reading++)
        if (fg_reading_name(reading, columns->names, name))
            fg_columns_add(columns, reading);
}

uint32_t fg_columns_sources(const struct fg_columns *columns)
{
    uint32_t sources = 0;

    for (unsigned i = 0; i < columns->count; i++)
        if (columns->readings[i] < FG_METRIC_COUNT)
            sources |= fg_sources_of(columns->readings[i]);
    return sources;
}
