/*
 * The size of a stream's window. Asking can cost a round trip to the X server, so it is asked when the game's viewport
 * changes, then less and less often, and after every new picture. Used under the stream's `drawing`; zeroed is unknown.
 */
#pragma once

#include "overlay/core/link.h"

struct fg_gl_size {
    int width, height; /* pixels; 0 if unknown */
    float viewport[4];
    int64_t due_ns, wait_ns;
    int64_t rest_until_ns; /* until then, a changed viewport is no reason to ask */
    int64_t surface_opened_ns;
    uint32_t picture_serial;
};

/* Brings the size up to date, and tells the collector of a change. */
void fg_gl_size_follow(struct fg_gl_size *size, struct fg_link *link, const struct fg_turn *turn,
                       const struct fg_present *present, const float viewport[4], uint32_t picture_serial);
