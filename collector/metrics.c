#include "collector/metrics.h"

#include "collector/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const struct fg_metric fg_metrics[FG_METRIC_COUNT] = {
#define METRIC(id, name, unit, decimals, source, label, help) {name, unit, label, help, decimals, FG_SOURCE_##source},
#include "collector/metrics.def"
#undef METRIC
};

#define METRIC(id, name, unit, decimals, source, ...)                                                                  \
    static_assert((FG_SOURCE_##source == FG_SOURCE_GPU) ==                                                             \
                      ((unsigned)FG_##id - FG_FIRST_GPU_METRIC < FG_GPU_METRIC_COUNT),                                 \
                  name ": a GPU's rows, and no others, go from gpu_load_pct to game_vram_mib");
#include "collector/metrics.def"
#undef METRIC

int fg_metric_find(const char *name)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        if (!strcmp(fg_metrics[id].name, name))
            return id;
    return -1;
}

bool fg_source_is_of_game(enum fg_source_id source)
{
    enum { SYSTEM, GAME };
    static const bool of_game[FG_SOURCE_COUNT] = {
#define SOURCE(id, name, subject, reads) subject == GAME,
#include "collector/sources.def"
#undef SOURCE
        [FG_SOURCE_FRAMES] = true,
    };
    return of_game[source];
}

bool fg_metric_is_of_game(enum fg_metric_id id)
{
    return fg_source_is_of_game(fg_metrics[id].source) || (id >= FG_GAME_GPU_LOAD_PCT && id <= FG_GAME_VRAM_MIB);
}

const char *fg_status_name(enum fg_status status)
{
    static const char *const names[FG_STATUS_COUNT] = {"unsupported", "ok", "denied", "asleep", "stale"};
    return names[status];
}

void fg_value_set(struct fg_value *value, double number)
{
    value->number = number;
    value->status = FG_OK;
    value->reason[0] = 0;
}

void fg_value_miss(struct fg_value *value, enum fg_status status, const char *format, ...)
{
    va_list arguments;

    value->number = 0;
    value->status = status;
    va_start(arguments, format);
    vsnprintf(value->reason, sizeof value->reason, format, arguments);
    va_end(arguments);
}

void fg_value_fail(struct fg_value *value, const char *what, int error)
{
    enum fg_status status = error == -EACCES || error == -EPERM ? FG_DENIED : FG_UNSUPPORTED;
    fg_value_miss(value, status, "%s: %s", what, error == -EBADMSG ? "unexpected content" : strerror(-error));
}

void fg_value_set_within(struct fg_value *value, double number, double least, double most, const char *what)
{
    if (number >= least && number <= most)
        fg_value_set(value, number);
    else
        fg_value_miss(value, FG_UNSUPPORTED, "%s: an impossible reading", what);
}

static void format(const struct fg_value *value, int decimals, char out[FG_VALUE_TEXT_SIZE])
{
    if (!fg_value_ok(value) || !fg_format(out, FG_VALUE_TEXT_SIZE, "%.*f", decimals, value->number))
        out[0] = 0;
}

void fg_value_format(const struct fg_value *value, enum fg_metric_id id, char out[FG_VALUE_TEXT_SIZE])
{
    format(value, fg_metrics[id].decimals, out);
}

void fg_value_format_briefly(const struct fg_value *value, enum fg_metric_id id, char out[FG_VALUE_TEXT_SIZE])
{
    format(value, fg_metrics[id].decimals == 3 ? 1 : fg_metrics[id].decimals, out);
}

void fg_source_set_all(struct fg_value *values, enum fg_source_id source, struct fg_value value)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        if (fg_metrics[id].source == source)
            values[id] = value;
}
