/*
 * Keyboards of our own on the game's Wayland connections, which alone are sent its keys.
 *
 * Their events go to a queue of ours whenever the game reads its socket, which we never do. The game may disconnect at
 * any time, and not even a hook would always see it, so the queue is emptied where the connection must be alive: at the
 * end of a present, on the game's thread. From there the events reach the collector through a ring.
 */
#pragma once

#include "overlay/core/link.h"

enum { FG_SEAT_LIMIT = 8 };

struct fg_key_event {
    enum { FG_KEY_PRESSED, FG_KEY_RELEASED, FG_KEY_HELD, FG_KEYS_LEFT, FG_KEYMAP } kind : 8;
    unsigned seat : 8;
    uint32_t value; /* a keycode, or the keymap's size in bytes */
    char *keymap;   /* XKB's text, which the taker unmaps; nullptr if it has none */
};

/* Collector thread only. Nothing is ever stopped, since a game's thread may be at work. */
void fg_wayland_start(struct fg_link *link);

bool fg_wayland_take(struct fg_key_event *event);
