#include "collector/settings/trigger.h"

#include "collector/clock.h"
#include "collector/log/columns.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

static const struct {
    const char *text;
    unsigned orders;
} operators[] = {{">=", FG_ABOVE | FG_EQUAL},
                 {"<=", FG_BELOW | FG_EQUAL},
                 {"==", FG_EQUAL},
                 {">", FG_ABOVE},
                 {"<", FG_BELOW},
                 {"=", FG_EQUAL}};

/* The last one, since a counter's name may have an equals sign. */
static char *find_operator(char *text)
{
    char *at = text + strlen(text);

    while (at > text && !strchr("<>=", at[-1]))
        at--;
    while (at > text && strchr("<>=", at[-1]))
        at--;
    return at;
}

static bool parse_comparison(const char *text, struct fg_condition *condition)
{
    char *end;

    for (size_t i = 0; i < FG_COUNT(operators); i++) {
        if (!fg_starts_with(text, operators[i].text))
            continue;
        text += strlen(operators[i].text);
        condition->orders = operators[i].orders;
        condition->limit = strtod(text, &end);
        return end > text && !end[strspn(end, BLANKS)] && isfinite(condition->limit);
    }
    return false;
}

static bool parse_condition(char *text, const char *const names[FG_NAMED_KINDS], struct fg_condition *condition,
                            char error[FG_TRIGGER_ERROR_SIZE])
{
    char *end = find_operator(text);

    if (end == text || !parse_comparison(end, condition)) {
        fg_format(error, FG_TRIGGER_ERROR_SIZE,
                  "'%.96s' is not a metric, one of > >= < <= =, and a number with no unit, as in frame_ms > 50", text);
        return false;
    }
    while (end > text && strchr(BLANKS, end[-1]))
        end--;
    *end = 0;
    const int reading = fg_reading_find(text, names);
    if (reading < 0) {
        fg_reading_describe_unknown(text, names, error, FG_TRIGGER_ERROR_SIZE);
        return false;
    }
    if (reading < FG_METRIC_COUNT && fg_sources_of((enum fg_metric_id)reading) & ~FG_LOG_SOURCES) {
        fg_format(error, FG_TRIGGER_ERROR_SIZE, "a game does not read %s", text);
        return false;
    }
    condition->reading = (unsigned)reading;
    return true;
}

bool fg_trigger_parse(struct fg_trigger *trigger, const char *text, const char *const names[FG_NAMED_KINDS],
                      char error[FG_TRIGGER_ERROR_SIZE])
{
    struct fg_trigger parsed = {};
    char copy[FG_TRIGGER_SIZE];
    char *rest = copy;

    if (!fg_format(copy, sizeof copy, "%s", text) || strpbrk(copy, "\n\r\v\f")) {
        fg_format(error, FG_TRIGGER_ERROR_SIZE, "the conditions are one line of %d bytes at most", FG_TRIGGER_SIZE - 1);
        return false;
    }
    for (char *part; (part = strsep(&rest, ","));) {
        part += strspn(part, BLANKS);
        if (*part && parsed.count == FG_TRIGGER_LIMIT) {
            fg_format(error, FG_TRIGGER_ERROR_SIZE, "there can be %d conditions at most", FG_TRIGGER_LIMIT);
            return false;
        }
        if (*part && !parse_condition(part, names, &parsed.conditions[parsed.count++], error))
            return false;
    }
    *trigger = parsed;
    return true;
}

uint32_t fg_trigger_sources(const struct fg_trigger *trigger)
{
    struct fg_columns columns = {};

    for (unsigned i = 0; i < trigger->count; i++)
        fg_columns_add(&columns, trigger->conditions[i].reading);
    return fg_columns_sources(&columns);
}

bool fg_trigger_needs_gpu_counters(const struct fg_trigger *trigger)
{
    for (unsigned i = 0; i < trigger->count; i++)
        if (fg_reading_is_gpu_counter(trigger->conditions[i].reading))
            return true;
    return false;
}

static bool is_newly_met(struct fg_condition *condition, double value)
{
    const unsigned order = value < condition->limit ? FG_BELOW : value > condition->limit ? FG_ABOVE : FG_EQUAL;
    const bool was_met = condition->was_met;

    condition->was_met = condition->orders & order;
    return condition->was_met && !was_met;
}

/* Negative if it is not known, or is no value of a single frame. */
static double value_in(const struct fg_frame *frame, unsigned reading)
{
    const int64_t times_ns[] = {[FG_FRAME_MS] = frame->frame_ns,     [FG_CPU_MS] = frame->cpu_ns,
                                [FG_PRESENT_MS] = frame->present_ns, [FG_LIMITER_MS] = frame->limiter_ns,
                                [FG_GPU_MS] = frame->gpu_ns,         [FG_GPU_SPAN_MS] = frame->gpu_span_ns};

    if (!fg_reading_is_of_each_frame(reading))
        return -1;
    return reading < FG_COUNT(times_ns) ? (double)times_ns[reading] / FG_MS
                                        : frame->work[reading - FG_FIRST_WORK_METRIC];
}

bool fg_trigger_fires_on_frame(struct fg_trigger *trigger, const struct fg_frame *frame)
{
    bool fires = false;

    for (struct fg_condition *at = trigger->conditions; at < trigger->conditions + trigger->count; at++) {
        const double value = value_in(frame, at->reading);
        fires |= value >= 0 && is_newly_met(at, value);
    }
    return fires;
}

bool fg_trigger_fires_on_sample(struct fg_trigger *trigger, const struct fg_readings *readings)
{
    bool fires = false;

    for (struct fg_condition *at = trigger->conditions; at < trigger->conditions + trigger->count; at++) {
        const int64_t units = readings->units[at->reading];
        if (units != FG_NO_READING && !fg_reading_is_of_each_frame(at->reading))
            fires |= is_newly_met(at, fg_from_units(units, fg_reading_decimals(at->reading)));
    }
    return fires;
}
