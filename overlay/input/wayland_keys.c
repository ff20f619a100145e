#include "overlay/input/wayland_keys.h"

#include "overlay/input/library.h"
#include "overlay/input/xkb_text.h"

#include <string.h>
#include <sys/mman.h>
#include <xkbcommon/xkbcommon.h>

#define XKB_FILE "libxkbcommon.so.0"
#define FUNCTIONS(F) F(xkb_keysym_from_name)

struct fg_seat_keys {
    char *keymap; /* mapped, or nullptr */
    size_t keymap_size;
    bool is_bound;
    struct fg_keyboard keyboard;
};

static struct {
    FUNCTIONS(FG_LIBRARY_MEMBER)
} calls;

static bool has_xkb(const struct fg_link *link)
{
    static bool was_tried;
    static bool is_found;

    if (!was_tried && !link->exiting) {
        was_tried = true;
        is_found = fg_library_find(XKB_FILE, FG_LOAD, FUNCTIONS(FG_LIBRARY_NAME), &calls);
        if (!is_found)
            link->notify("no hotkeys: on Wayland they need " XKB_FILE);
    }
    return is_found;
}

static uint32_t keysym_named(const char *name)
{
    return calls.xkb_keysym_from_name(name, XKB_KEYSYM_NO_FLAGS);
}

static uint32_t symbol_at(const void *symbols, unsigned keycode, unsigned column)
{
    return ((const struct fg_xkb_symbols *)symbols)->of[keycode][column];
}

/* The table is mapped, so that its pages go again. */
static void bind_chords(struct fg_seat_keys *seat, const struct fg_chords *chords, const struct fg_link *link)
{
    struct fg_xkb_symbols *symbols = MAP_FAILED;

    if (seat->keymap && memchr(seat->keymap, 0, seat->keymap_size) && has_xkb(link))
        symbols = mmap(nullptr, sizeof *symbols, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    seat->is_bound = true;
    if (symbols == MAP_FAILED) {
        fg_keyboard_bind(&seat->keyboard, chords, &(struct fg_keymap){});
        return;
    }
    fg_xkb_read(seat->keymap, keysym_named, symbols);
    fg_keyboard_bind(&seat->keyboard, chords,
                     &(struct fg_keymap){FG_KEYCODE_LIMIT, FG_XKB_COLUMNS, symbol_at, symbols});
    munmap(symbols, sizeof *symbols);
    madvise(seat->keymap, seat->keymap_size, MADV_DONTNEED);
}

static void set_keymap(struct fg_seat_keys *seat, char *keymap, size_t size)
{
    if (seat->keymap)
        munmap(seat->keymap, seat->keymap_size);
    seat->keymap = keymap;
    seat->keymap_size = size;
    seat->is_bound = false;
}

static unsigned follow(struct fg_seat_keys *seat, const struct fg_key_event *event, const struct fg_chords *chords,
                       const struct fg_link *link)
{
    switch (event->kind) {
    case FG_KEY_PRESSED:
        if (!seat->is_bound)
            bind_chords(seat, chords, link);
        return fg_keyboard_press(&seat->keyboard, event->value);
    case FG_KEY_RELEASED:
    case FG_KEY_HELD:
        fg_keyboard_set(&seat->keyboard, event->value, event->kind == FG_KEY_HELD);
        break;
    case FG_KEYS_LEFT:
        fg_keyboard_release_all(&seat->keyboard);
        break;
    case FG_KEYMAP:
        set_keymap(seat, event->keymap, event->value);
        break;
    }
    return 0;
}

unsigned fg_wayland_keys_take(struct fg_wayland_keys *keys, const struct fg_chords *chords, struct fg_link *link)
{
    unsigned actions = 0;

    for (struct fg_key_event event; !actions && fg_wayland_take(&event);) {
        struct fg_seat_keys **seat = &keys->seats[event.seat];
        if (!*seat)
            *seat = calloc(1, sizeof **seat);
        if (*seat)
            actions = follow(*seat, &event, chords, link);
        else if (event.keymap)
            munmap(event.keymap, event.value);
    }
    return actions;
}

void fg_wayland_keys_rebind(struct fg_wayland_keys *keys)
{
    for (size_t i = 0; i < FG_SEAT_LIMIT; i++)
        if (keys->seats[i])
            keys->seats[i]->is_bound = false;
}

void fg_wayland_keys_finish(struct fg_wayland_keys *keys)
{
    for (size_t i = 0; i < FG_SEAT_LIMIT; i++) {
        if (keys->seats[i])
            set_keymap(keys->seats[i], nullptr, 0);
        free(keys->seats[i]);
    }
}
