/* The sensors source: every temperature, fan, energy counter and power supply that is not a GPU's, file by file. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/system/hwmon.h"
#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>

struct state {
    const struct fg_scope *scope;
    unsigned count;
    struct fg_sensor sensors[FG_SENSOR_LIMIT];
};

struct reading {
    const char *file, *unit;
    struct fg_scale scale;
};

/* Returns the sensor, or nullptr if there is no such file or no more room. */
static struct fg_sensor *add(struct state *state, const char *folder, const char *chip, const struct reading *reading)
{
    struct fg_sensor *sensor = &state->sensors[state->count];
    struct fg_value value;

    if (state->count == FG_SENSOR_LIMIT ||
        fg_sensor_read(nullptr, state->scope, folder, reading->file, reading->scale, &value) == -ENOENT)
        return nullptr;
    *sensor = (struct fg_sensor){.unit = reading->unit, .value = fg_value_ok(&value) ? value.number : NAN};
    fg_format(sensor->path, sizeof sensor->path, "%s/%s", folder + 1, reading->file);
    fg_make_printable(sensor->path);
    fg_format(sensor->chip, sizeof sensor->chip, "%s", chip);
    state->count++;
    return sensor;
}

static void visit_chip(void *context, const struct fg_chip *chip)
{
    static const struct reading kinds[] = {{"temp*_input", "C", FG_MILLIDEGREES}, {"fan*_input", "rpm", FG_RPM}};
    struct state *state = context;
    struct fg_names files = {};
    char power[16];

    /* Asking a hard disk spins it up, and asking a device that sleeps wakes it. */
    fg_read_line(nullptr, state->scope, power, sizeof power, "%s/device/power/runtime_status", chip->folder);
    if (chip->is_gpu || !strcmp(chip->name, "drivetemp") || !strcmp(power, "suspended"))
        return;
    for (const struct reading *kind = kinds; kind < kinds + FG_COUNT(kinds); kind++) {
        fg_names_read(&files, state->scope, kind->file, "%s", chip->folder);
        for (size_t i = 0; i < files.count; i++) {
            struct fg_sensor *sensor =
                add(state, chip->folder, chip->name, &(struct reading){files.names[i], kind->unit, kind->scale});
            if (sensor)
                fg_chip_label(state->scope, chip->folder, files.names[i], sensor->label, sizeof sensor->label);
        }
    }
    fg_names_finish(&files);
}

static void visit_zone(void *context, const char *folder, const char *type)
{
    add(context, folder, type, &(struct reading){"temp", "C", FG_MILLIDEGREES});
}

/* Each entry of the class has its name in `name_file`. `readings` end with a nullptr file. */
static void add_class(struct state *state, const char *class, const char *name_file, const struct reading *readings)
{
    struct fg_names entries = {};
    char folder[128];
    char chip[32];

    fg_names_read(&entries, state->scope, "*", "%s", class);
    for (size_t i = 0; i < entries.count; i++) {
        fg_format(folder, sizeof folder, "%s/%s", class, entries.names[i]);
        fg_read_line(nullptr, state->scope, chip, sizeof chip, "%s/%s", folder, name_file);
        for (const struct reading *reading = readings; reading->file; reading++)
            add(state, folder, chip, reading);
    }
    fg_names_finish(&entries);
}

static void read_sensors(void *opaque, const struct fg_scope *scope, struct fg_value *)
{
    static const struct reading counters[] = {
        {"energy_uj", "J", {1e6, 0, 1e13}}, {"max_energy_range_uj", "J", {1e6, 0, 1e13}}, {}};
    static const struct reading supplies[] = {{"online", "", {1, 0, 2}},
                                              {"capacity", "%", {1, 0, 100}},
                                              {"power_now", "W", {1e6, -1e3, 1e3}},
                                              {"energy_now", "Wh", {1e6, 0, 1e4}},
                                              {"current_now", "A", {1e6, -100, 100}},
                                              {"charge_now", "Ah", {1e6, 0, 1e3}},
                                              {"voltage_now", "V", {1e6, 0, 100}},
                                              {}};
    struct state *state = opaque;

    state->scope = scope;
    state->count = 0;
    fg_chips_visit(scope, visit_chip, state);
    fg_zones_visit(scope, visit_zone, state);
    add_class(state, "/sys/class/powercap", "name", counters);
    add_class(state, "/sys/class/power_supply", "type", supplies);
}

static void report_sensors(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;

    snapshot->sensor_count = state->count;
    memcpy(snapshot->sensors, state->sensors, state->count * sizeof *state->sensors);
}

const struct fg_source fg_sensors_source = {sizeof(struct state), 5 * FG_SECOND,  nullptr,
                                            read_sensors,         report_sensors, nullptr};
