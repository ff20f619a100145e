#include "overlay/core/outputs.h"

#include "collector/text.h"

#define FLUSH_PERIOD_NS (125 * FG_MS) /* half of what a crash may lose */
#define ENDING_PERIOD_NS (10 * FG_MS) /* while somebody may be waiting for a log's last rows */
#define PAUSED_AFTER_NS FG_SECOND
#define WARN_AFTER_NS (2800 * FG_MS) /* just before the exit goes on without us */
#define PATIENCE_NS (4 * FG_SECOND)

static void pass_on(struct fg_outputs *outputs, const struct fg_frame *frame, int64_t marked_ns)
{
    struct fg_outlet *outlet = &outputs->outlet;

    fg_logging_add(&outputs->logging, frame, marked_ns);
    fg_recording_add(&outputs->recording, outlet, frame, outputs->has_new_sample);
    fg_feed_frames_add(&outputs->frames, &outlet->feed, frame, &outlet->readings, outputs->has_new_sample);
    outputs->has_new_sample = false;
    outputs->latest_ns = frame->time_ns;
}

FG_COLD static void pass_on_marked(struct fg_outputs *outputs, const struct fg_frame *frame)
{
    const int64_t marked_ns = outputs->markers->times_ns[0];
    struct fg_frame marked = *frame;
    char names[FG_MARKERS_SIZE];

    fg_markers_take(outputs->markers, frame->time_ns, names);
    marked.marker = names;
    pass_on(outputs, &marked, marked_ns);
}

static void add_frame(void *context, const struct fg_frame *frame)
{
    struct fg_outputs *outputs = context;

    if (outputs->markers && fg_markers_are_due(outputs->markers, frame->time_ns))
        pass_on_marked(outputs, frame);
    else
        pass_on(outputs, frame, FG_NEVER);
}

static void lose_frames(void *context, uint64_t frames)
{
    struct fg_outputs *outputs = context;

    fg_logging_lose(&outputs->logging, &outputs->outlet, frames);
    fg_recorder_lose(&outputs->recording.recorder, frames);
    fg_feed_frames_lose(&outputs->frames, &outputs->outlet.feed, frames);
}

bool fg_outputs_init(struct fg_outputs *outputs, struct fg_link *link, const struct fg_settings *settings)
{
    outputs->sink = (struct fg_frame_sink){add_frame, lose_frames, outputs};
    if (!fg_outlet_init(&outputs->outlet, link, settings))
        return false;
    fg_logging_init(&outputs->logging, &outputs->outlet);
    return fg_recording_configure(&outputs->recording, &outputs->outlet, settings->trigger);
}

bool fg_outputs_configure(struct fg_outputs *outputs, const struct fg_settings *settings)
{
    return fg_outlet_configure(&outputs->outlet, settings) &&
           fg_recording_configure(&outputs->recording, &outputs->outlet, settings->trigger);
}

uint32_t fg_outputs_sources(const struct fg_outputs *outputs)
{
    const int64_t now = fg_now();
    uint32_t sources = outputs->logging.running.log ? FG_LOG_SOURCES : fg_trigger_sources(&outputs->recording.trigger);

    for (int source = 0; source < FG_SOURCE_COUNT; source++)
        sources |= (uint32_t)(now < outputs->sources_until_ns[source]) << source;
    return sources & FG_LOG_SOURCES;
}

void fg_outputs_sample(struct fg_outputs *outputs, const struct fg_snapshot *snapshot)
{
    fg_readings_take(&outputs->outlet.readings, snapshot, snapshot->sources);
    outputs->has_new_sample = true;
    fg_logging_sample(&outputs->logging, &outputs->outlet);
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

static void put_marker(struct fg_outputs *outputs, const struct fg_order *order)
{
    struct fg_outlet *outlet = &outputs->outlet;
    const char *name = order->details.text;
    const char *fault = fg_marker_fault(name);
    const int64_t time_ns = fg_outlet_time(outlet, order->sent_ns);
    char words[FG_WORDS_SIZE];

    if (!fault && !outputs->markers && !(outputs->markers = calloc(1, sizeof *outputs->markers)))
        fault = FG_REPLY_NO_MEMORY.text;
    if (!fault && !fg_markers_add(outputs->markers, name, time_ns))
        fault = "too many markers are waiting for the game's next frame";
    if (fault) {
        fg_outlet_report(outlet, order->asker, FG_REPLY_FAILED(fault));
        return;
    }
    const char *takers = outputs->frames.packing ? "\nno log is running: only record and the flight recorder get it"
                                                 : "\nno log is running: only the flight recorder gets it";
    fg_format(words, sizeof words, "marker: %s%s%s", name, fg_logging_covers(&outputs->logging, time_ns) ? "" : takers,
              time_ns - outputs->latest_ns > PAUSED_AFTER_NS ? "\nit waits until the game presents again" : "");
    fg_outlet_report(outlet, order->asker, FG_REPLY_DONE(words));
}

void fg_outputs_obey(struct fg_outputs *outputs, const struct fg_order *order)
{
    struct fg_outlet *outlet = &outputs->outlet;
    uint32_t verb = order->request.verb;

    if (verb == FG_TOGGLE_LOG)
        verb = outputs->logging.running.log ? FG_STOP_LOG : FG_START_LOG;
    switch (verb) {
    case FG_START_LOG:
        fg_logging_start(&outputs->logging, outlet, order);
        break;
    case FG_STOP_LOG:
        fg_logging_stop(&outputs->logging, outlet, order->asker);
        break;
    case FG_AWAIT_LOG:
        fg_logging_await(&outputs->logging, outlet, order->asker);
        break;
    case FG_PUT_MARKER:
        put_marker(outputs, order);
        break;
    case FG_SAVE_RECORDER:
        fg_recording_ask(&outputs->recording, order->asker);
        break;
    case FG_LEASE_SOURCES:
    case FG_LEASE_FRAMES:
        fg_outlet_answer(outlet, order->asker, lease(outputs, order->request));
        break;
    default:
        fg_outlet_answer(outlet, order->asker, FG_REPLY_FAILED("the game knows no such command"));
    }
}

void fg_outputs_tend(struct fg_outputs *outputs, bool rows_are_waiting, struct fg_game *game)
{
    struct fg_outlet *outlet = &outputs->outlet;
    const struct fg_markers *markers = outputs->markers;
    const int64_t active_ns = markers && markers->count ? markers->times_ns[markers->count - 1] : outputs->latest_ns;

    fg_logging_tend(&outputs->logging, outlet, rows_are_waiting ? FG_NEVER : active_ns, game);
    fg_recording_tend(&outputs->recording, outlet);
    if (outputs->frames.packing)
        fg_feed_frames_flush(&outputs->frames, &outlet->feed);
    if (fg_now() > outputs->frames_until_ns)
        fg_feed_frames_stop(&outputs->frames, &outlet->feed);
}

void fg_outputs_wait(struct fg_outputs *outputs, uint32_t seen, int64_t began_ns, int64_t deadline_ns)
{
    struct fg_outlet *outlet = &outputs->outlet;

    if (outputs->logging.ending.log && !outputs->logging.ending.is_closed)
        deadline_ns = FG_MIN(deadline_ns, began_ns + ENDING_PERIOD_NS);
    if (outputs->logging.running.log || outputs->frames.packing)
        deadline_ns = FG_MIN(deadline_ns, began_ns + FLUSH_PERIOD_NS);
    if (outlet->link->exiting)
        fg_event_wait(&outlet->link->wake, seen, deadline_ns);
    else
        fg_inbox_wait(&outlet->inbox, &outlet->feed, &outlet->link->wake, seen, deadline_ns);
}

static bool await_disk(struct fg_outputs *outputs, int64_t deadline_ns)
{
    return fg_logging_sync(&outputs->logging, &outputs->outlet, deadline_ns) &&
           fg_recording_sync(&outputs->recording, &outputs->outlet, deadline_ns);
}

bool fg_outputs_sync(struct fg_outputs *outputs, struct fg_game *game)
{
    struct fg_outlet *outlet = &outputs->outlet;
    const int64_t now = fg_now();

    if (outputs->markers && outputs->markers->count)
        outlet->link->notify("no frame came after the marker %s", outputs->markers->names);
    fg_feed_frames_flush(&outputs->frames, &outlet->feed);
    fg_feed_withdraw(&outlet->feed);
    if (!await_disk(outputs, now + WARN_AFTER_NS)) {
        if (!*outlet->link->log_path) /* the exit tells of that one itself */
            outlet->link->notify("the end of a log is missing: it took too long to write");
        if (!await_disk(outputs, now + PATIENCE_NS))
            return false;
    }
    fg_logging_tend(&outputs->logging, outlet, FG_NEVER, game);
    fg_logging_take_leave(&outputs->logging, outlet);
    return true;
}

void fg_outputs_finish(struct fg_outputs *outputs)
{
    fg_feed_frames_flush(&outputs->frames, &outputs->outlet.feed);
    fg_feed_withdraw(&outputs->outlet.feed);
    fg_recording_sync(&outputs->recording, &outputs->outlet, FG_NEVER);
    fg_recording_finish(&outputs->recording);
    if (fg_logging_sync(&outputs->logging, &outputs->outlet, FG_NEVER))
        fg_logging_take_leave(&outputs->logging, &outputs->outlet);
    fg_logging_finish(&outputs->logging);
    free(outputs->frames.packing);
    free(outputs->markers);
    fg_outlet_finish(&outputs->outlet);
}
