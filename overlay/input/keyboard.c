#include "overlay/input/keyboard.h"

#include "collector/util.h"

#include <X11/keysym.h>
#include <linux/input-event-codes.h>
#include <string.h>

/* Where a US keyboard has it, or 0. */
static unsigned us_keycode(uint32_t symbol)
{
    static const struct {
        unsigned first;
        char symbols[14];
    } rows[] = {
        {KEY_1, "1234567890-="}, {KEY_Q, "qwertyuiop[]"}, {KEY_A, "asdfghjkl;'`"}, {KEY_BACKSLASH, "\\zxcvbnm,./"}};

    for (size_t i = 0; i < FG_COUNT(rows); i++)
        for (unsigned place = 0; rows[i].symbols[place]; place++)
            if (symbol == (uint32_t)rows[i].symbols[place])
                return FG_FIRST_KEYCODE + rows[i].first + place;
    return symbol == XK_Alt_R ? FG_FIRST_KEYCODE + KEY_RIGHTALT : 0;
}

/* A letter of another alphabet, a dead key or AltGr. */
static bool is_national(uint32_t symbol)
{
    return symbol > XK_asciitilde && (symbol < XK_BackSpace || symbol > XK_Delete);
}

static void find_keycodes(const struct fg_keymap *keymap, uint32_t symbol, uint16_t keycodes[FG_TWIN_LIMIT])
{
    const unsigned limit = FG_MIN(keymap->keycode_limit, FG_KEYCODE_LIMIT);
    const unsigned usual = us_keycode(symbol);
    unsigned count = 0;

    for (unsigned column = 0; column < keymap->columns && !count; column++)
        for (unsigned keycode = FG_FIRST_KEYCODE; keycode < limit && count < FG_TWIN_LIMIT; keycode++)
            if (fg_keysym_lower(keymap->symbol(keymap->context, keycode, column)) == symbol)
                keycodes[count++] = (uint16_t)keycode;
    if (!count && usual && usual < limit && keymap->columns && is_national(keymap->symbol(keymap->context, usual, 0)))
        keycodes[0] = (uint16_t)usual;
}

static bool is_modifier(const struct fg_chord_key *key)
{
    const uint32_t symbol = key->symbols[0];

    return (symbol >= XK_Shift_L && symbol <= XK_Hyper_R) || symbol == XK_ISO_Level3_Shift || symbol == XK_Mode_switch;
}

static void bind_chord(struct fg_binding *binding, const struct fg_chord *chord, const struct fg_keymap *keymap)
{
    bool only_modifiers = true;

    *binding = (struct fg_binding){.count = chord->count};
    for (unsigned i = 0; i < chord->count; i++)
        only_modifiers &= is_modifier(&chord->keys[i]);
    for (unsigned i = 0; i < chord->count; i++) {
        for (size_t side = 0; side < 2; side++)
            find_keycodes(keymap, chord->keys[i].symbols[side], binding->keys[i].keycodes[side]);
        binding->keys[i].strikes = only_modifiers || !is_modifier(&chord->keys[i]);
    }
}

void fg_keyboard_bind(struct fg_keyboard *keyboard, const struct fg_chords *chords, const struct fg_keymap *keymap)
{
    for (int action = 0; action < FG_ACTION_COUNT; action++)
        bind_chord(&keyboard->bindings[action], &chords->of[action], keymap);
}

static bool is_keycode(uint32_t keycode)
{
    return keycode >= FG_FIRST_KEYCODE && keycode < FG_KEYCODE_LIMIT;
}

void fg_keyboard_set(struct fg_keyboard *keyboard, uint32_t keycode, bool is_down)
{
    if (is_keycode(keycode))
        keyboard->is_down[keycode] = is_down;
}

static bool completes(const struct fg_keyboard *keyboard, const struct fg_binding *binding, uint32_t pressed)
{
    bool is_struck = false;

    for (const struct fg_bound_key *key = binding->keys; key < binding->keys + binding->count; key++) {
        bool is_down = false;
        for (size_t i = 0; i < sizeof key->keycodes / sizeof **key->keycodes; i++) {
            const uint16_t keycode = key->keycodes[i / FG_TWIN_LIMIT][i % FG_TWIN_LIMIT];
            is_down |= keyboard->is_down[keycode];
            is_struck |= key->strikes && keycode == pressed;
        }
        if (!is_down)
            return false;
    }
    return is_struck;
}

unsigned fg_keyboard_press(struct fg_keyboard *keyboard, uint32_t keycode)
{
    unsigned actions = 0;
    unsigned longest = 0;

    if (!is_keycode(keycode) || keyboard->is_down[keycode])
        return 0;
    keyboard->is_down[keycode] = true;
    for (int action = 0; action < FG_ACTION_COUNT; action++) {
        const struct fg_binding *binding = &keyboard->bindings[action];
        if (binding->count < longest || !completes(keyboard, binding, keycode))
            continue;
        actions = (binding->count == longest ? actions : 0) | 1U << action;
        longest = binding->count;
    }
    return actions;
}

void fg_keyboard_release_all(struct fg_keyboard *keyboard)
{
    memset(keyboard->is_down, 0, sizeof keyboard->is_down);
}
