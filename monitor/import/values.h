/* The table from MangoHud's options to settings. Main thread only. */
#pragma once

#include "collector/settings/settings.h"
#include "monitor/import/options.h"

#include <stdio.h>

/* Replaces the settings with the options' equals, and notes what has none. */
void fg_mango_translate(const struct fg_mango *config, struct fg_settings *settings);

/* Writes those that differ from `base`, each with the option that it is from. */
void fg_mango_write(const struct fg_settings *settings, const struct fg_settings *base, bool with_headings, FILE *out);
