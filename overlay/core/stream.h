/*
 * A stream is the frames presented to one surface. The game's threads stamp them; the collector reads the ring and
 * posts pictures. The game's threads exclude each other with `busy`, which the collector never takes and which is never
 * held across a call into a driver. Drawing is guarded by `drawing`, for which only the exit waits.
 */
#pragma once

#include "collector/frames/graphics.h"
#include "collector/frames/ring.h"
#include "collector/named.h"
#include "overlay/core/cadence.h"
#include "overlay/core/pacing.h"
#include "overlay/core/pulse.h"
#include "overlay/hud/mailbox.h"

#include <pthread.h>
#include <sys/types.h>
#include <time.h>

/* With more surfaces than this, the one that presented longest ago gives up its place and later starts a new stream. */
enum { FG_STREAM_LIMIT = 16 };

struct fg_frame_id {
    uint32_t stream, frame;
};

struct fg_description {
    uint32_t stream;
    struct fg_graphics graphics;
};

/* The game's calls into one graphics API so far, from all of its threads. Both wrap. */
struct fg_calls {
    _Atomic uint32_t builds;
    _Atomic uint32_t submits; /* only while the counters are on */
};

struct fg_stream {
    _Atomic uint64_t surface; /* 0 if the place is free */
    _Atomic int64_t last_ns;
    _Atomic int64_t bystood_ns; /* when its thread last ended a wait of the limiter for another stream */
    atomic_bool busy, drawing;

    /* For the collector. */
    _Atomic uint32_t size;                      /* the renderer's: width << 16 | height, in pixels; 0 if unknown */
    struct fg_description *_Atomic description; /* from malloc; the collector takes it */
    const char *_Atomic untimed;                /* the renderer's: why the GPU cannot be timed, or nullptr */
    const char *_Atomic uncounted;              /* the renderer's: why nothing can be counted, or nullptr */
    _Atomic pid_t presenter;                    /* the thread that presented last */
    struct fg_ring ring;
    struct fg_mailbox mailbox;

    struct fg_pulse pulse;

    /* Under `busy`. */
    pthread_t presenter_handle;
    bool has_id;
    uint32_t id, frames;
    uint32_t builds, submits; /* the API's calls at the latest present */
    uint32_t described;       /* the edition of the last description; 0 for none */
    int64_t opened_ns;
    struct fg_cadence cadence;
    uint32_t held_frame; /* the latest that the cadence has seen */
    uint32_t graph_start;
    float graph_ms[2 * FG_GRAPH_FRAMES]; /* written twice over, so that the newest frames always lie in one piece */
};

/* Zeroed storage has no streams. */
struct fg_streams {
    atomic_bool opening; /* excludes other openers */
    _Atomic uint32_t started;
    _Atomic int64_t first_ns; /* of the first present that was stamped */

    /* By enum fg_api. A stream has those of its own API, so GL that runs on Vulkan is counted once. */
    struct fg_calls calls[FG_API_VULKAN + 1];

    /* From the settings; constant. */
    bool counters_on;
    const char *gpu_events; /* the list, up to the end of its line; nullptr if it is empty */

    struct fg_pacing pacing;

    struct fg_stream places[FG_STREAM_LIMIT];
};

/* Sleeping lets the holder run even if the waiter is a real-time thread on the same CPU. */
static inline void fg_flag_lock(atomic_bool *flag)
{
    while (atomic_exchange_explicit(flag, true, memory_order_acquire))
        nanosleep(&(struct timespec){0, 20000}, nullptr);
}

static inline void fg_flag_unlock(atomic_bool *flag)
{
    atomic_store_explicit(flag, false, memory_order_release);
}

/* Finds or opens a surface's stream and takes `busy`. nullptr if memory ran out. */
__attribute__((nonnull)) struct fg_stream *fg_stream_lock(struct fg_streams *streams, uint64_t surface, int64_t now_ns);

/* The same without opening one. nullptr if the surface has no stream. */
struct fg_stream *fg_stream_lock_existing(struct fg_streams *streams, uint64_t surface);

/* Under `busy`. Records a present; the stamp's frame and stream are set here. */
struct fg_frame_id fg_stream_stamp(struct fg_streams *streams, struct fg_stream *stream, struct fg_stamp stamp);

/* Under `busy`. Records anything but a present; the stamp's instant is set here. */
void fg_stream_stamp_other(struct fg_stream *stream, struct fg_stamp stamp);

/* Under `busy`, before fg_stream_stamp. Records the calls since the stream's previous present. */
void fg_stream_stamp_calls(const struct fg_streams *streams, struct fg_stream *stream, enum fg_api api);

/* The counters that the setting gpu_events names, from malloc. nullptr if there are none, or memory ran out. */
struct fg_named_list *fg_streams_gpu_events(const struct fg_streams *streams);

/* Ends a surface's stream, if it has one. Never waits. */
void fg_stream_close(struct fg_streams *streams, uint64_t surface);

/* Under `busy`. FG_GRAPH_FRAMES frame times. */
static inline const float *fg_stream_graph(const struct fg_stream *stream)
{
    return stream->graph_ms + stream->graph_start;
}
