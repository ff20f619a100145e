#include "collector/frames/causes/holds.h"

#include "collector/process/quota.h"
#include "collector/system/pressure.h"

static const struct fg_scope live;

static void read_pressure(struct fg_hold_reader *reader, struct fg_holds *holds)
{
    const uint64_t old_us = holds->stalled_us;
    const bool had_stalled = holds->has_stalled;
    char text[FG_PRESSURE_SIZE];

    fg_read_bytes(&reader->pressure, &live, text, sizeof text, "/proc/pressure/memory");
    holds->has_stalled = fg_pressure_parse(text, &holds->stalled_us);
    holds->is_stalling = had_stalled && holds->stalled_us != old_us;
}

void fg_holds_read(struct fg_hold_reader *reader, struct fg_holds *holds, bool has_quota, bool thoroughly)
{
    struct fg_quota quota = {};

    holds->has_throttled = has_quota && !fg_quota_read(&reader->groups, &live, &quota) && !quota.throttled_us.error;
    holds->throttled_us = quota.throttled_us.count;
    holds->groups = quota.groups;
    if (thoroughly || holds->is_stalling)
        read_pressure(reader, holds);
}

void fg_holds_examine(const struct fg_holds *before, const struct fg_holds *after, struct fg_symptoms *symptoms)
{
    if (before->has_throttled && after->has_throttled && before->groups == after->groups &&
        after->throttled_us > before->throttled_us)
        symptoms->throttled_ms = (float)(after->throttled_us - before->throttled_us) / 1000;
    if (before->has_stalled && after->has_stalled && after->stalled_us > before->stalled_us)
        symptoms->memory_stall_ms = (float)(after->stalled_us - before->stalled_us) / 1000;
}

void fg_hold_reader_finish(struct fg_hold_reader *reader)
{
    fg_cgroups_finish(&reader->groups);
    fg_gauge_close(&reader->pressure);
}
