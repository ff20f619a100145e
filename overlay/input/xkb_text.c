#include "overlay/input/xkb_text.h"

#include "collector/text.h"

#include <string.h>

#define SPACES " \t\n"

enum { NAME_SIZE = 64 };

/* From a line such as "<ESC> = 9;". `name` starts at its '<'. 0 if there is none. */
static unsigned keycode_of(const char *text, size_t size, const char *name)
{
    const size_t length = strcspn(name, ">") + 1;
    uint64_t keycode;

    for (const char *at = text; (at = memmem(at, size - (size_t)(at - text), name, length));) {
        at += length;
        const char *value = at + strspn(at, SPACES);
        if (*value++ == '=' && fg_scan_u64(&value, &keycode))
            return keycode < FG_KEYCODE_LIMIT ? (unsigned)keycode : 0;
    }
    return 0;
}

/* "a, A, { b, c } ]", of whose groups the first symbol counts. */
static void read_levels(const char *at, unsigned layout, uint32_t (*named)(const char *), uint32_t *row)
{
    for (unsigned level = 0; level < FG_XKB_LEVELS && layout < FG_XKB_LAYOUTS; level++) {
        char name[NAME_SIZE];
        at += strspn(at, SPACES);
        const bool is_group = *at == '{';
        at += strspn(at, SPACES "{");
        if (fg_format(name, sizeof name, "%.*s", (int)strcspn(at, SPACES ",]}"), at))
            row[level / 2 * 2 * FG_XKB_LAYOUTS + 2 * layout + level % 2] = named(name);
        at += is_group ? strcspn(at, "}") : 0;
        at += strcspn(at, ",]");
        if (*at++ != ',')
            return;
    }
}

/* A key has one bare list, or fields such as "symbols[Group2]= [ a, A ]", among others that have lists too. */
static void read_key(const char *at, uint32_t (*named)(const char *), uint32_t *row)
{
    const char *end = at + strcspn(at, ";");
    const char *first = at + strspn(at, SPACES "{");

    if (*first == '[')
        read_levels(first + 1, 0, named, row);
    while ((at = memmem(at, (size_t)(end - at), "symbols[", strlen("symbols[")))) {
        const unsigned layout = (unsigned)(at[strcspn(at, "0123456789]")] - '1');
        at = memchr(at, '=', (size_t)(end - at));
        if (!at)
            return;
        const char *list = at + strspn(at, SPACES "=");
        if (*list == '[')
            read_levels(list + 1, layout, named, row);
    }
}

void fg_xkb_read(const char *text, uint32_t (*named)(const char *name), struct fg_xkb_symbols *symbols)
{
    const char *section = strstr(text, "xkb_symbols");

    for (const char *at = section; at && (at = strstr(at, "key <"));) {
        const char *name = at + strlen("key ");
        at = strchr(name, '>');
        const unsigned keycode = at ? keycode_of(text, (size_t)(section - text), name) : 0;
        if (keycode)
            read_key(at + 1, named, symbols->of[keycode]);
    }
}
