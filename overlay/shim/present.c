#include "overlay/shim/present.h"

#include "collector/clock.h"
#include "overlay/core/frame.h"
#include "overlay/core/limiter.h"
#include "overlay/shim/boot.h"
#include "overlay/shim/describe.h"
#include "overlay/shim/imports.h"
#include "overlay/shim/interval.h"

#include <errno.h>

static thread_local struct {
    /* The stack address of the present in progress. A flag would stay set if an X error handler left by longjmp. */
    uintptr_t presenting;
    bool claimed; /* by the Vulkan layer */
    uintptr_t current_surface;
    const void *current_context;
} thread __attribute__((tls_model("initial-exec")));

FG_HOT bool fg_present_encloses(uintptr_t address)
{
    return address < thread.presenting;
}

static inline void draw(struct fg_present *present)
{
    const struct fg_renderer *renderer = fg_link.renderer;
    struct fg_turn turn;

    if (renderer && !fg_link.exiting && fg_frame_take_turn(&fg_link, present->surface, present->ns, &turn)) {
        renderer->before_swap(&turn, present);
        fg_flag_unlock(&turn.stream->drawing);
    }
}

/* The GPU is to work on the frame during the limiter's wait, which would otherwise be in its span. */
static void flush(const struct fg_present *present)
{
    const struct fg_renderer *renderer = fg_link.renderer;

    if (renderer && present->can_flush)
        renderer->flush();
}

/* A wait before the present comes last of all, and the present is taken to begin when it ends. */
static void draw_limited(struct fg_present *present)
{
    struct fg_hold hold;
    const bool holds = fg_hold_begin(&hold, &fg_link, false, present->ns);

    if (holds)
        fg_hold_join(&hold, present->surface);
    present->flushes = holds ? fg_hold_will_wait(&hold) : hold.period_ns != 0;
    if (holds && present->flushes) {
        draw(present);
        flush(present);
        fg_pulse_beat(&fg_link, present->surface, fg_hold_sleep(&hold));
        present->ns = fg_hold_end(&hold);
        return;
    }
    if (holds)
        fg_hold_sleep(&hold);
    fg_pulse_beat(&fg_link, present->surface, present->ns);
    draw(present);
}

/* Returns when the game goes on. */
static int64_t hold_after(const struct fg_present *present, int64_t returned_ns)
{
    struct fg_hold hold;

    if (!fg_hold_begin(&hold, &fg_link, true, returned_ns))
        return returned_ns;
    fg_hold_join(&hold, present->surface);
    flush(present);
    fg_hold_sleep(&hold);
    return fg_hold_end(&hold);
}

FG_HOT bool fg_present_begin(struct fg_present *present)
{
    present->drawn.width = 0;
    if (fg_present_encloses((uintptr_t)present) || fg_link.state == FG_OFF || !present->surface)
        return false;
    const int saved_errno = errno;

    thread.presenting = (uintptr_t)present;
    thread.claimed = false;
    if (!atomic_load_explicit(&fg_link.swapping, memory_order_relaxed))
        fg_link.swapping = true;
    present->ns = fg_now();
    present->seen_context = thread.current_surface == present->surface ? thread.current_context : nullptr;
    present->timed_context = nullptr;
    present->counters = nullptr;
    present->timed = present->counted = present->flushes = present->can_flush = false;
    present->gpu_times.count = 0;
    present->may_be_limited = fg_may_be_limited(&fg_link);
    if (present->may_be_limited) {
        draw_limited(present);
    } else {
        fg_pulse_beat(&fg_link, present->surface, present->ns);
        draw(present);
    }
    if (fg_link.streams.counters_on)
        fg_link.streams.calls[FG_API_GL].submits++;
    if (!present->counters && (fg_link.streams.counters_on || fg_link.streams.gpu_events))
        fg_link.uncounted_swaps++;
    errno = saved_errno;
    return true;
}

FG_COLD static void want_renderer(void)
{
    fg_boot_prepare();
    fg_link.gl_wanted = true;
    fg_event_signal(&fg_link.wake);
}

static void count_frame(const struct fg_present *present)
{
    int64_t returned_ns = fg_now();
    const struct fg_stamp stamp = {
        .ns = present->ns,
        .length_ns = returned_ns - present->ns,
        .kind = present->timed ? FG_STAMP_TIMED_PRESENT : FG_STAMP_PRESENT,
        .counted = present->counted,
    };
    struct fg_counted counted;

    if (!atomic_load_explicit(&fg_link.gl_wanted, memory_order_relaxed))
        want_renderer();
    const uint32_t edition = fg_link.streams.pacing.gl_changes + 1;
    if (!fg_frame_count(&fg_link, FG_API_GL, present->surface, stamp, &present->gpu_times, edition, &counted))
        return;
    if (counted.undescribed && present->system == FG_GLX && present->display)
        fg_window_note_x(&fg_link, present->surface, present->display, (uint32_t)present->surface);
    fg_window_presented(&fg_link.windows, present->surface);
    if (counted.undescribed && !fg_link.exiting)
        fg_gl_describe(&counted, present);
    if (present->may_be_limited)
        returned_ns = hold_after(present, returned_ns);
    const struct fg_renderer *renderer = present->timed_context || present->counters ? fg_link.renderer : nullptr;
    if (renderer && !fg_link.exiting && fg_frame_retake_turn(counted.stream)) {
        renderer->after_swap(&counted, present, returned_ns);
        fg_flag_unlock(&counted.stream->drawing);
    }
}

FG_HOT void fg_present_end(const struct fg_present *present, bool succeeded)
{
    const int saved_errno = errno;

    if (succeeded && !thread.claimed)
        count_frame(present);
    thread.presenting = 0;
    errno = saved_errno;
}

FG_HOT void fg_claim_swap(void)
{
    thread.claimed = true;
}

void fg_note_current(uintptr_t surface, const void *context)
{
    thread.current_surface = surface;
    thread.current_context = context;
}

uintptr_t fg_current_egl_surface(void)
{
    return thread.current_surface;
}

static void *forget_context(void *context, bool is_new)
{
    const struct fg_renderer *renderer = fg_link.renderer;

    if (renderer && context)
        renderer->forget_context(context, is_new);
    return context;
}

void *fg_note_new_context(void *context)
{
    if (context) {
        fg_imports_start();
        fg_interval_recheck();
    }
    return forget_context(context, true);
}

void *fg_forget_context(void *context)
{
    return forget_context(context, false);
}

void fg_forget_surface(uintptr_t surface)
{
    fg_interval_forget(surface);
    fg_window_forget(&fg_link, surface);
    if (fg_link.state == FG_RUNNING)
        fg_stream_close(&fg_link.streams, surface);
}
