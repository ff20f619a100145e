/* The pressure source: the time in which some task was stalled, from /proc/pressure. */
#include "collector/system/pressure.h"

#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/gauge.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <string.h>

/* In the order of their metrics. The kernel adds time up at its own pace, so a short period can read past 100. */
static const struct fg_counter_kind kinds[] = {{"/proc/pressure/cpu", 1e-4, 150, false, 0},
                                               {"/proc/pressure/memory", 1e-4, 150, false, 0},
                                               {"/proc/pressure/io", 1e-4, 150, false, 0}};

struct state {
    struct fg_gauge gauges[FG_COUNT(kinds)];
    struct fg_counter counters[FG_COUNT(kinds)];
};

bool fg_pressure_parse(const char *text, uint64_t *stalled_us)
{
    const size_t length = fg_starts_with(text, "some ") ? strcspn(text, "\n") : 0;
    const char *total = memmem(text, length, "total=", strlen("total="));
    const char *cursor = total ? total + strlen("total=") : "";

    return fg_scan_u64(&cursor, stalled_us) && strchr(" \n", *cursor);
}

static void read_pressure(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    char text[FG_PRESSURE_SIZE];

    for (size_t i = 0; i < FG_COUNT(kinds); i++) {
        struct fg_value *value = &values[FG_CPU_PRESSURE_PCT + i];
        const int length = fg_read_bytes(&state->gauges[i], scope, text, sizeof text, "%s", kinds[i].what);
        struct fg_count stalled = {FG_MIN(length, 0), 0, 0};

        if (length >= 0 && !fg_pressure_parse(text, &stalled.count))
            stalled.error = -EBADMSG;
        fg_counter_rate(&state->counters[i], &kinds[i], scope, stalled, value);
        value->number = FG_MIN(value->number, 100);
        if (length == -ENOENT || length == -EOPNOTSUPP)
            fg_value_miss(value, FG_UNSUPPORTED, "the kernel does not count pressure stalls (PSI)");
    }
}

static void finish_pressure(void *opaque)
{
    struct state *state = opaque;

    for (size_t i = 0; i < FG_COUNT(kinds); i++)
        fg_gauge_close(&state->gauges[i]);
}

const struct fg_source fg_pressure_source = {sizeof(struct state), 100 * FG_MS, nullptr,
                                             read_pressure,        nullptr,     finish_pressure};
