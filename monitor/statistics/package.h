/* Whether a run's GPU power includes its CPU's, which decides if the two may be added. No state; any thread. */
#pragma once

#include "monitor/logs/run.h"

enum fg_package { FG_PACKAGE_UNKNOWN, FG_PACKAGE_CARD, FG_PACKAGE_APU };

enum fg_package fg_package_of(const struct fg_run *run);
