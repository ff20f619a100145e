#include "overlay/input/windows.h"

#include "collector/text.h"
#include "overlay/core/link.h"

#include <X11/Xlib.h> /* only for the layout of a Display */
#include <errno.h>

FG_HOT struct fg_window *fg_window_of(struct fg_windows *windows, uint64_t surface)
{
    for (size_t i = 0; i < FG_COUNT(windows->places); i++)
        if (windows->places[i].surface == surface)
            return &windows->places[i];
    return nullptr;
}

/* A handle is reused without having been destroyed after eglTerminate. */
static void note(struct fg_windows *windows, uint64_t surface, uint32_t x_id, void *wl_display)
{
    struct fg_window *window = fg_window_of(windows, surface);

    for (size_t i = 0; i < FG_COUNT(windows->places) && !window; i++)
        if (atomic_compare_exchange_strong(&windows->places[i].surface, &(uint64_t){0}, surface))
            window = &windows->places[i];
    if (!window)
        window = &windows->places[windows->noted++ % FG_COUNT(windows->places)];
    window->surface = surface;
    window->x_id = x_id;
    window->wl_display = wl_display;
    window->wl_connection = 0;
}

/* The environment is read here, as the game's X library has just done: on a thread of ours it would race setenv. */
static void note_server(struct fg_windows *windows, Display *display)
{
    const char *server = display ? DisplayString(display) : secure_getenv("DISPLAY");
    const char *authority = secure_getenv("XAUTHORITY");
    const char *home = secure_getenv("HOME");

    fg_format(windows->x_server, sizeof windows->x_server, "%s", server ? server : "");
    if (authority || home)
        fg_format(windows->x_authority, sizeof windows->x_authority, "%s%s", authority ? authority : home,
                  authority ? "" : "/.Xauthority");
    windows->has_x = true;
}

void fg_window_note_x(struct fg_link *link, uint64_t surface, void *x_display, uint32_t id)
{
    const int saved_errno = errno;

    note(&link->windows, surface, id, nullptr);
    if (!atomic_exchange(&link->windows.claims_x, true))
        note_server(&link->windows, x_display);
    errno = saved_errno;
}

void fg_window_note_wayland(struct fg_link *link, uint64_t surface, void *wl_display)
{
    note(&link->windows, surface, 0, wl_display);
    link->windows.has_wayland = true;
}

void fg_window_forget(struct fg_link *link, uint64_t surface)
{
    struct fg_window *window = surface ? fg_window_of(&link->windows, surface) : nullptr;
    const struct fg_wayland_calls *calls = link->windows.wayland;
    const int saved_errno = errno;

    if (!window)
        return;
    if (calls && link->state == FG_RUNNING && !link->exiting)
        calls->forgotten(window);
    window->x_id = 0;
    window->surface = 0;
    errno = saved_errno;
}
