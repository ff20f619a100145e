/*
 * Tells from a keyboard's presses and releases when a chord is struck. It knows which keys are down, and nothing of
 * what was typed. Keys are X's keycodes, which are the kernel's plus 8. One thread at a time.
 */
#pragma once

#include "collector/settings/chord.h"
#include "collector/settings/controls.h"

enum { FG_FIRST_KEYCODE = 8, FG_KEYCODE_LIMIT = 1024, FG_TWIN_LIMIT = 3 };

struct fg_chords {
    struct fg_chord of[FG_ACTION_COUNT];
};

/* A key has a row of keysyms. Earlier columns are of the earlier layouts, and need fewer modifiers. */
struct fg_keymap {
    unsigned keycode_limit, columns;
    uint32_t (*symbol)(const void *context, unsigned keycode, unsigned column); /* 0 for none */
    const void *context;
};

/* Zeroed storage has no key down and no chords. */
struct fg_keyboard {
    bool is_down[FG_KEYCODE_LIMIT];
    struct fg_binding {
        unsigned count;
        struct fg_bound_key {
            uint16_t keycodes[2][FG_TWIN_LIMIT]; /* any of them will do; 0 for none */
            bool strikes;                        /* it may be the last to go down */
        } keys[FG_CHORD_KEY_LIMIT];
    } bindings[FG_ACTION_COUNT];
};

/* Finds the chords' keys. Those that are down stay so. */
void fg_keyboard_bind(struct fg_keyboard *keyboard, const struct fg_chords *chords, const struct fg_keymap *keymap);

/* For a release, and for a key that is found to be down, which strikes nothing. Both accept any keycode. */
void fg_keyboard_set(struct fg_keyboard *keyboard, uint32_t keycode, bool is_down);

/* Returns a bit for each action that this press strikes: of the chords that it completes, the longest. */
unsigned fg_keyboard_press(struct fg_keyboard *keyboard, uint32_t keycode);

void fg_keyboard_release_all(struct fg_keyboard *keyboard);
