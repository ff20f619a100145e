#include "overlay/shim/interval.h"

#include "overlay/shim/boot.h"
#include "overlay/shim/present.h"

#include <limits.h>

enum { NONE = INT_MIN, EGL_DEFAULT_INTERVAL = 1 };

/* EGL cannot be asked for an interval, and GLX not for the game's once ours is in force. */
static struct window {
    _Atomic uintptr_t surface;
    atomic_int own;
    atomic_int forced;            /* or NONE */
    atomic_bool refuses_negative; /* known once one has been forced */
} windows[FG_STREAM_LIMIT];

static struct window *find(uintptr_t surface)
{
    for (struct window *window = windows; window < windows + FG_COUNT(windows); window++)
        if (window->surface == surface)
            return window;
    return nullptr;
}

static struct window *add(uintptr_t surface, int own)
{
    static atomic_uint evicted;
    struct window *window = windows;

    while (window < windows + FG_COUNT(windows) &&
           !atomic_compare_exchange_strong(&window->surface, &(uintptr_t){0}, surface))
        window++;
    if (window == windows + FG_COUNT(windows))
        window = &windows[evicted++ % FG_COUNT(windows)];
    window->own = own;
    window->forced = NONE;
    window->refuses_negative = false;
    window->surface = surface;
    return window;
}

/* Our own calls come this way too, from within a swap. */
static bool is_the_games(const struct fg_interval_call *call, const struct window *window)
{
    const bool is_refused = call->interval < call->least || (window && window->refuses_negative && call->interval < 0);

    return !is_refused && !fg_present_encloses((uintptr_t)call);
}

int fg_interval_replace(const struct fg_interval_call *call)
{
    const struct window *window = call->surface ? find(call->surface) : nullptr;
    const int forced = window && is_the_games(call, window) ? window->forced : NONE;

    return forced == NONE ? call->interval : forced;
}

void fg_interval_note(const struct fg_interval_call *call)
{
    struct window *window = call->surface ? find(call->surface) : nullptr;

    if (!is_the_games(call, window) || (window && atomic_exchange(&window->own, call->interval) == call->interval))
        return; /* some games set it on every frame */
    if (!window && call->surface)
        add(call->surface, call->interval);
    fg_link.streams.pacing.gl_changes++;
}

void fg_interval_recheck(void)
{
    for (const struct window *window = windows; window < windows + FG_COUNT(windows); window++)
        if (window->surface && window->forced != NONE)
            fg_link.streams.pacing.gl_changes++;
}

void fg_interval_forget(uintptr_t surface)
{
    for (size_t i = 0; i < FG_COUNT(windows); i++)
        atomic_compare_exchange_strong(&windows[i].surface, &(uintptr_t){surface}, 0);
}

struct wish {
    int interval;    /* or NONE */
    bool is_mailbox; /* which GL does not have */
};

static struct wish read_wish(void)
{
    static const int intervals[] = {
        [FG_WISH_GAME] = NONE, [FG_WISH_OFF] = 0, [FG_WISH_ON] = 1, [FG_WISH_MAILBOX] = 1, [FG_WISH_ADAPTIVE] = -1};
    const enum fg_vsync_wish vsync = fg_link.streams.pacing.vsync;
    const int interval = fg_link.streams.pacing.gl_interval;

    if (interval != FG_GL_INTERVAL_AS_VSYNC)
        return (struct wish){interval, false};
    return (struct wish){intervals[vsync], vsync == FG_WISH_MAILBOX};
}

/* `interval` is the one in force, or NONE if it is not known. */
static void tell_if_unmet(struct wish wish, int interval)
{
    static atomic_int told = NONE;
    const int key = wish.is_mailbox ? INT_MAX : wish.interval;

    if (wish.interval == NONE || (interval == wish.interval && !wish.is_mailbox) || atomic_exchange(&told, key) == key)
        return;
    if (interval == NONE)
        fg_link.notify("vsync stays the game's: the driver has no swap interval for this window");
    else if (wish.is_mailbox)
        fg_link.notify("vsync: OpenGL has no mailbox mode, so the swap interval is %d", interval);
    else
        fg_link.notify("vsync: this window cannot have the swap interval %d, so it has %d", wish.interval, interval);
}

enum fg_gl_pacing fg_interval_enforce(const struct fg_present *present, int *interval)
{
    const struct wish wish = read_wish();
    struct window *window = find(present->surface);
    const bool was_forced = window && window->forced != NONE;

    *interval = window ? window->own : EGL_DEFAULT_INTERVAL;
    const enum fg_gl_pacing pacing = fg_window_pacing(present, interval);
    if (pacing == FG_GL_UNTOLD)
        tell_if_unmet(wish, NONE);
    if (pacing != FG_GL_INTERVAL || (wish.interval == NONE && !was_forced))
        return pacing;

    if (!window)
        window = add(present->surface, *interval);
    else if (!was_forced)
        window->own = *interval;
    const bool can_tear = fg_window_can_tear(present);
    const int nearest = wish.interval == -1 && !can_tear ? 1 : wish.interval;
    window->refuses_negative = present->system == FG_GLX && !can_tear;
    window->forced = nearest;
    *interval = nearest == NONE ? window->own : nearest;
    fg_window_set_interval(present, *interval);
    fg_window_pacing(present, interval);
    tell_if_unmet(wish, *interval);
    return pacing;
}
