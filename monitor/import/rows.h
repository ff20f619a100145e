/* MangoHud's readings, as rows. Main thread only. */
#pragma once

#include "collector/settings/settings.h"
#include "monitor/import/options.h"

/* Notes what is left out. */
void fg_mango_add_rows(const struct fg_mango *config, struct fg_settings *settings);
