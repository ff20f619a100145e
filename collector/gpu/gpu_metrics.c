#include "collector/gpu/gpu_metrics.h"

#include "collector/system/hwmon.h"

#include <endian.h>
#include <string.h>

/* Of the chip-independent throttle word. RDNA3 sets the hotspot's nearly always, so it counts only on a hot chip. */
#define POWER_BITS UINT64_C(0x0000000000ff00ff)
#define HEAT_BITS UINT64_C(0x0000ffff00000000)
#define HOTSPOT_BIT (UINT64_C(1) << 36)
#define HOT_C 95

/* A field of 16 bits; an offset of 0 ends a list. */
struct field {
    enum fg_metric_id metric;
    size_t offset;
    struct fg_scale scale;
};

static const struct field discrete[] = {
    {FG_GPU_TEMP_C, 4, {1, 1, 150}},
    {FG_GPU_HOTSPOT_TEMP_C, 6, {1, 1, 150}},
    {FG_GPU_MEM_TEMP_C, 8, {1, 1, 150}},
    {FG_GPU_LOAD_PCT, 16, {1, 0, 100}},
    {FG_GPU_POWER_W, 22, {1, 0, 3000}},
    {FG_GPU_CLOCK_MHZ, 54, {1, 0, 20000}},
    {FG_GPU_MEM_CLOCK_MHZ, 58, {1, 0, 20000}},
    {FG_GPU_FAN_RPM, 72, FG_RPM},
    {},
};

/* An APU's activity and power are in units that depend on its firmware, which the table does not name. */
static const struct field apu[] = {{FG_GPU_TEMP_C, 4, {100, 1, 150}},
                                   {FG_GPU_CLOCK_MHZ, 76, {1, 0, 20000}},
                                   {FG_GPU_MEM_CLOCK_MHZ, 80, {1, 0, 20000}},
                                   {}};
static const struct field recent_apu[] = {
    {FG_GPU_TEMP_C, 4, {100, 1, 150}}, {FG_GPU_CLOCK_MHZ, 174, {1, 0, 20000}}, {}};

static const struct version {
    uint8_t format, revision;
    uint16_t size;
    uint16_t throttle_at, residencies_at; /* 0 if it has none */
    const struct field *fields;
} versions[] = {
    {1, 1, 96, 0, 0, discrete}, {1, 2, 104, 0, 0, discrete},     {1, 3, 120, 112, 0, discrete},
    {2, 1, 120, 0, 0, apu},     {2, 2, 128, 120, 0, apu},        {2, 3, 152, 120, 0, apu},
    {2, 4, 168, 120, 0, apu},   {3, 0, 264, 0, 228, recent_apu},
};

/* False if it is all ones, which is what the driver fills a table with first. */
static bool field_at(const uint8_t *table, size_t offset, size_t bytes, uint64_t *value)
{
    *value = 0;
    memcpy(value, table + offset, bytes);
    *value = le64toh(*value);
    return *value != UINT64_MAX >> (64 - 8 * bytes);
}

static void decode_throttle_word(uint64_t bits, struct fg_gpu *gpu)
{
    const struct fg_value *hotspot = fg_gpu_reading(gpu, FG_GPU_HOTSPOT_TEMP_C);

    if (!fg_value_ok(hotspot) || hotspot->number < HOT_C)
        bits &= ~HOTSPOT_BIT;
    fg_value_set(fg_gpu_value(gpu, FG_GPU_POWER_THROTTLED), (bits & POWER_BITS) != 0);
    fg_value_set(fg_gpu_value(gpu, FG_GPU_THERMAL_THROTTLED), (bits & HEAT_BITS) != 0);
    fg_value_set(fg_gpu_value(gpu, FG_GPU_OTHER_THROTTLED), (bits & ~(POWER_BITS | HEAT_BITS)) != 0);
}

/* Seven counters of time spent throttled: PROCHOT, three limits on power, and three temperatures. */
static void decode_residencies(const uint8_t *table, size_t offset, struct fg_counter residencies[2],
                               struct fg_gpu *gpu)
{
    enum { TIMESTAMP_AT = 104 };
    uint64_t sums[2] = {};
    uint64_t number;
    uint64_t ns;

    for (size_t i = 0; i < 7; i++) {
        if (!field_at(table, offset + 4 * i, 4, &number))
            return;
        sums[!i || i > 3] += number;
    }
    if (!field_at(table, TIMESTAMP_AT, 8, &ns) || ns > INT64_MAX)
        return;
    for (size_t is_heat = 0; is_heat < 2; is_heat++) {
        struct fg_value *value = fg_gpu_value(gpu, is_heat ? FG_GPU_THERMAL_THROTTLED : FG_GPU_POWER_THROTTLED);
        const struct fg_counter old = residencies[is_heat];
        if (old.ns && (int64_t)ns > old.ns && sums[is_heat] >= old.count)
            fg_value_set(value, sums[is_heat] > old.count);
        else
            fg_value_miss(value, FG_STALE, "waiting for a newer gpu_metrics table");
        residencies[is_heat] = (struct fg_counter){sums[is_heat], (int64_t)ns};
    }
}

void fg_gpu_metrics_decode(const uint8_t *table, size_t size, struct fg_counter residencies[2], struct fg_gpu *gpu)
{
    const struct version *version = versions;
    uint64_t number;

    if (size < 4 || !field_at(table, 0, 2, &number))
        return;
    while (version < versions + FG_COUNT(versions) && (version->format != table[2] || version->revision != table[3]))
        version++;
    if (version == versions + FG_COUNT(versions) || number != version->size || size < version->size)
        return;
    for (const struct field *field = version->fields; field->offset; field++) {
        struct fg_value *value = fg_gpu_value(gpu, field->metric);
        if (!fg_value_ok(value) && field_at(table, field->offset, 2, &number))
            fg_value_set_within(value, (double)number / field->scale.per_unit, field->scale.least, field->scale.most,
                                "gpu_metrics");
    }
    if (version->throttle_at && field_at(table, version->throttle_at, 8, &number))
        decode_throttle_word(number, gpu);
    if (version->residencies_at)
        decode_residencies(table, version->residencies_at, residencies, gpu);
}
