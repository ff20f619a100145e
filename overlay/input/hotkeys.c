#include "overlay/input/hotkeys.h"

#include "overlay/input/wayland_keys.h"
#include "overlay/input/x_keys.h"

#include <string.h>

struct fg_hotkeys {
    struct fg_link *link;
    struct fg_chords chords;
    bool has_chords;
    unsigned struck; /* a bit for each action of the latest press that has not been taken */
    bool tried_x, tried_wayland;
    struct fg_x_keys *x; /* may be nullptr */
    struct fg_wayland_keys wayland;
};

struct fg_hotkeys *fg_hotkeys_create(struct fg_link *link)
{
    struct fg_hotkeys *hotkeys = calloc(1, sizeof *hotkeys);

    if (hotkeys)
        hotkeys->link = link;
    return hotkeys;
}

void fg_hotkeys_configure(struct fg_hotkeys *hotkeys, const struct fg_settings *settings)
{
    struct fg_chords chords;
    char error[1];

    if (!hotkeys)
        return;
    hotkeys->has_chords = false;
    for (int action = 0; action < FG_ACTION_COUNT; action++) {
        fg_chord_parse(settings->keys[action], &chords.of[action], error, sizeof error); /* they have been checked */
        hotkeys->has_chords |= chords.of[action].count > 0;
    }
    if (!memcmp(&chords, &hotkeys->chords, sizeof chords))
        return;
    hotkeys->chords = chords;
    fg_wayland_keys_rebind(&hotkeys->wayland);
    if (hotkeys->x && hotkeys->has_chords) {
        fg_x_keys_configure(hotkeys->x, &chords);
    } else {
        fg_x_keys_stop(hotkeys->x);
        hotkeys->x = nullptr;
        hotkeys->tried_x = false;
    }
}

static void start_listening(struct fg_hotkeys *hotkeys)
{
    struct fg_link *link = hotkeys->link;

    if (!hotkeys->tried_x && link->windows.has_x) {
        hotkeys->tried_x = true;
        hotkeys->x = fg_x_keys_start(link, &hotkeys->chords);
    }
    if (!hotkeys->tried_wayland && link->windows.has_wayland) {
        hotkeys->tried_wayland = true;
        fg_wayland_start(link);
    }
}

bool fg_hotkeys_take(struct fg_hotkeys *hotkeys, enum fg_action *action)
{
    if (!hotkeys)
        return false;
    if (hotkeys->has_chords && !hotkeys->link->exiting)
        start_listening(hotkeys);
    if (!hotkeys->struck && hotkeys->x)
        hotkeys->struck = fg_x_keys_take(hotkeys->x);
    if (!hotkeys->struck && hotkeys->tried_wayland)
        hotkeys->struck = fg_wayland_keys_take(&hotkeys->wayland, &hotkeys->chords, hotkeys->link);
    if (!hotkeys->struck)
        return false;
    *action = (enum fg_action)__builtin_ctz(hotkeys->struck);
    hotkeys->struck &= hotkeys->struck - 1;
    return true;
}

void fg_hotkeys_destroy(struct fg_hotkeys *hotkeys)
{
    if (!hotkeys)
        return;
    fg_x_keys_stop(hotkeys->x);
    fg_wayland_keys_finish(&hotkeys->wayland);
    free(hotkeys);
}
