#include "overlay/shim/surfaces.h"

#include "overlay/shim/boot.h"

#include <dlfcn.h>
#include <string.h>

enum { UNSTATED = 0, OTHER = 1, XLIB = 0x31d5, WAYLAND = 0x31d8, XCB = 0x31dc };
enum { DISPLAY_LIMIT = 16, LOWEST_ADDRESS = 1 << 16 };

static struct display {
    void *_Atomic handle, *_Atomic native;
    atomic_uint platform;
} displays[DISPLAY_LIMIT];
static atomic_uint displays_noted;

static struct display *find_display(const void *handle)
{
    for (size_t i = 0; i < DISPLAY_LIMIT; i++)
        if (displays[i].handle == handle)
            return &displays[i];
    return nullptr;
}

static void *note_display(void *handle, unsigned platform, void *native)
{
    if (!handle || (platform != UNSTATED && platform != XLIB && platform != WAYLAND && platform != XCB))
        return handle;
    struct display *display = find_display(handle);
    if (!display)
        display = &displays[displays_noted++ % DISPLAY_LIMIT];
    display->platform = platform;
    display->native = native;
    display->handle = handle;
    return handle;
}

/*
 * As EGL itself has to. A wl_display starts with the address of its interface and a GBM device with that of a function,
 * while Xlib's Display starts with none in a library. With no display of the game's, only X can have a window.
 */
static unsigned guess_platform(void *const *native)
{
    Dl_info first;

    if ((uintptr_t)native < LOWEST_ADDRESS)
        return native ? OTHER : XLIB;
    if (!dladdr(*native, &first))
        return XLIB;
    return first.dli_sname && !strcmp(first.dli_sname, "wl_display_interface") ? WAYLAND : OTHER;
}

/* On X, the platform's functions take the address of the window's id, and the older one takes the id. */
static void *note_surface(void *surface, const void *handle, uintptr_t id, const void *id_address)
{
    const struct display *display = surface ? find_display(handle) : nullptr;

    if (!display)
        return surface;
    void *native = display->native;
    const unsigned stated = display->platform;
    const unsigned platform = stated == UNSTATED ? guess_platform(native) : stated;
    if (id_address && platform == XLIB)
        id = *(const unsigned long *)id_address;
    else if (id_address && platform == XCB)
        id = *(const uint32_t *)id_address;

    if (platform == WAYLAND)
        fg_window_note_wayland(&fg_link, (uintptr_t)surface, native);
    else if (platform != OTHER)
        fg_window_note_x(&fg_link, (uintptr_t)surface, stated == XLIB ? native : nullptr, (uint32_t)id);
    return surface;
}

void *fg_egl_display(void *(*real)(void *), void *native)
{
    return note_display(real(native), UNSTATED, native);
}

void *fg_egl_platform_display(void *(*real)(unsigned, void *, const void *), unsigned platform, void *native,
                              const void *attributes)
{
    return note_display(real(platform, native, attributes), platform, native);
}

void *fg_egl_surface(void *(*real)(void *, void *, uintptr_t, const void *), void *display, void *config,
                     uintptr_t window, const void *attributes)
{
    return note_surface(real(display, config, window, attributes), display, window, nullptr);
}

void *fg_egl_platform_surface(void *(*real)(void *, void *, void *, const void *), void *display, void *config,
                              void *window, const void *attributes)
{
    return note_surface(real(display, config, window, attributes), display, 0, window);
}
