#include "overlay/shim/present.h"

#include "collector/clock.h"
#include "overlay/core/boot.h"

#include <errno.h>
#include <unistd.h>

/* At very high frame rates the collector is woken early, which keeps the ring and the log's batches small. */
enum { FRAMES_PER_WAKE = 8192 };

static _Thread_local struct {
    /* The stack address of the present in progress. A flag would stay set if an X error handler left by longjmp. */
    uintptr_t presenting;
    pid_t id;
    uintptr_t current_surface;
    const void *current_context;
} thread __attribute__((tls_model("initial-exec")));

FG_COLD static void give_up(void)
{
    if (atomic_exchange(&fg_link.state, FG_OFF) == FG_RUNNING)
        fg_link.notify("off: out of memory");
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
    struct fg_stream *stream =
        renderer && !fg_link.exiting ? fg_stream_lock(&fg_link.streams, present->surface, present->ns) : NULL;
    if (stream) {
        renderer->draw(stream, (size_t)(stream - fg_link.streams.places), present);
        fg_flag_unlock(&stream->busy);
    }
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
    if (!thread.id)
        thread.id = gettid();
    const uint32_t frame = fg_stream_stamp(&fg_link.streams, stream, present->ns, thread.id);
    fg_flag_unlock(&stream->busy);
    if (frame % FRAMES_PER_WAKE == 0)
        fg_event_signal(&fg_link.wake);
}

FG_HOT void fg_present_end(const struct fg_present *present, bool succeeded)
{
    const int saved_errno = errno;

    thread.presenting = 0;
    if (succeeded && fg_link.state == FG_INERT)
        fg_boot();
    if (succeeded && fg_link.state == FG_RUNNING)
        count_frame(present);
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

    /* Inside a present, as when a signal handler shuts the game down, this thread may hold a stream already. */
    if (!renderer || !context || thread.presenting)
        return context;
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_stream *stream = &fg_link.streams.places[place];
        fg_flag_lock(&stream->busy);
        renderer->forget_context(place, context);
        fg_flag_unlock(&stream->busy);
    }
    return context;
}

void fg_forget_surface(uintptr_t surface)
{
    if (fg_link.state == FG_RUNNING && !thread.presenting)
        fg_stream_close(&fg_link.streams, surface);
}
