#include "overlay/shim/present.h"

#include "collector/clock.h"
#include "overlay/core/boot.h"

#include <errno.h>
#include <string.h>

/* At very high frame rates the collector is woken early, which keeps the ring and the log's batches small. */
enum { FRAMES_PER_WAKE = 8192 };

static _Thread_local struct {
    /* The stack address of the present in progress. A flag would stay set if an X error handler left by longjmp. */
    uintptr_t presenting;
    uintptr_t current_surface;
    const void *current_context;
} thread __attribute__((tls_model("initial-exec")));

FG_COLD static void give_up(void)
{
    if (atomic_exchange(&fg_link.state, FG_OFF) == FG_RUNNING)
        fg_link.notify("off: out of memory");
}

/* A driver may wait for a lock that another of the game's threads holds, so no thread ever waits for this drawing. */
static void draw(const struct fg_renderer *renderer, struct fg_present *present)
{
    struct fg_stream *stream = fg_stream_lock(&fg_link.streams, present->surface, present->ns);
    struct fg_turn turn;

    if (!stream)
        return;
    const bool taken = atomic_load_explicit(&stream->drawing, memory_order_acquire);
    if (!taken)
        atomic_store_explicit(&stream->drawing, true, memory_order_relaxed);
    turn.stream = stream;
    turn.place = (size_t)(stream - fg_link.streams.places);
    turn.opened_ns = stream->opened_ns;
    memcpy(turn.frame_ms, fg_stream_graph(stream), sizeof turn.frame_ms);
    fg_flag_unlock(&stream->busy);
    if (!taken) {
        renderer->draw(&turn, present);
        fg_flag_unlock(&stream->drawing);
    }
}

FG_HOT bool fg_present_begin(struct fg_present *present)
{
    if ((uintptr_t)present < thread.presenting || fg_link.state == FG_OFF || !present->surface)
        return false;
    const int saved_errno = errno;

    thread.presenting = (uintptr_t)present;
    present->ns = fg_now();
    present->seen_context = thread.current_surface == present->surface ? thread.current_context : NULL;
    const struct fg_renderer *renderer = fg_link.renderer;
    if (renderer && !fg_link.exiting)
        draw(renderer, present);
    errno = saved_errno;
    return true;
}

static void count_frame(const struct fg_present *present)
{
    struct fg_stream *stream = fg_stream_lock(&fg_link.streams, present->surface, present->ns);
    if (!stream) {
        give_up();
        return;
    }
    const uint32_t frame = fg_stream_stamp(&fg_link.streams, stream, present->ns);
    fg_flag_unlock(&stream->busy);
    if (frame % FRAMES_PER_WAKE == 0)
        fg_event_signal(&fg_link.wake);
}

FG_HOT void fg_present_end(const struct fg_present *present, bool succeeded)
{
    const int saved_errno = errno;

    if (succeeded && fg_link.state == FG_INERT)
        fg_boot();
    if (succeeded && fg_link.state == FG_RUNNING)
        count_frame(present);
    thread.presenting = 0;
    errno = saved_errno;
}

void fg_note_current(uintptr_t surface, const void *context)
{
    thread.current_surface = surface;
    thread.current_context = context;
}

void *fg_forget_context(void *context)
{
    const struct fg_renderer *renderer = fg_link.renderer;

    if (renderer && context)
        renderer->forget_context(context);
    return context;
}

void fg_forget_surface(uintptr_t surface)
{
    if (fg_link.state == FG_RUNNING)
        fg_stream_close(&fg_link.streams, surface);
}
