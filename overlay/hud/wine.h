/* Which Wine or Proton a process runs under, from its files alone. No state; may block. */
#pragma once

#include <stddef.h>

/* `maps` is the text of its /proc/PID/maps. Writes such as "Proton 9.0-4" or "Wine 8.0"; nothing if it has no Wine. */
void fg_wine_version(const char *maps, char *out, size_t size);
