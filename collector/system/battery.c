/* The battery source. A battery tells its energy and power, or its charge and current, which the voltage turns into
 * those. */
#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/source.h"
#include "collector/system/hwmon.h"
#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define FOLDER "/sys/class/power_supply"

struct totals {
    unsigned count, discharging, charging;
    struct fg_value pct, energy, full;
    struct fg_value drawn, taken; /* by those that discharge, and that charge */
};

static bool is_machines_battery(const struct fg_scope *scope, const char *folder)
{
    char word[16];
    int64_t present = 1;

    if (fg_read_line(NULL, scope, word, sizeof word, "%s/type", folder) || strcmp(word, "Battery") != 0)
        return false;
    fg_read_line(NULL, scope, word, sizeof word, "%s/scope", folder);
    return strcmp(word, "Device") != 0 && (fg_read_number(NULL, scope, &present, "%s/present", folder) || present);
}

/* Some drivers give a current a sign. Both kinds of file count millionths. */
static void read_either(const struct fg_scope *scope, const char *folder, const char *const files[3], double most,
                        struct fg_value *value)
{
    const struct fg_scale scale = {1e6, -most, most};
    struct fg_value volts;

    if (fg_sensor_read(NULL, scope, folder, files[0], scale, value) == -ENOENT &&
        !fg_sensor_read(NULL, scope, folder, files[1], scale, value) && fg_value_ok(value)) {
        if (fg_sensor_read(NULL, scope, folder, files[2], (struct fg_scale){1e6, 1, 100}, &volts) == -ENOENT)
            fg_sensor_read(NULL, scope, folder, "voltage_now", (struct fg_scale){1e6, 1, 100}, &volts);
        value->number *= volts.number;
        if (!fg_value_ok(&volts))
            *value = volts;
    }
    value->number = fabs(value->number);
}

static void add_battery(struct totals *totals, const struct fg_scope *scope, const char *folder)
{
    /* The voltage falls as a battery empties, so the design's is the better one for what it holds. */
    static const char *const now[] = {"energy_now", "charge_now", "voltage_min_design"};
    static const char *const full[] = {"energy_full", "charge_full", "voltage_min_design"};
    static const char *const power[] = {"power_now", "current_now", "voltage_now"};
    struct fg_value value;
    char status[16];

    totals->count++;
    fg_sensor_read(NULL, scope, folder, "capacity", (struct fg_scale){1, 0, 100}, &totals->pct);
    read_either(scope, folder, now, 10000, &value);
    fg_value_add(&totals->energy, &value);
    read_either(scope, folder, full, 10000, &value);
    fg_value_add(&totals->full, &value);

    const int error = fg_read_line(NULL, scope, status, sizeof status, "%s/status", folder);
    const bool discharging = !strcmp(status, "Discharging");
    const bool charging = !strcmp(status, "Charging");
    if (discharging || charging)
        read_either(scope, folder, power, 1000, &value);
    else if (error)
        fg_value_fail(&value, "the battery's status", error);
    if (discharging || error)
        fg_value_add(&totals->drawn, &value);
    if (charging || error)
        fg_value_add(&totals->taken, &value);
    totals->discharging += discharging;
    totals->charging += charging;
}

/* A battery that has only just been unplugged reads 0 W for a while. */
static void set_power(struct fg_value *value, const struct fg_value *sum, unsigned batteries, const char *otherwise)
{
    *value = *sum;
    if (fg_value_ok(sum) && !batteries)
        fg_value_miss(value, FG_STALE, "%s", otherwise);
    else if (fg_value_ok(sum) && sum->number <= 0)
        fg_value_miss(value, FG_STALE, "the battery does not tell its power yet");
}

static void set_values(const struct totals *totals, struct fg_value *values)
{
    struct fg_value *left = &values[FG_BATTERY_LEFT_MIN];
    const struct fg_value *drawn = &values[FG_BATTERY_POWER_W];

    values[FG_BATTERY_PCT] = totals->pct;
    if (totals->count > 1 || !fg_value_ok(&totals->pct)) {
        if (fg_value_ok(&totals->energy) && fg_value_ok(&totals->full) && totals->full.number > 0)
            fg_value_set_within(&values[FG_BATTERY_PCT], FG_MIN(100 * totals->energy.number / totals->full.number, 100),
                                0, totals->energy.number < 1.2 * totals->full.number ? 100 : -1, "energy_now");
        else if (totals->count > 1)
            fg_value_miss(&values[FG_BATTERY_PCT], FG_UNSUPPORTED, "not every battery tells its size");
    }
    values[FG_BATTERY_ENERGY_WH] = totals->energy;
    set_power(&values[FG_BATTERY_POWER_W], &totals->drawn, totals->discharging, "the battery is not discharging");
    set_power(&values[FG_BATTERY_CHARGE_W], &totals->taken, totals->charging, "the battery is not charging");
    *left = fg_value_ok(drawn) ? totals->energy : *drawn;
    if (fg_value_ok(left))
        left->number *= 60 / drawn->number;
}

static void read_batteries(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    const struct fg_value zero = {.status = FG_OK};
    struct totals totals = {.energy = zero, .full = zero, .drawn = zero, .taken = zero};
    struct fg_names supplies = {0};
    char folder[128];

    (void)state;
    fg_names_read(&supplies, scope, "*", FOLDER);
    for (size_t i = 0; i < supplies.count; i++) {
        fg_format(folder, sizeof folder, FOLDER "/%s", supplies.names[i]);
        if (is_machines_battery(scope, folder))
            add_battery(&totals, scope, folder);
    }
    fg_names_finish(&supplies);
    if (totals.count)
        set_values(&totals, values);
    else
        fg_source_set_all(values, FG_SOURCE_BATTERY, (struct fg_value){0, FG_UNSUPPORTED, "no battery"});
}

/* A read goes to the embedded controller, which can stall a laptop for a moment. */
const struct fg_source fg_battery_source = {1, 5 * FG_SECOND, NULL, read_batteries, NULL, NULL};
