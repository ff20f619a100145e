/* Finds chords in the events of wayland.h. A keymap is read when a key is first pressed on it. Collector thread only.
 */
#pragma once

#include "overlay/input/keyboard.h"
#include "overlay/input/wayland.h"

/* Zeroed storage has heard nothing. */
struct fg_wayland_keys {
    struct fg_seat_keys *seats[FG_SEAT_LIMIT];
};

/* The chords have changed. */
void fg_wayland_keys_rebind(struct fg_wayland_keys *keys);

/* What fg_keyboard_press gave for the oldest chord that was struck and has not been taken, or 0. */
unsigned fg_wayland_keys_take(struct fg_wayland_keys *keys, const struct fg_chords *chords, struct fg_link *link);

void fg_wayland_keys_finish(struct fg_wayland_keys *keys);
