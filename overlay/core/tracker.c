#include "overlay/core/tracker.h"

#include <string.h>

#define IDLE_AFTER_NS FG_SECOND

static void begin_stream(struct fg_track *track, uint32_t stream)
{
    track->stream = stream;
    track->frames = 0;
    fg_frame_stats_reset(&track->stats);
    fg_frame_stats_report(&track->stats, 0, track->values);
}

static struct fg_track *create_track(uint32_t stream)
{
    struct fg_track *track = malloc(sizeof *track);

    if (track) {
        explicit_bzero(track, sizeof *track); /* touches every page now, so that memory does not creep up later */
        begin_stream(track, stream);
    }
    return track;
}

static void take_stamp(struct fg_track *track, struct fg_stamp stamp, int64_t first_ns, struct fg_log *log)
{
    if (stamp.stream != track->stream)
        begin_stream(track, stamp.stream);
    const uint32_t lost = stamp.frame - (uint32_t)track->frames;
    const struct fg_frame frame = {
        .number = track->frames + lost,
        .stream = stamp.stream,
        .time_ns = FG_MAX(stamp.ns - first_ns, 0),
        .frame_ns = track->frames && !lost ? stamp.ns - track->last_ns : -1,
    };

    track->frames = frame.number + 1;
    track->last_ns = stamp.ns;
    if (frame.frame_ns >= 0)
        fg_frame_stats_add(&track->stats, stamp.ns, frame.frame_ns);
    if (log && lost)
        fg_log_lose(log, lost);
    if (log)
        fg_log_add(log, &frame);
}

/* The stamps of one place that come before any other place's. */
struct run {
    size_t place;
    const struct fg_stamp *stamps;
    uint32_t count;
};

static struct run earliest_run(const struct fg_streams *streams, int64_t until_ns)
{
    struct run earliest = {0};

    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct run run = {.place = place};
        run.count = fg_ring_peek(&streams->places[place].ring, &run.stamps);
        if (!run.count)
            continue;
        if (!earliest.count || run.stamps->ns < earliest.stamps->ns) {
            const struct run later = earliest;
            earliest = run;
            run = later;
        }
        if (run.count)
            until_ns = FG_MIN(until_ns, run.stamps->ns);
    }
    while (earliest.count && earliest.stamps[earliest.count - 1].ns > until_ns)
        earliest.count--;
    return earliest;
}

bool fg_tracker_drain(struct fg_tracker *tracker, struct fg_streams *streams, struct fg_log *log)
{
    const int64_t until_ns = fg_now(); /* a game faster than us must not keep us here */

    for (struct run run; (run = earliest_run(streams, until_ns)).count;) {
        struct fg_track **track = &tracker->tracks[run.place];
        if (!*track)
            *track = create_track(run.stamps->stream);
        if (!*track)
            return false;
        for (uint32_t i = 0; i < run.count; i++)
            take_stamp(*track, run.stamps[i], streams->first_ns, log);
        fg_ring_pop(&streams->places[run.place].ring, run.count);
    }
    return true;
}

/* Higher ranks win. Among idle streams, the latest does. */
static int64_t rank(const struct fg_track *track, const struct fg_stream *stream, int64_t now_ns)
{
    const uint32_t size = stream->size;
    const int64_t pixels = (int64_t)(size >> 16) * (size & 0xffff);

    if (now_ns - track->last_ns > IDLE_AFTER_NS || !stream->surface)
        return FG_MIN(track->last_ns - now_ns, -1);
    return pixels << 24 | (int64_t)track->stats.count;
}

void fg_tracker_report(struct fg_tracker *tracker, const struct fg_streams *streams, int64_t now_ns)
{
    int64_t best = INT64_MIN;

    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_track *track = tracker->tracks[place];
        if (!track)
            continue;
        fg_frame_stats_report(&track->stats, now_ns, track->values);
        const int64_t own = rank(track, &streams->places[place], now_ns);
        if (own > best) {
            best = own;
            tracker->main = place;
        }
    }
}

void fg_tracker_finish(struct fg_tracker *tracker)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        free(tracker->tracks[place]);
    *tracker = (struct fg_tracker){0};
}
