#include "overlay/core/stream.h"

#include "collector/text.h"

struct fg_stream *fg_stream_lock_existing(struct fg_streams *streams, uint64_t surface)
{
    for (size_t i = 0; i < FG_STREAM_LIMIT; i++) {
        struct fg_stream *stream = &streams->places[i];
        if (atomic_load_explicit(&stream->surface, memory_order_relaxed) != surface)
            continue;
        fg_flag_lock(&stream->busy);
        if (atomic_load_explicit(&stream->surface, memory_order_relaxed) == surface)
            return stream;
        fg_flag_unlock(&stream->busy);
    }
    return nullptr;
}

static struct fg_stream *least_needed(struct fg_streams *streams)
{
    size_t oldest = 0;

    for (size_t i = 0; i < FG_STREAM_LIMIT; i++) {
        if (!streams->places[i].surface)
            return &streams->places[i];
        if (streams->places[i].last_ns < streams->places[oldest].last_ns)
            oldest = i;
    }
    return &streams->places[oldest];
}

/* The ring runs on through a change of surface: each stamp names its stream, so the collector need not catch up. */
static struct fg_stream *lock_new(struct fg_streams *streams, uint64_t surface, int64_t now_ns)
{
    struct fg_stream *stream = least_needed(streams);

    fg_flag_lock(&stream->busy);
    if (fg_ring_init(&stream->ring)) {
        fg_flag_unlock(&stream->busy);
        return nullptr;
    }
    stream->surface = surface;
    stream->last_ns = stream->opened_ns = now_ns;
    stream->size = 0;
    stream->untimed = nullptr;
    stream->uncounted = nullptr;
    stream->frames = stream->described = 0;
    stream->has_id = false;
    stream->cadence.beat_ns = 0;
    stream->pulse.period_us = 0;
    for (size_t i = 0; i < FG_COUNT(stream->graph_ms); i++)
        stream->graph_ms[i] = FG_NO_FRAME;
    return stream;
}

FG_COLD static struct fg_stream *open_stream(struct fg_streams *streams, uint64_t surface, int64_t now_ns)
{
    fg_flag_lock(&streams->opening);
    struct fg_stream *stream = fg_stream_lock_existing(streams, surface);
    if (!stream)
        stream = lock_new(streams, surface, now_ns);
    fg_flag_unlock(&streams->opening);
    return stream;
}

FG_HOT struct fg_stream *fg_stream_lock(struct fg_streams *streams, uint64_t surface, int64_t now_ns)
{
    struct fg_stream *stream = fg_stream_lock_existing(streams, surface);
    return stream ? stream : open_stream(streams, surface, now_ns);
}

FG_HOT struct fg_frame_id fg_stream_stamp(struct fg_streams *streams, struct fg_stream *stream, struct fg_stamp stamp)
{
    const int64_t last_ns = atomic_load_explicit(&stream->last_ns, memory_order_relaxed);
    const int64_t now_ns = FG_MAX(stamp.ns, last_ns); /* two threads that share a surface can finish out of order */

    if (stream->has_id) {
        float *oldest = stream->graph_ms + stream->graph_start;
        oldest[0] = oldest[FG_GRAPH_FRAMES] = fg_graph_frame((float)(now_ns - last_ns) * 1e-6F, FG_NO_HITCH);
        stream->graph_start = (stream->graph_start + 1) % FG_GRAPH_FRAMES;
    } else {
        atomic_compare_exchange_strong(&streams->first_ns, &(int64_t){0}, now_ns);
        stream->id = streams->started++;
        stream->has_id = true;
    }
    atomic_store_explicit(&stream->last_ns, now_ns, memory_order_relaxed);
    stamp.ns = now_ns;
    stamp.frame = stream->frames++;
    stamp.stream = stream->id;
    fg_ring_push(&stream->ring, stamp); /* a drop shows as a gap */
    return (struct fg_frame_id){stamp.stream, stamp.frame};
}

FG_HOT void fg_stream_stamp_other(struct fg_stream *stream, struct fg_stamp stamp)
{
    stamp.ns = atomic_load_explicit(&stream->last_ns, memory_order_relaxed);
    fg_ring_push(&stream->ring, stamp);
}

FG_HOT void fg_stream_stamp_calls(const struct fg_streams *streams, struct fg_stream *stream, enum fg_api api)
{
    const uint32_t builds = streams->calls[api].builds;
    const uint32_t submits = streams->calls[api].submits;

    if (builds == stream->builds && submits == stream->submits)
        return;
    if (stream->has_id)
        fg_stream_stamp_other(stream, (struct fg_stamp){.frame = stream->frames,
                                                        .stream = stream->id,
                                                        .builds = builds - stream->builds,
                                                        .submits = submits - stream->submits,
                                                        .kind = FG_STAMP_CALLS});
    stream->builds = builds;
    stream->submits = submits;
}

struct fg_named_list *fg_streams_gpu_events(const struct fg_streams *streams)
{
    struct fg_named_list *list = streams->gpu_events ? calloc(1, sizeof *list) : nullptr;
    char text[FG_NAMED_LIST_SIZE];
    char error[FG_NAMED_ERROR_SIZE]; /* the core reports it, when it reads the settings */

    if (!list)
        return nullptr;
    fg_find_text(streams->gpu_events, "", text, sizeof text);
    if (fg_named_parse(list, text, error) && list->count)
        return list;
    free(list);
    return nullptr;
}

void fg_stream_close(struct fg_streams *streams, uint64_t surface)
{
    for (size_t i = 0; i < FG_STREAM_LIMIT; i++)
        atomic_compare_exchange_strong(&streams->places[i].surface, &(uint64_t){surface}, 0);
}
