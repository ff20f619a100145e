#include "collector/log/readings.h"

#include "collector/nearest.h"
#include "collector/text.h"

#include <string.h>

static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

int fg_reading_decimals(unsigned reading)
{
    static const int of_parts[FG_NAMED_PARTS] = {[FG_NAMED_VALUE] = 2, [FG_NAMED_COUNTED] = 1};

    return reading < FG_METRIC_COUNT ? fg_metrics[reading].decimals
                                     : of_parts[(reading - FG_METRIC_COUNT) % FG_NAMED_PARTS];
}

int64_t fg_to_units(double number, int decimals)
{
    const double size = fabs(number * powers[decimals]);

    if (!(size < 0x1p62))
        return FG_NO_READING;
    const int64_t units = (int64_t)(size < 0x1p52 ? size + 0x1p52 - 0x1p52 : size); /* halves go to even, as printf's */
    return number < 0 ? -units : units;
}

double fg_from_units(int64_t units, int decimals)
{
    return (double)units / powers[decimals];
}

void fg_readings_clear(struct fg_readings *readings)
{
    for (unsigned i = 0; i < FG_READING_COUNT; i++)
        readings->units[i] = FG_NO_READING;
}

static void take(struct fg_readings *readings, unsigned reading, const struct fg_value *value)
{
    if (fg_value_ok(value))
        readings->units[reading] = fg_to_units(value->number, fg_reading_decimals(reading));
}

void fg_readings_take(struct fg_readings *readings, const struct fg_snapshot *snapshot, uint32_t sources)
{
    const uint32_t of_kinds[FG_NAMED_KINDS] = {FG_SOURCE_BIT(GAME_PERF) | FG_SOURCE_BIT(CPU_PERF),
                                               FG_SOURCE_BIT(FRAMES)};

    fg_readings_clear(readings);
    for (unsigned id = 0; id < FG_METRIC_COUNT; id++)
        if (sources >> fg_metrics[id].source & 1)
            take(readings, id, &snapshot->values[id]);
    for (enum fg_named_kind kind = 0; kind < FG_NAMED_KINDS; kind++) {
        for (unsigned i = 0; i < snapshot->named[kind].count && sources & of_kinds[kind]; i++) {
            for (enum fg_named_part part = 0; part < FG_NAMED_PARTS; part++) {
                const struct fg_value value = fg_named_value(&snapshot->named[kind].items[i], part);
                take(readings, fg_named_reading(kind, i, part), &value);
            }
        }
    }
}

uint32_t fg_sources_of(enum fg_metric_id id)
{
    const enum fg_source_id source =
        id >= FG_OWN_CPU_US ? (enum fg_source_id)(id - FG_OWN_CPU_US) : fg_metrics[id].source;
    uint32_t sources = UINT32_C(1) << source;

    if (source == FG_SOURCE_GPU || source == FG_SOURCE_GPU_CLIENTS)
        sources |= FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS);
    if (source == FG_SOURCE_CPU_TEMP || id == FG_GAME_LOAD_PCT || id == FG_GAME_ALLOWED_LOAD_PCT)
        sources |= FG_SOURCE_BIT(CPU);
    if (id == FG_GAME_ALLOWED_LOAD_PCT)
        sources |= FG_SOURCE_BIT(CGROUP);
    if (id == FG_BUSIEST_THREAD_IPC)
        sources |= FG_SOURCE_BIT(THREADS);
    return sources;
}

bool fg_reading_name(unsigned reading, const char *const names[FG_NAMED_KINDS], char out[FG_NAMED_METRIC_SIZE])
{
    char name[FG_NAMED_SIZE];

    if (reading < FG_METRIC_COUNT)
        return fg_format(out, FG_NAMED_METRIC_SIZE, "%s", fg_metrics[reading].name);
    const unsigned counter = (reading - FG_METRIC_COUNT) / FG_NAMED_PARTS;
    const enum fg_named_kind kind = counter / FG_NAMED_LIMIT;
    const char *at = names[kind] ? names[kind] : "";
    for (unsigned i = 0; i < counter % FG_NAMED_LIMIT && *at; i++) {
        at = strchrnul(at, ',');
        at += *at == ',';
    }
    return *at && fg_format(name, sizeof name, "%.*s", (int)strcspn(at, ","), at) &&
           fg_named_metric(kind, name, (reading - FG_METRIC_COUNT) % FG_NAMED_PARTS, out);
}

int fg_reading_find(const char *name, const char *const names[FG_NAMED_KINDS])
{
    char own[FG_NAMED_METRIC_SIZE];

    for (unsigned reading = 0; reading < FG_READING_COUNT; reading++)
        if (fg_reading_name(reading, names, own) && !strcmp(own, name))
            return (int)reading;
    return -1;
}

static void offer_all(struct fg_nearest *nearest, const char *const names[FG_NAMED_KINDS], bool without_unit)
{
    char name[FG_NAMED_METRIC_SIZE];

    for (unsigned reading = 0; reading < FG_READING_COUNT; reading++) {
        if (!fg_reading_name(reading, names, name))
            continue;
        char *unit = without_unit ? strrchr(name, '_') : nullptr;
        if (unit)
            *unit = 0;
        fg_nearest_offer(nearest, name);
    }
}

void fg_reading_describe_unknown(const char *name, const char *const names[FG_NAMED_KINDS], char *out, size_t size)
{
    struct fg_nearest nearest = {.typed = name};
    struct fg_nearest stems = {.typed = name};

    offer_all(&nearest, names, false);
    offer_all(&stems, names, true);
    if (!nearest.count && stems.count) {
        nearest.typed = stems.best->name;
        offer_all(&nearest, names, false);
    }
    fg_format(out, size, "there is no metric '%.64s'", name);
    if (!fg_nearest_suggest(&nearest, out, size))
        fg_format(out + strlen(out), size - strlen(out), "; frameglass metrics lists them");
}
