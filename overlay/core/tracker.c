#include "overlay/core/tracker.h"

#include <string.h>

#define IDLE_AFTER_NS FG_SECOND

/* GPU times are read at later presents, so the rows of a slow game wait for as long as some of its frames take. */
#define LEAST_PATIENCE_NS (100 * FG_MS)
#define MOST_PATIENCE_NS (2 * FG_SECOND)
enum { PATIENCE_FRAMES = 5 };

static void begin_stream(struct fg_track *track, uint32_t stream)
{
    track->stream = stream;
    track->frames = 0;
    fg_frame_stats_reset(&track->stats);
    track->split = (struct fg_split){};
    track->builds = track->submits = 0;
    track->held_ns = track->period_ns = 0;
    track->work = (struct fg_work){};
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        fg_value_miss(&track->values[id], FG_STALE, "waiting for a second frame");
}

static struct fg_track *create_track(const struct fg_streams *streams, uint32_t stream)
{
    struct fg_track *track = malloc(sizeof *track);

    if (track) {
        explicit_bzero(track, sizeof *track); /* touches every page now, so that memory does not creep up later */
        track->gpu_events = fg_streams_gpu_events(streams);
        begin_stream(track, stream);
    }
    return track;
}

/* `frame` has its time. */
static void take_work(struct fg_track *track, const struct fg_stamp *stamp, bool counters_on, struct fg_frame *frame)
{
    for (unsigned id = 0; id < FG_WORK_COUNT; id++)
        frame->work[id] = id < FG_WORK_STATISTICS && stamp->counted ? FG_WORK_AWAITED : -1;
    if (frame->frame_ns >= 0)
        fg_work_add(&track->work, FG_WORK_BUILDS, frame->work[FG_WORK_BUILDS] = track->builds);
    if (frame->frame_ns >= 0 && counters_on)
        fg_work_add(&track->work, FG_WORK_SUBMITS, frame->work[FG_WORK_SUBMITS] = track->submits);
    track->builds = track->submits = 0;
    track->work.frames++;
}

static void take_present(struct fg_tracker *tracker, struct fg_track *track, const struct fg_stamp *stamp,
                         const struct fg_streams *streams, const struct fg_frame_sink *sink)
{
    if (stamp->stream != track->stream)
        begin_stream(track, stamp->stream);
    const uint32_t lost = stamp->frame - (uint32_t)track->frames;
    const bool follows = track->frames && !lost;
    const int64_t between_ns = FG_MAX(stamp->ns - track->returned_ns, 0);
    const int64_t held_ns = FG_MIN(track->held_ns, between_ns);
    struct fg_frame frame = {
        .number = track->frames + lost,
        .stream = stamp->stream,
        .bound = track->split.bound,
        .time_ns = FG_MAX(stamp->ns - streams->first_ns, 0),
        .frame_ns = follows ? stamp->ns - track->last_ns : -1,
        .cpu_ns = follows ? between_ns - held_ns : -1,
        .present_ns = stamp->length_ns,
        .limiter_ns = follows && track->period_ns ? held_ns : -1,
        .gpu_ns = -1,
        .gpu_span_ns = -1,
        .period_ns = track->period_ns,
    };
    const int64_t usual_ns = FG_MAX(frame.frame_ns, stamp->length_ns);
    const int64_t due_ns = stamp->ns + FG_CLAMP(PATIENCE_FRAMES * usual_ns, LEAST_PATIENCE_NS, MOST_PATIENCE_NS);

    take_work(track, stamp, streams->counters_on, &frame);
    track->frames = frame.number + 1;
    track->held_ns = track->period_ns = 0;
    track->last_ns = stamp->ns;
    track->returned_ns = stamp->ns + stamp->length_ns;
    if (follows) {
        fg_frame_stats_add(&track->stats, stamp->ns, frame.frame_ns);
        fg_split_add(&track->split, &frame, stamp->acquire_us * INT64_C(1000));
    }
    if (sink && lost)
        sink->lose(sink->context, lost);
    fg_waiting_add(&tracker->waiting, sink, &frame, due_ns, stamp->kind == FG_STAMP_TIMED_PRESENT);
}

static void take_gpu_time(struct fg_tracker *tracker, struct fg_track *track, const struct fg_stamp *stamp,
                          const struct fg_frame_sink *sink)
{
    const bool span = stamp->kind == FG_STAMP_GPU_SPAN;

    if (stamp->stream == track->stream && stamp->length_ns >= 0)
        fg_split_add_gpu(&track->split, stamp->length_ns, stamp->least_us * INT64_C(1000));
    fg_waiting_fill(&tracker->waiting, sink, stamp->stream, stamp->frame, span ? -1 : stamp->length_ns,
                    span ? stamp->length_ns : -1, stamp->least_us * INT64_C(1000));
}

/* A context that draws to several windows finds the counts of one's frames at the swaps of another. */
static void take_count(struct fg_tracker *tracker, const struct fg_stamp *stamp, const struct fg_frame_sink *sink)
{
    const bool known = stamp->kind == FG_STAMP_COUNT;

    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_track *track = tracker->tracks[place];
        if (!track || track->stream != stamp->stream)
            continue;
        if (known)
            fg_work_add(&track->work, stamp->work, stamp->count);
        else
            fg_work_miss(&track->work, stamp->work, stamp->reason);
        break;
    }
    if (stamp->work < FG_WORK_COUNT)
        fg_waiting_fill_work(&tracker->waiting, sink, stamp->stream, stamp->frame, stamp->work,
                             known ? stamp->count : -1);
}

static void take_stamp(struct fg_tracker *tracker, struct fg_track *track, const struct fg_stamp *stamp,
                       const struct fg_streams *streams, const struct fg_frame_sink *sink)
{
    if (stamp->kind < FG_STAMP_GPU) {
        take_present(tracker, track, stamp, streams, sink);
    } else if (stamp->kind < FG_STAMP_CALLS) {
        take_gpu_time(tracker, track, stamp, sink);
    } else if (stamp->kind == FG_STAMP_CALLS) {
        track->builds = stamp->builds;
        track->submits = stamp->submits;
    } else if (stamp->kind == FG_STAMP_HOLD) {
        track->held_ns += stamp->length_ns;
        track->period_ns = FG_MAX(track->period_ns, stamp->period_us * INT64_C(1000));
    } else {
        take_count(tracker, stamp, sink);
    }
}

static void take_description(struct fg_track *track, struct fg_stream *stream)
{
    struct fg_description *description = atomic_exchange(&stream->description, nullptr);

    track->description = *description;
    free(description);
}

const struct fg_graphics *fg_track_graphics(const struct fg_track *track)
{
    static const struct fg_graphics unknown;
    return track->description.stream == track->stream ? &track->description.graphics : &unknown;
}

/* The stamps of one place that come before any other place's. */
struct run {
    size_t place;
    const struct fg_stamp *stamps;
    uint32_t count;
};

static struct run earliest_run(const struct fg_streams *streams, int64_t until_ns)
{
    struct run earliest = {};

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

bool fg_tracker_drain(struct fg_tracker *tracker, struct fg_streams *streams, const struct fg_frame_sink *sink)
{
    const int64_t until_ns = fg_now(); /* a game faster than us must not keep us here */

    for (struct run run; (run = earliest_run(streams, until_ns)).count;) {
        struct fg_track **track = &tracker->tracks[run.place];
        if (!*track)
            *track = create_track(streams, run.stamps->stream);
        if (!*track)
            return false;
        for (uint32_t i = 0; i < run.count; i++)
            take_stamp(tracker, *track, &run.stamps[i], streams, sink);
        fg_ring_pop(&streams->places[run.place].ring, run.count);
    }
    fg_waiting_release(&tracker->waiting, sink, until_ns);
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        if (tracker->tracks[place] && streams->places[place].description)
            take_description(tracker->tracks[place], &streams->places[place]);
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

void fg_tracker_choose(struct fg_tracker *tracker, const struct fg_streams *streams, int64_t now_ns)
{
    int64_t best = INT64_MIN;

    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        const struct fg_track *track = tracker->tracks[place];
        const int64_t own = track ? rank(track, &streams->places[place], now_ns) : INT64_MIN;
        if (own > best) {
            best = own;
            tracker->main = place;
        }
    }
}

void fg_tracker_report(struct fg_tracker *tracker, const struct fg_streams *streams,
                       const struct fg_thread_load *threads, int64_t now_ns)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_track *track = tracker->tracks[place];
        if (!track)
            continue;
        const struct fg_graphics *graphics = fg_track_graphics(track);
        const char *untimed = streams->places[place].untimed;
        if (!untimed && graphics->family == FG_API_GL)
            untimed = tracker->gl_untimed;
        fg_frame_stats_report(&track->stats, now_ns, track->values);
        fg_split_report(&track->split,
                        &(struct fg_split_context){now_ns, &track->stats, graphics, threads,
                                                   streams->places[place].presenter, untimed,
                                                   streams->pacing.limit_millifps / 1000.0},
                        track->values);
        const char *uncounted = streams->places[place].uncounted;
        fg_work_report(&track->work,
                       &(struct fg_work_context){graphics->family, streams->counters_on,
                                                 uncounted ? uncounted : tracker->gl_untimed,
                                                 streams->calls[graphics->family].builds},
                       track->values, track->gpu_events);
    }
    fg_tracker_choose(tracker, streams, now_ns);
}

void fg_tracker_reset_statistics(struct fg_tracker *tracker)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        if (tracker->tracks[place])
            fg_frame_stats_reset(&tracker->tracks[place]->stats);
}

void fg_tracker_finish(struct fg_tracker *tracker)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        if (tracker->tracks[place])
            free(tracker->tracks[place]->gpu_events);
        free(tracker->tracks[place]);
    }
    fg_waiting_finish(&tracker->waiting);
    *tracker = (struct fg_tracker){};
}
