/* The actions whose keys were pressed while the game had the focus. Collector thread only; one for a process. */
#pragma once

#include "overlay/core/link.h"

struct fg_hotkeys;

/* nullptr if memory ran out, which the other functions accept. No key does anything until it is configured. */
struct fg_hotkeys *fg_hotkeys_create(struct fg_link *link);

/* Takes settings->keys; again whenever they may have changed. */
void fg_hotkeys_configure(struct fg_hotkeys *hotkeys, const struct fg_settings *settings);

/*
 * The oldest action that has not been taken. Never blocks. It is to be called until it returns false on every turn of
 * the collector's loop, since it also starts listening once the game has a window. A press signals link->wake.
 */
bool fg_hotkeys_take(struct fg_hotkeys *hotkeys, enum fg_action *action);

/* Ends our thread, which would otherwise keep the process alive. */
void fg_hotkeys_destroy(struct fg_hotkeys *hotkeys);
