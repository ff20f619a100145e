/*
 * Local time without libc's, which calls getenv, fixes the game's own idea of the zone, and takes a lock that a fork of
 * the game's would leave held. No state; any thread.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct fg_zone {
    int32_t offset_s; /* east of UTC */
    char name[16];
};

/* The zone at an instant, by the value of TZ, which is nullptr if that is not set; UTC if it makes no sense. May block.
 */
struct fg_zone fg_zone_at(const char *tz, int64_t unix_s);

/* strftime, for a format without %s. Empty if it does not fit. */
void fg_zone_format(const struct fg_zone *zone, int64_t unix_s, const char *format, char *out, size_t size);
