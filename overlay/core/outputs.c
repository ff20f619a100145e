#include "overlay/core/outputs.h"

#define FLUSH_PERIOD_NS (125 * FG_MS) /* half of what a crash may lose */
#define WARN_AFTER_NS (2800 * FG_MS)  /* just before the exit goes on without us */
#define PATIENCE_NS (4 * FG_SECOND)

static void add_frame(void *context, const struct fg_frame *frame)
{
    struct fg_outputs *outputs = context;
    const struct fg_outlet *outlet = &outputs->outlet;

    if (outputs->logging.log)
        fg_log_add(outputs->logging.log, frame);
    fg_recording_add(&outputs->recording, outlet, frame, outputs->has_new_sample);
    fg_feed_frames_add(&outputs->frames, &outlet->feed, frame, &outlet->readings, outputs->has_new_sample);
    outputs->has_new_sample = false;
}

static void lose_frames(void *context, uint64_t frames)
{
    struct fg_outputs *outputs = context;

    if (outputs->logging.log)
        fg_log_lose(outputs->logging.log, frames, FG_LOSS_TOO_FAST);
    fg_recorder_lose(&outputs->recording.recorder, frames);
    fg_feed_frames_lose(&outputs->frames, &outputs->outlet.feed, frames);
}

bool fg_outputs_init(struct fg_outputs *outputs, struct fg_link *link, const struct fg_settings *settings)
{
    outputs->sink = (struct fg_frame_sink){add_frame, lose_frames, outputs};
    if (!fg_outlet_init(&outputs->outlet, link, settings))
        return false;
    fg_logging_init(&outputs->logging, &outputs->outlet);
    fg_recording_init(&outputs->recording, &outputs->outlet);
    return true;
}

uint32_t fg_outputs_sources(const struct fg_outputs *outputs)
{
    const int64_t now = fg_now();
    uint32_t sources = outputs->logging.log ? FG_LOG_SOURCES : fg_trigger_sources(&outputs->recording.trigger);

    for (int source = 0; source < FG_SOURCE_COUNT; source++)
        sources |= (uint32_t)(now < outputs->sources_until_ns[source]) << source;
    return sources & FG_LOG_SOURCES;
}

void fg_outputs_sample(struct fg_outputs *outputs, const struct fg_snapshot *snapshot)
{
    fg_readings_take(&outputs->outlet.readings, snapshot, snapshot->sources);
    outputs->has_new_sample = true;
    if (outputs->logging.log)
        fg_log_set_sample(outputs->logging.log, &outputs->outlet.readings);
    fg_recording_sample(&outputs->recording, &outputs->outlet, snapshot->sources);
}

static struct fg_reply lease(struct fg_outputs *outputs, struct fg_request request)
{
    const int64_t until_ns = fg_now() + FG_MIN(request.seconds, FG_LONGEST_LEASE_S) * FG_SECOND;

    for (int source = 0; source < FG_SOURCE_COUNT; source++)
        if (request.sources >> source & 1)
            outputs->sources_until_ns[source] = FG_MAX(outputs->sources_until_ns[source], until_ns);
    if (request.verb == FG_LEASE_FRAMES) {
        if (!fg_feed_frames_start(&outputs->frames))
            return FG_REPLY_NO_MEMORY;
        outputs->frames_until_ns = FG_MAX(outputs->frames_until_ns, until_ns);
        fg_feed_frames_flush(&outputs->frames, &outputs->outlet.feed);
    }
    return (struct fg_reply){.outcome = FG_ANSWER_LEASED, .text = ""};
}

static void obey(void *context, struct fg_request request, struct fg_asker asker)
{
    struct fg_outputs *outputs = context;
    const struct fg_outlet *outlet = &outputs->outlet;

    if (request.verb == FG_TOGGLE_LOG)
        request.verb = outputs->logging.log ? FG_STOP_LOG : FG_START_LOG;
    switch (request.verb) {
    case FG_START_LOG:
        fg_logging_start(&outputs->logging, outlet, asker);
        break;
    case FG_STOP_LOG:
        fg_logging_stop(&outputs->logging, outlet, asker);
        break;
    case FG_SAVE_RECORDER:
        fg_askers_add(&outputs->recording.waiting, asker);
        break;
    case FG_LEASE_SOURCES:
    case FG_LEASE_FRAMES:
        fg_outlet_answer(outlet, asker, lease(outputs, request));
        break;
    default:
        fg_outlet_answer(outlet, asker,
                         (struct fg_reply){.outcome = FG_ANSWER_FAILED, .text = "the game knows no such command"});
    }
}

void fg_outputs_tend(struct fg_outputs *outputs, struct fg_game *game)
{
    struct fg_outlet *outlet = &outputs->outlet;

    if (!outlet->link->exiting)
        fg_inbox_take(&outlet->inbox, &outlet->feed, obey, outputs);
    fg_logging_tend(&outputs->logging, outlet, game);
    fg_recording_tend(&outputs->recording, outlet);
    if (outputs->frames.packing)
        fg_feed_frames_flush(&outputs->frames, &outlet->feed);
    if (fg_now() > outputs->frames_until_ns)
        fg_feed_frames_stop(&outputs->frames, &outlet->feed);
}

void fg_outputs_wait(struct fg_outputs *outputs, uint32_t seen, int64_t began_ns, int64_t deadline_ns)
{
    struct fg_outlet *outlet = &outputs->outlet;

    if (outputs->logging.log || outputs->frames.packing)
        deadline_ns = FG_MIN(deadline_ns, began_ns + FLUSH_PERIOD_NS);
    if (outlet->link->exiting)
        fg_event_wait(&outlet->link->wake, seen, deadline_ns);
    else
        fg_inbox_wait(&outlet->inbox, &outlet->feed, &outlet->link->wake, seen, deadline_ns);
}

static bool await_disk(struct fg_outputs *outputs, int64_t deadline_ns)
{
    return fg_logging_sync(&outputs->logging, deadline_ns) &&
           fg_recording_sync(&outputs->recording, &outputs->outlet, deadline_ns);
}

bool fg_outputs_sync(struct fg_outputs *outputs, struct fg_game *game)
{
    const struct fg_outlet *outlet = &outputs->outlet;
    const int64_t now = fg_now();

    fg_feed_frames_flush(&outputs->frames, &outlet->feed);
    fg_feed_withdraw(&outlet->feed);
    if (!await_disk(outputs, now + WARN_AFTER_NS)) {
        if (!*outlet->link->log_path) /* the exit tells of that one itself */
            outlet->link->notify("the end of a log is missing: it took too long to write");
        if (!await_disk(outputs, now + PATIENCE_NS))
            return false;
    }
    fg_logging_tend(&outputs->logging, outlet, game);
    return true;
}

void fg_outputs_finish(struct fg_outputs *outputs)
{
    fg_feed_frames_flush(&outputs->frames, &outputs->outlet.feed);
    fg_feed_withdraw(&outputs->outlet.feed);
    fg_recording_sync(&outputs->recording, &outputs->outlet, FG_NEVER);
    fg_recording_finish(&outputs->recording);
    fg_logging_finish(&outputs->logging);
    free(outputs->frames.packing);
    fg_outlet_finish(&outputs->outlet);
}
