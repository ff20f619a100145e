#include "overlay/shim/hooks.h"

#include "collector/util.h"
#include "overlay/shim/interval.h"
#include "overlay/shim/present.h"
#include "overlay/shim/routes.h"
#include "overlay/shim/surfaces.h"
#include "overlay/shim/watch.h"

#include <limits.h>
#include <string.h>

/* The ABI's types, so that no graphics header or library comes near the shim. */
typedef unsigned long xid;
typedef unsigned egl_boolean;

enum { DAMAGE_LIMIT = 64 };

static bool begin(struct fg_present *present, enum fg_window_system system, void *display, uintptr_t surface)
{
    present->system = system;
    present->display = display;
    present->surface = surface;
    return fg_present_begin(present);
}

FG_HOT static void glx_swap(void (*real)(void *, xid), void *display, xid drawable)
{
    struct fg_present present;
    const bool ours = begin(&present, FG_GLX, display, drawable);

    real(display, drawable);
    if (ours)
        fg_present_end(&present, true);
}

static int64_t glx_swap_at(int64_t (*real)(void *, xid, int64_t, int64_t, int64_t), void *display, xid drawable,
                           int64_t target, int64_t divisor, int64_t remainder)
{
    struct fg_present present;
    const bool ours = begin(&present, FG_GLX, display, drawable);
    const int64_t result = real(display, drawable, target, divisor, remainder);

    if (ours)
        fg_present_end(&present, result >= 0);
    return result;
}

FG_HOT static egl_boolean egl_swap(egl_boolean (*real)(void *, void *), void *display, void *surface)
{
    struct fg_present present;
    const bool ours = begin(&present, FG_EGL, display, (uintptr_t)surface);
    const egl_boolean result = real(display, surface);

    if (ours)
        fg_present_end(&present, result);
    return result;
}

/* The compositor repaints only what is named, so the panel is added. No rectangles at all means the whole surface. */
static egl_boolean egl_swap_damaged(egl_boolean (*real)(void *, void *, const int32_t *, int32_t), void *display,
                                    void *surface, const int32_t *rects, int32_t count)
{
    struct fg_present present;
    const bool ours = begin(&present, FG_EGL, display, (uintptr_t)surface);
    struct fg_rect with_panel[DAMAGE_LIMIT];

    if (present.drawn.width && rects && count >= DAMAGE_LIMIT) {
        count = 0;
    } else if (present.drawn.width && rects && count > 0) {
        memcpy(with_panel, rects, (size_t)count * sizeof *with_panel);
        with_panel[count++] = present.drawn;
        rects = (const int32_t *)with_panel;
    }
    const egl_boolean result = real(display, surface, rects, count);
    if (ours)
        fg_present_end(&present, result);
    return result;
}

static void *get_proc_address(void *(*real)(const char *), const char *name)
{
    void *function = real(name);
    const int id = fg_hook_find(name);

    return function && id >= 0 ? fg_route_through(id, function) : function;
}

static egl_boolean egl_make_current(egl_boolean (*real)(void *, void *, void *, void *), void *display, void *draw,
                                    void *read, void *context)
{
    const egl_boolean result = real(display, draw, read, context);

    if (result)
        fg_note_current((uintptr_t)draw, context);
    return result;
}

static egl_boolean egl_interval(egl_boolean (*real)(void *, int32_t), void *display, int32_t interval)
{
    const struct fg_interval_call call = {fg_current_egl_surface(), interval, INT_MIN};
    const egl_boolean result = real(display, fg_interval_replace(&call));

    if (result)
        fg_interval_note(&call);
    return result;
}

static void glx_interval_of(void (*real)(void *, xid, int), void *display, xid drawable, int interval)
{
    const struct fg_interval_call call = {drawable, interval, INT_MIN};

    real(display, drawable, fg_interval_replace(&call));
    fg_interval_note(&call);
}

/* It serves MESA's function and SGI's, which refuses 0, so ours is not passed on in the game's place. */
static int glx_interval(int (*real)(int), int interval)
{
    const struct fg_interval_call call = {fg_window_current_glx_drawable(), interval, 0};
    const int result = fg_interval_replace(&call) == interval ? real(interval) : 0;

    if (!result)
        fg_interval_note(&call);
    return result;
}

static void *glx_create(void *(*real)(void *, void *, void *, int), void *display, void *visual, void *share,
                        int direct)
{
    return fg_note_new_context(real(display, visual, share, direct));
}

static void *glx_create_typed(void *(*real)(void *, void *, int, void *, int), void *display, void *config, int type,
                              void *share, int direct)
{
    return fg_note_new_context(real(display, config, type, share, direct));
}

static void *glx_create_with(void *(*real)(void *, void *, void *, int, const int *), void *display, void *config,
                             void *share, int direct, const int *attributes)
{
    return fg_note_new_context(real(display, config, share, direct, attributes));
}

static void glx_destroy(void (*real)(void *, void *), void *display, void *context)
{
    real(display, fg_forget_context(context));
}

static void *egl_create(void *(*real)(void *, void *, void *, const int32_t *), void *display, void *config,
                        void *share, const int32_t *attributes)
{
    return fg_note_new_context(real(display, config, share, attributes));
}

static egl_boolean egl_destroy(egl_boolean (*real)(void *, void *), void *display, void *context)
{
    return real(display, fg_forget_context(context));
}

static egl_boolean egl_destroy_surface(egl_boolean (*real)(void *, void *), void *display, void *surface)
{
    fg_forget_surface((uintptr_t)surface);
    return real(display, surface);
}

void *_Atomic fg_hook_targets[FG_HOOK_COUNT][FG_ROUTES];

/* The other routes are handed out only once they lead somewhere, which keeps their many entries small. */
static inline void *target_of(int id, int route, const void *caller)
{
    void *target = atomic_load_explicit(&fg_hook_targets[id][route], memory_order_acquire);

    if (route && !target)
        __builtin_unreachable();
    return target ? target : fg_route_bind(id, caller);
}

/* A game linked to a hook that no library provides would not have started without us; its calls do nothing. */
#define RETURN(real, call) return (real) ? (call) : 0
#define DISCARD(real, call) (real) ? (call) : (void)0
#define AND(...) __VA_OPT__(, ) __VA_ARGS__

#define ENTRY(route, name, type, result, parameters, arguments, handler)                                               \
    static type name##_##route parameters                                                                              \
    {                                                                                                                  \
        void *real = target_of(FG_HOOK_##name, route, __builtin_return_address(0));                                    \
        result(real, handler(real AND arguments));                                                                     \
    }
#define EXPORTED(name, type, parameters) FG_EXPORT type name parameters __attribute__((alias(#name "_0")));
#define INDIRECT(name, type, parameters)
#define IMPORTED INDIRECT
#define FOR_COUNTERS INDIRECT
#define FOR_EVENTS INDIRECT

#define HOOK(name, linkage, type, result, parameters, ...)                                                             \
    ENTRY(0, name, type, result, parameters, __VA_ARGS__)                                                              \
    ENTRY(1, name, type, result, parameters, __VA_ARGS__)                                                              \
    ENTRY(2, name, type, result, parameters, __VA_ARGS__)                                                              \
    ENTRY(3, name, type, result, parameters, __VA_ARGS__)                                                              \
    ENTRY(4, name, type, result, parameters, __VA_ARGS__)                                                              \
    linkage(name, type, parameters)
#include "overlay/shim/hooks.def"
#undef HOOK
#undef IMPORTED
#undef FOR_COUNTERS
#undef FOR_EVENTS

const struct fg_hook fg_hooks[FG_HOOK_COUNT] = {
#define HOOK(name, linkage, ...) {#name, FG_##linkage, {name##_0, name##_1, name##_2, name##_3, name##_4}},
#include "overlay/shim/hooks.def"
#undef HOOK
};
