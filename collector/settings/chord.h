/* Keys that are held together, as a setting names them: "Shift_R+F12". Plain data; any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FG_CHORD_KEY_LIMIT = 5 };

/* X keysyms, with letters in lower case. The two differ only for a modifier on either side. */
struct fg_chord_key {
    uint32_t symbols[2];
};

struct fg_chord {
    unsigned count; /* 0 for none */
    struct fg_chord_key keys[FG_CHORD_KEY_LIMIT];
};

/*
 * Reads X keysym names joined by '+', in any letter case and with any spaces around them. Shift, Ctrl, Alt and Super
 * stand for either side, and 0x1008ff14 for the keysym of that number. "none" and "" have no keys.
 * On failure the chord has none either, and `error`, whose size is not 0, says why.
 */
bool fg_chord_parse(const char *text, struct fg_chord *chord, char *error, size_t size);

/* Whether fg_chord_parse takes it. */
bool fg_chord_check(const char *text, char *error, size_t size);

/* The lower case of a Latin-1 letter; any other keysym as it is. */
uint32_t fg_keysym_lower(uint32_t symbol);
