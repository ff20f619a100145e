/*
 * Hears an X server's keys on a thread and a connection of our own. They come as XInput's raw events, which are copies:
 * asking for them changes nothing in what other clients get, and no grab hides them. Collector thread only.
 */
#pragma once

#include "overlay/core/link.h"
#include "overlay/input/keyboard.h"

struct fg_x_keys;

/* Once link->windows.has_x is set. nullptr if the server cannot be reached. Never blocks. */
struct fg_x_keys *fg_x_keys_start(struct fg_link *link, const struct fg_chords *chords);

void fg_x_keys_configure(struct fg_x_keys *keys, const struct fg_chords *chords);

/* What fg_keyboard_press gave for the oldest chord that was struck in the game and has not been taken, or 0. */
unsigned fg_x_keys_take(struct fg_x_keys *keys);

/* Ends the thread, whatever the server does. Accepts nullptr. */
void fg_x_keys_stop(struct fg_x_keys *keys);
