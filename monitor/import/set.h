/* The one way by which imported text becomes a setting. Main thread only. */
#pragma once

#include "collector/settings/settings.h"
#include "monitor/import/options.h"

/* Sets it if it is valid and reads back the same from a file. Otherwise notes why not, at `source` unless that is
 * nullptr.
 */
bool fg_mango_set(struct fg_settings *settings, const char *key, const char *value,
                  const struct fg_mango_option *source);

/* Whether [name] in a file is the section of that program and of no other. */
bool fg_mango_can_head(const char *name);
