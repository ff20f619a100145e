/*
 * Reads the keys' symbols from a keymap in the flat form that a compositor sends. Any thread.
 * libxkbcommon's compiler would leave a quarter of a MiB or more of freed heap resident in the game.
 */
#pragma once

#include "overlay/input/keyboard.h"

enum { FG_XKB_LAYOUTS = 4, FG_XKB_LEVELS = 4, FG_XKB_COLUMNS = FG_XKB_LAYOUTS * FG_XKB_LEVELS };

/* In the columns of an fg_keymap: as on X, every layout's plain and shifted symbols come before those of AltGr. */
struct fg_xkb_symbols {
    uint32_t of[FG_KEYCODE_LIMIT][FG_XKB_COLUMNS];
};

/* Sets those that it finds. `named` gives the keysym of a name, or 0. */
void fg_xkb_read(const char *text, uint32_t (*named)(const char *name), struct fg_xkb_symbols *symbols);
