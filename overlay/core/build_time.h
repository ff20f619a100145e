/* How much of a hitch went to building shaders and pipelines. No state; the roster's thread. */
#pragma once

#include "collector/frames/causes/roster.h"
#include "overlay/core/builds.h"
#include "overlay/core/pulse.h"

/* Sets the symptoms' builds. A thread that is always busy explains nothing, even if it builds. */
void fg_build_time_examine(const struct fg_builds *builds, const struct fg_roster *roster, const struct fg_alarm *alarm,
                           struct fg_symptoms *symptoms);
