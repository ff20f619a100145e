/* Which temperature and power belong to which CPU. Each is NaN if it is not known. Main thread only. */
#pragma once

#include "monitor/view.h"

/* From Intel's coretemp, which has a sensor for each core. */
double fg_core_temp_c(const struct fg_view *view, unsigned cpu);

double fg_package_value(const struct fg_view *view, const struct fg_by_package *values, unsigned cpu);

bool fg_sensor_is_of_core(const struct fg_sensor *sensor);
