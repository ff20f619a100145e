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

/* 1 or 0, or an error if it has a charge and what it is cannot be told. */
static int is_machines_battery(const struct fg_scope *scope, const char *folder)
{
    char type[16];
    char whose[16];
    int64_t number;
    const int type_error = fg_read_line(nullptr, scope, type, sizeof type, "%s/type", folder);
    const int scope_error = fg_read_line(nullptr, scope, whose, sizeof whose, "%s/scope", folder);

    if (!strcmp(whose, "Device") || fg_starts_with(type, "USB") ||
        fg_has_word("Mains UPS Wireless BrickID Unknown", ' ', type) ||
        (!fg_read_number(nullptr, scope, &number, "%s/present", folder) && !number))
        return 0;
    if (!strcmp(type, "Battery") && (scope_error == -ENOENT || fg_has_word("System Unknown", ' ', whose)))
        return 1;
    if (fg_read_line(nullptr, scope, whose, sizeof whose, "%s/status", folder) == -ENOENT)
        return 0;
    return type_error ? type_error : -EBADMSG;
}

/* The names of one quantity. The files count millionths. */
struct quantity {
    const char *direct, *per_volt, *volts;
    double least, most;
};

static void read_quantity(const struct fg_scope *scope, const char *folder, const struct quantity *quantity,
                          struct fg_value *value)
{
    const struct fg_scale scale = {1e6, quantity->least, quantity->most};
    const struct fg_scale microvolts = {1e6, 1, 100};
    struct fg_value volts;

    if (fg_sensor_read(nullptr, scope, folder, quantity->direct, scale, value) == -ENOENT &&
        !fg_sensor_read(nullptr, scope, folder, quantity->per_volt, scale, value) && fg_value_ok(value)) {
        if (fg_sensor_read(nullptr, scope, folder, quantity->volts, microvolts, &volts) == -ENOENT)
            fg_sensor_read(nullptr, scope, folder, "voltage_now", microvolts, &volts);
        if (fg_value_ok(&volts))
            fg_value_set_within(value, value->number * volts.number, scale.least, scale.most, quantity->per_volt);
        else
            *value = volts;
    }
    value->number = fabs(value->number);
}

static void add_battery(struct totals *totals, const struct fg_scope *scope, const char *folder)
{
    /* The voltage falls as a battery empties, so the design's is the better one for what it holds. */
    static const struct quantity now = {"energy_now", "charge_now", "voltage_min_design", 0, 10000};
    static const struct quantity full = {"energy_full", "charge_full", "voltage_min_design", 0, 10000};
    /* Some drivers give the flow a sign. */
    static const struct quantity power = {"power_now", "current_now", "voltage_now", -1000, 1000};
    struct fg_value value;
    char status[16];

    totals->count++;
    fg_sensor_read(nullptr, scope, folder, "capacity", (struct fg_scale){1, 0, 100}, &totals->pct);
    read_quantity(scope, folder, &now, &value);
    fg_value_add(&totals->energy, &value);
    read_quantity(scope, folder, &full, &value);
    fg_value_add(&totals->full, &value);

    int error = fg_read_line(nullptr, scope, status, sizeof status, "%s/status", folder);
    if (!error && !fg_has_word("Discharging,Charging,Not charging,Full,Unknown", ',', status))
        error = -EBADMSG;
    const bool discharging = !strcmp(status, "Discharging");
    const bool charging = !strcmp(status, "Charging");
    if (discharging || charging)
        read_quantity(scope, folder, &power, &value);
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

static void read_batteries(void *, const struct fg_scope *scope, struct fg_value *values)
{
    const struct fg_value zero = {.status = FG_OK};
    struct totals totals = {.energy = zero, .full = zero, .drawn = zero, .taken = zero};
    struct fg_names supplies = {};
    char folder[128];
    int error = 0;

    fg_names_read(&supplies, scope, "*", FOLDER);
    for (size_t i = 0; i < supplies.count; i++) {
        fg_format(folder, sizeof folder, FOLDER "/%s", supplies.names[i]);
        const int answer = is_machines_battery(scope, folder);
        if (answer > 0)
            add_battery(&totals, scope, folder);
        error = FG_MIN(error, answer);
    }
    fg_names_finish(&supplies);
    if (error) {
        fg_value_fail(&values[FG_BATTERY_PCT], "a power supply's type or scope", error);
        fg_source_set_all(values, FG_SOURCE_BATTERY, values[FG_BATTERY_PCT]);
    } else if (totals.count) {
        set_values(&totals, values);
    } else {
        fg_source_set_all(values, FG_SOURCE_BATTERY, (struct fg_value){0, FG_UNSUPPORTED, "no battery"});
    }
}

/* A read goes to the embedded controller, which can stall a laptop for a moment. */
const struct fg_source fg_battery_source = {1, 5 * FG_SECOND, nullptr, read_batteries, nullptr, nullptr};
