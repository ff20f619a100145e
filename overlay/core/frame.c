#include "overlay/core/frame.h"

#include <string.h>
#include <unistd.h>

/* At very high frame rates the collector is woken early, which keeps the ring and the log's batches small. */
enum { FRAMES_PER_WAKE = 8192 };

FG_HOT bool fg_frame_take_turn(struct fg_link *link, uint64_t surface, int64_t now_ns, struct fg_turn *turn)
{
    struct fg_stream *stream = fg_stream_lock(&link->streams, surface, now_ns);

    if (!stream)
        return false;
    const bool taken = fg_frame_retake_turn(stream);
    turn->stream = stream;
    turn->place = (size_t)(stream - link->streams.places);
    turn->opened_ns = stream->opened_ns;
    turn->frame = stream->frames;
    memcpy(turn->frame_ms, fg_stream_graph(stream), sizeof turn->frame_ms);
    fg_flag_unlock(&stream->busy);
    return taken;
}

FG_COLD static void give_up(struct fg_link *link)
{
    if (atomic_exchange(&link->state, FG_OFF) == FG_RUNNING)
        link->notify("off: out of memory");
}

FG_COLD static void start(struct fg_link *link)
{
    if (link->admit())
        fg_pacing_start(link);
    link->boot();
}

static void stamp_gpu_times(struct fg_stream *stream, const struct fg_gpu_times *gpu_times)
{
    for (unsigned i = 0; i < gpu_times->count; i++)
        fg_stream_stamp_other(stream, gpu_times->stamps[i]);
}

FG_HOT bool fg_frame_count(struct fg_link *link, enum fg_api api, uint64_t surface, struct fg_stamp stamp,
                           const struct fg_gpu_times *gpu_times, uint32_t edition, struct fg_counted *counted)
{
    if (link->state == FG_INERT)
        start(link);
    if (link->state != FG_RUNNING)
        return false;
    struct fg_stream *stream = fg_stream_lock(&link->streams, surface, stamp.ns);
    if (!stream) {
        give_up(link);
        return false;
    }
    if (!stream->frames || !pthread_equal(stream->presenter_handle, pthread_self())) { /* spares a system call */
        stream->presenter_handle = pthread_self();
        stream->presenter = gettid();
    }
    stamp_gpu_times(stream, gpu_times);
    fg_stream_stamp_calls(&link->streams, stream, api);
    *counted = (struct fg_counted){stream, (size_t)(stream - link->streams.places),
                                   fg_stream_stamp(&link->streams, stream, stamp), stream->described != edition};
    stream->described = edition;
    fg_flag_unlock(&stream->busy);
    if (counted->id.frame % FRAMES_PER_WAKE == 0)
        fg_event_signal(&link->wake);
    return true;
}

void fg_frame_add_gpu_times(struct fg_link *link, uint64_t surface, const struct fg_gpu_times *gpu_times)
{
    struct fg_stream *stream = link->state == FG_RUNNING ? fg_stream_lock_existing(&link->streams, surface) : nullptr;

    if (!stream)
        return;
    stamp_gpu_times(stream, gpu_times);
    fg_flag_unlock(&stream->busy);
}

void fg_frame_add_count(struct fg_stream *stream, struct fg_frame_id id, unsigned work, double count,
                        const char *reason)
{
    struct fg_stamp stamp = {.frame = id.frame, .stream = id.stream, .count = count, .work = work};

    stamp.kind = reason ? FG_STAMP_NO_COUNT : FG_STAMP_COUNT;
    if (reason)
        stamp.reason = reason;
    fg_flag_lock(&stream->busy);
    fg_stream_stamp_other(stream, stamp);
    fg_flag_unlock(&stream->busy);
}

void fg_frame_describe(struct fg_link *link, const struct fg_counted *counted, const struct fg_graphics *graphics)
{
    struct fg_description *description = malloc(sizeof *description);

    if (!description)
        return;
    *description = (struct fg_description){counted->id.stream, *graphics};
    free(atomic_exchange(&counted->stream->description, description));
    fg_event_signal(&link->wake);
}

bool fg_frame_set_size(struct fg_link *link, struct fg_stream *stream, uint32_t width, uint32_t height)
{
    const uint32_t packed = width <= UINT16_MAX && height <= UINT16_MAX ? width << 16 | height : 0;

    if (atomic_exchange(&stream->size, packed) == packed)
        return false;
    fg_event_signal(&link->wake);
    return true;
}
