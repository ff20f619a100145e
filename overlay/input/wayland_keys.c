#include "overlay/input/wayland_keys.h"

#include "overlay/input/library.h"

#include <string.h>
#include <sys/mman.h>
#include <xkbcommon/xkbcommon.h>

#define XKB_FILE "libxkbcommon.so.0"
#define FUNCTIONS(F)                                                                                                   \
    F(xkb_context_new)                                                                                                 \
    F(xkb_context_unref)                                                                                               \
    F(xkb_keymap_new_from_buffer) F(xkb_keymap_unref) F(xkb_keymap_max_keycode) F(xkb_keymap_key_get_syms_by_level)

enum { LAYOUTS = 4, LEVELS = 4 };

struct fg_seat_keys {
    char *keymap; /* mapped, or NULL */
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

/* As on X, the plain and shifted symbols of every layout come before those that need AltGr. */
static uint32_t symbol_at(const void *keymap, unsigned keycode, unsigned column)
{
    const unsigned level = column / (2 * LAYOUTS) * 2 + column % 2;
    const xkb_keysym_t *symbols;

    return calls.xkb_keymap_key_get_syms_by_level((void *)keymap, keycode, column / 2 % LAYOUTS, level, &symbols) > 0
               ? *symbols
               : 0;
}

static void bind_chords(struct fg_seat_keys *seat, const struct fg_chords *chords, const struct fg_link *link)
{
    seat->is_bound = true;
    fg_keyboard_bind(&seat->keyboard, chords, &(struct fg_keymap){0});
    struct xkb_context *context =
        seat->keymap && has_xkb(link)
            ? calls.xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES | XKB_CONTEXT_NO_ENVIRONMENT_NAMES)
            : NULL;
    if (!context)
        return;
    struct xkb_keymap *keymap = calls.xkb_keymap_new_from_buffer(
        context, seat->keymap, strnlen(seat->keymap, seat->keymap_size), XKB_KEYMAP_FORMAT_TEXT_V1, 0);
    if (keymap)
        fg_keyboard_bind(
            &seat->keyboard, chords,
            &(struct fg_keymap){calls.xkb_keymap_max_keycode(keymap) + 1, LAYOUTS * LEVELS, symbol_at, keymap});
    calls.xkb_keymap_unref(keymap);
    calls.xkb_context_unref(context);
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
            set_keymap(keys->seats[i], NULL, 0);
        free(keys->seats[i]);
    }
}
