#include "collector/settings/chord.h"

#include "collector/nearest.h"
#include "collector/settings/controls.h"
#include "collector/text.h"

#include <X11/XF86keysym.h>
#include <X11/keysym.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t"

enum { LAST_KEYSYM = 0x1fffffff };

/* With no pointers, so that a process which reads no chord never touches it. */
static const struct name {
    char text[23];
    bool either_side; /* the right one's keysym follows the left one's */
    uint32_t symbol;
} names[] = {
    {"Shift", true, XK_Shift_L}, {"Ctrl", true, XK_Control_L}, {"Control", true, XK_Control_L},
    {"Alt", true, XK_Alt_L},     {"Super", true, XK_Super_L},
#define KEY(name) {#name, false, XK_##name},
#define MEDIA(name) {"XF86" #name, false, XF86XK_##name},
#include "collector/settings/keysyms.def"
};

uint32_t fg_keysym_lower(uint32_t symbol)
{
    const bool is_upper =
        (symbol >= XK_A && symbol <= XK_Z) || (symbol >= XK_Agrave && symbol <= XK_THORN && symbol != XK_multiply);

    return is_upper ? symbol + (XK_a - XK_A) : symbol;
}

/* Not strcasecmp, which follows the game's locale. */
static bool same_name(const char *a, const char *b)
{
    for (; fg_keysym_lower((unsigned char)*a) == fg_keysym_lower((unsigned char)*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

/* A character that is its own keysym, or a keysym's number. 0 for anything else. */
static uint32_t unnamed_symbol(const char *name)
{
    if (name[0] > ' ' && name[0] <= '~' && !name[1])
        return (uint32_t)name[0];
    if (name[0] != '0' || (name[1] != 'x' && name[1] != 'X') || name[2 + strspn(name + 2, "0123456789abcdefABCDEF")])
        return 0;
    const unsigned long number = strtoul(name + 2, nullptr, 16);
    return number <= LAST_KEYSYM ? (uint32_t)number : 0;
}

static bool find_key(const char *name, struct fg_chord_key *key)
{
    key->symbols[0] = key->symbols[1] = fg_keysym_lower(unnamed_symbol(name));
    for (const struct name *known = names; known < names + FG_COUNT(names) && !key->symbols[0]; known++)
        if (same_name(name, known->text))
            *key = (struct fg_chord_key){{known->symbol, known->symbol + known->either_side}};
    return key->symbols[0];
}

static bool has_key(const struct fg_chord *chord, const struct fg_chord_key *key)
{
    for (unsigned i = 0; i < chord->count; i++)
        if (chord->keys[i].symbols[0] == key->symbols[0] || chord->keys[i].symbols[1] == key->symbols[1])
            return true;
    return false;
}

static void tell_unknown(const char *name, char *error, size_t size)
{
    struct fg_nearest nearest = {.typed = name};

    fg_format(error, size, "no key is named '%s'", name);
    fg_make_printable(error);
    for (size_t i = 0; i < FG_COUNT(names); i++)
        fg_nearest_offer(&nearest, names[i].text);
    fg_nearest_suggest(&nearest, error, size);
}

static bool add_key(struct fg_chord *chord, const char *name, char *error, size_t size)
{
    struct fg_chord_key key;

    if (!*name) {
        fg_format(error, size, "a key is missing beside a '+'; that key itself is named plus");
    } else if (!find_key(name, &key)) {
        tell_unknown(name, error, size);
    } else if (has_key(chord, &key)) {
        fg_format(error, size, "the key '%s' is there twice", name);
    } else if (chord->count == FG_CHORD_KEY_LIMIT) {
        fg_format(error, size, "more than %d keys", FG_CHORD_KEY_LIMIT);
    } else {
        chord->keys[chord->count++] = key;
        return true;
    }
    return false;
}

static char *trim(char *text)
{
    text += strspn(text, SPACES);
    for (size_t length = strlen(text); length && strchr(SPACES, text[length - 1]); length--)
        text[length - 1] = 0;
    return text;
}

bool fg_chord_parse(const char *text, struct fg_chord *chord, char *error, size_t size)
{
    struct fg_chord parsed = {};
    char copy[FG_CHORD_TEXT_SIZE];

    *chord = parsed;
    if (!fg_format(copy, sizeof copy, "%s", text)) {
        fg_format(error, size, "longer than %zu characters", sizeof copy - 1);
        return false;
    }
    char *rest = trim(copy);
    if (!*rest || same_name(rest, "none"))
        return true;
    for (char *name; (name = strsep(&rest, "+"));)
        if (!add_key(&parsed, trim(name), error, size))
            return false;
    *chord = parsed;
    return true;
}

bool fg_chord_check(const char *text, char *error, size_t size)
{
    struct fg_chord chord;

    return fg_chord_parse(text, &chord, error, size);
}
