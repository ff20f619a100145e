#include "monitor/tui/pages/warmth.h"

#include "collector/text.h"

#include <string.h>

enum { PACKAGE, CORE, UNREAD = 0, UNKNOWN = -1 };

/* Sensors go by the kernel's ids, which the topology does not keep. They never change, so each is read once. */
static int kernel_id(const struct fg_view *view, unsigned cpu, int which)
{
    static int32_t ids_plus_one[FG_CPU_LIMIT][2];
    int32_t *known = &ids_plus_one[cpu][which];
    struct fg_file file = {};
    uint64_t id;

    if (*known == UNREAD) {
        const bool found = !fg_file_read(&file, &view->scope, FG_CPU_FOLDER "/cpu%u/topology/%s", cpu,
                                         which == CORE ? "core_id" : "physical_package_id") &&
                           fg_find_number(file.text, "", &id) && id < INT32_MAX;
        *known = found ? (int32_t)id + 1 : UNKNOWN;
        fg_file_finish(&file);
    }
    return *known == UNKNOWN ? UNKNOWN : *known - 1;
}

/* The N of a label that is `prefix` and N. */
static int number_in(const struct fg_sensor *sensor, const char *prefix)
{
    uint64_t number;

    return !strcmp(sensor->chip, "coretemp") && fg_find_number(sensor->label, prefix, &number) && number < INT32_MAX
               ? (int)number
               : UNKNOWN;
}

bool fg_sensor_is_of_core(const struct fg_sensor *sensor)
{
    return number_in(sensor, "Core ") != UNKNOWN;
}

/* A chip's first sensor names its package. */
double fg_core_temp_c(const struct fg_view *view, unsigned cpu)
{
    bool in_package = view->own.topology.packages == 1;

    for (const struct fg_sensor *sensor = view->own.sensors; sensor < view->own.sensors + view->own.sensor_count;
         sensor++) {
        const int package = FG_MAX(number_in(sensor, "Package id "), number_in(sensor, "Physical id "));
        if (package != UNKNOWN)
            in_package = package == kernel_id(view, cpu, PACKAGE);
        else if (in_package && fg_sensor_is_of_core(sensor) && number_in(sensor, "Core ") == kernel_id(view, cpu, CORE))
            return sensor->value;
    }
    return NAN;
}

double fg_package_value(const struct fg_view *view, const struct fg_by_package *values, unsigned cpu)
{
    return values->span ? fg_by_package_get(values, (unsigned)kernel_id(view, cpu, PACKAGE)) : NAN;
}
