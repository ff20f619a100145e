/* The text of a file in /proc/pressure. No state; any thread. */
#pragma once

#include <stdint.h>

enum { FG_PRESSURE_SIZE = 256 };

/* The time in which some task was stalled, since boot. */
bool fg_pressure_parse(const char *text, uint64_t *stalled_us);
