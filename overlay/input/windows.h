/*
 * The windows that the game presents to, as its own threads tell of them. The shim owns the one table, in the link.
 * Takes no lock. With more windows than places, the oldest is forgotten.
 */
#pragma once

#include "overlay/core/stream.h"

#include <limits.h>

struct fg_link;

struct fg_window {
    _Atomic uint64_t surface;  /* as a stream's; 0 if the place is free */
    _Atomic uint32_t x_id;     /* or 0 */
    void *_Atomic wl_display;  /* or nullptr; known to be alive only while the surface is presented */
    _Atomic int wl_connection; /* for wayland.c; starts as 0 */
};

/* What the core has the game's threads do, since only they know when its Wayland connection is alive. */
struct fg_wayland_calls {
    void (*presented)(struct fg_window *window);
    void (*forgotten)(struct fg_window *window);
};

/* Zeroed storage has no windows. */
struct fg_windows {
    const struct fg_wayland_calls *_Atomic wayland; /* nullptr until keys are wanted from Wayland */
    atomic_bool has_wayland;
    atomic_bool has_x, claims_x;
    atomic_uint noted;
    struct fg_window places[FG_STREAM_LIMIT];

    /* Of the first X window; constant from `has_x` on. */
    char x_server[32];
    char x_authority[PATH_MAX];
};

/* `x_display` is Xlib's, or nullptr for the server that DISPLAY names. */
void fg_window_note_x(struct fg_link *link, uint64_t surface, void *x_display, uint32_t id);

void fg_window_note_wayland(struct fg_link *link, uint64_t surface, void *wl_display);

/* Accepts any surface. */
void fg_window_forget(struct fg_link *link, uint64_t surface);

/* nullptr if the surface is no window that we know of. */
struct fg_window *fg_window_of(struct fg_windows *windows, uint64_t surface);

/* After a present that was counted. */
static inline void fg_window_presented(struct fg_windows *windows, uint64_t surface)
{
    const struct fg_wayland_calls *calls = atomic_load_explicit(&windows->wayland, memory_order_acquire);

    if (calls)
        calls->presented(fg_window_of(windows, surface));
}
