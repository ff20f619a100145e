/* The pressure source: the time in which some task was stalled, from /proc/pressure. */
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

static void read_pressure(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    char text[256];

    for (size_t i = 0; i < FG_COUNT(kinds); i++) {
        struct fg_value *value = &values[FG_CPU_PRESSURE_PCT + i];
        const int length = fg_read_bytes(&state->gauges[i], scope, text, sizeof text, "%s", kinds[i].what);
        struct fg_count stalled = {FG_MIN(length, 0), 0, 0};

        *strchrnul(text, '\n') = 0;
        const char *total = fg_starts_with(text, "some ") ? strstr(text, "total=") : NULL;
        if (length >= 0 && !(total && fg_find_number(total, "total=", &stalled.count)))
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

const struct fg_source fg_pressure_source = {sizeof(struct state), 100 * FG_MS, NULL,
                                             read_pressure,        NULL,        finish_pressure};
