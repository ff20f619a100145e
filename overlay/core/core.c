/* The collector thread's loop: stamps and samples in; pictures, log rows and the feed out. */
#include "collector/gpu/choose.h"
#include "collector/loading.h"
#include "collector/sampler.h"
#include "collector/text.h"
#include "collector/thread.h"
#include "overlay/core/control.h"
#include "overlay/core/errands.h"
#include "overlay/core/loader.h"

#include <string.h>

#define SAMPLE_PERIOD_NS (500 * FG_MS)
#define SECOND_SAMPLE_NS (100 * FG_MS) /* rates need two samples, and should show soon */
#define SAMPLE_PATIENCE_NS (20 * FG_MS)
#define FEED_GRAPH_NS (4 * FG_SECOND) /* what the feed's graph covers at least */
#define PROFILE_PATIENCE_NS (2 * FG_SECOND)
#define SETTLED_AFTER_NS (500 * FG_MS)

/* What only the game's own process can tell the monitor. */
#define USUAL_SOURCES                                                                                                  \
    (FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(CGROUP) | FG_SOURCE_BIT(MEMORY) | FG_SOURCE_BIT(PROCESS) |                     \
     FG_SOURCE_BIT(ACTIVITY) | FG_SOURCE_BIT(THREADS) | FG_SOURCE_BIT(GAME_PERF))

struct core {
    struct fg_link *link;
    struct fg_sampler *sampler;
    struct fg_outputs outputs;
    struct fg_hitches hitches;
    struct fg_tracker tracker;
    struct fg_wish wish;
    struct fg_display display;
    struct fg_control control;
    struct fg_trim trim;
    unsigned trimmed_glyphs; /* one more than the font had then, or 0 before the first time */
    struct fg_game game;
    struct fg_snapshot snapshot;
};

/* A Vulkan game never loads it, and so needs no libepoxy. */
static void load_gl_if_wanted(struct core *core)
{
    struct fg_link *link = core->link;

    if (!link->gl_wanted || fg_event_count(&link->loaded) > 1)
        return;
    link->renderer = link->exiting ? nullptr : fg_load_gl_renderer(link, &core->trim);
    core->tracker.gl_untimed = link->renderer ? nullptr : "the OpenGL renderer cannot be loaded";
    fg_event_signal(&link->loaded);
}

/* `finish` needs the outputs, however far this came. */
static bool init(struct core *core, struct fg_link *link)
{
    const struct fg_scope scope = {
        .inside_game = true, .first_affinity = &link->first_affinity, .errand = fg_errands_run};
    const struct fg_settings *settings = link->first_settings;

    core->link = link;
    fg_display_configure(&core->display, link, settings);
    fg_trim_note(&core->trim, (const void *)fg_display_configure, FG_CODE_TOO);
    fg_trim_note(&core->trim, link, FG_KEEP_CODE);
    fg_event_signal(&link->loaded);
    load_gl_if_wanted(core);

    fg_errands_init(link);
    core->sampler = fg_sampler_create(&scope, fg_sources);
    if (!fg_outputs_init(&core->outputs, link, settings) || !core->sampler)
        return false;
    fg_hitches_init(&core->hitches, link, core->outputs.sink, settings->profile && *link->log_path);
    fg_control_init(&core->control, (struct fg_controlled){link, &core->display, &core->outputs, &core->tracker,
                                                           &core->hitches, &core->wish, &core->snapshot});
    fg_format(core->game.program, sizeof core->game.program, "%s", link->program);
    core->game.gpu_counters = settings->gpu_counters;
    return true;
}

/* It lies beside the log of `run --log`, whose name is known once that is claimed. */
static void place_profile(struct core *core)
{
    const struct fg_timed_log *running = &core->outputs.logging.running;

    if (core->hitches.profile && running->log && !running->is_in_folder &&
        fg_log_status(running->log).phase == FG_LOG_OPEN)
        fg_profile_place(core->hitches.profile, fg_log_status(running->log).path);
}

static void finish(struct core *core)
{
    fg_waiting_release(&core->tracker.waiting, &core->hitches.sink, FG_NEVER);
    if (core->hitches.profile && fg_outputs_sync(&core->outputs, &core->game))
        place_profile(core);
    fg_control_finish(&core->control);
    fg_hitches_finish(&core->hitches);
    fg_outputs_finish(&core->outputs);
    fg_sampler_destroy(core->sampler);
    fg_errands_finish();
    fg_display_finish(&core->display);
    fg_tracker_finish(&core->tracker);
    free(core);
}

static uint32_t wanted_sources(const struct core *core)
{
    const struct fg_wish *wish = &core->wish;
    const uint32_t sources = USUAL_SOURCES | fg_display_sources(&core->display) | fg_outputs_sources(&core->outputs);

    if ((wish->graphics->family == FG_API_UNKNOWN || wish->graphics->is_software) && !fg_gpu_any_is_asked_for(wish))
        return sources & ~(FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS));
    return sources;
}

static void sample_sources(struct core *core)
{
    static const struct fg_graphics unknown;
    const struct fg_track *track = core->tracker.tracks[core->tracker.main];
    struct fg_wish *wish = &core->wish;

    wish->graphics = track ? fg_track_graphics(track) : &unknown;
    wish->presenting = track && fg_now() - track->last_ns < 4 * SAMPLE_PERIOD_NS;
    wish->numbered_gpus = fg_display_gpus(&core->display);
    wish->sources = wanted_sources(core);
    fg_sampler_sample(core->sampler, &core->snapshot, wish, SAMPLE_PATIENCE_NS);
    core->snapshot.sources |= FG_SOURCE_BIT(FRAMES);
    /* The GPU that is shown may be another. */
    const struct fg_gpu *gpu = fg_gpu_choose(&core->snapshot, wish->graphics, &(struct fg_value){});
    core->hitches.gpu_throttle = gpu ? fg_gpu_throttling(gpu->values) : nullptr;
    fg_lookout_follow(core->hitches.lookout, core->tracker.main, fg_value_ok(&core->snapshot.values[FG_CPU_QUOTA_PCT]));
}

static void publish(struct core *core, int64_t now)
{
    fg_tracker_report(&core->tracker, &core->link->streams, &core->snapshot.thread_load, now);
    const struct fg_track *track = core->tracker.tracks[core->tracker.main];
    if (!track)
        return;
    const uint32_t size = core->link->streams.places[core->tracker.main].size;

    for (int id = 0; id < FG_METRIC_COUNT; id++)
        if (fg_metrics[id].source == FG_SOURCE_FRAMES)
            core->snapshot.values[id] = track->values[id];
    fg_value_set(&core->snapshot.values[FG_HITCH_COUNT], (double)fg_hitches_count(&core->hitches, track->stream));
    if (track->gpu_events)
        fg_named_copy(&core->snapshot.named[FG_NAMED_GPU], track->gpu_events);
    core->game.bound = track->split.bound;
    fg_format(core->game.bound_reason, sizeof core->game.bound_reason, "%s",
              track->split.bound ? "" : track->split.bound_reason);
    core->game.graphics = *fg_track_graphics(track);
    core->game.stream = track->stream;
    core->game.width = size >> 16;
    core->game.height = size & 0xffff;
    core->game.frames_per_bar = fg_frame_stats_frames_per_bar(&track->stats, FG_FEED_BAR_LIMIT, FEED_GRAPH_NS);
    core->game.bar_count =
        fg_frame_stats_newest(&track->stats, core->game.frames_per_bar, core->game.bar_ms, FG_FEED_BAR_LIMIT);
    memcpy(core->game.histogram, track->stats.histogram, sizeof core->game.histogram);
    fg_hitches_report(&core->hitches, track->stream, track->frames - 1, &core->game);
    fg_feed_publish(&core->outputs.outlet.feed, &core->game, &core->snapshot);
}

/* A stream that has ended keeps its description: it may be what the whole log is of. */
static void describe_output(struct core *core, int64_t now)
{
    fg_tracker_choose(&core->tracker, &core->link->streams, now);
    const struct fg_track *track = core->tracker.tracks[core->tracker.main];
    const uint32_t size = core->link->streams.places[core->tracker.main].size;

    if (track && fg_track_graphics(track)->family != FG_API_UNKNOWN)
        core->outputs.outlet.output =
            (struct fg_log_output){*fg_track_graphics(track), track->stream, size >> 16, size & 0xffff, 0};
}

/* A process also ends when its last thread does, and ours must not hold that up. */
static bool only_our_threads_are_left(struct core *core, int64_t now)
{
    const struct fg_track *track = core->tracker.tracks[core->tracker.main];
    struct fg_file status = {};
    uint64_t threads = UINT64_MAX;

    core->wish.ending = false;
    if (track && now - track->last_ns < SAMPLE_PERIOD_NS)
        return false;
    if (!fg_file_read(&status, &(struct fg_scope){}, "/proc/self/status") && fg_find_line(status.text, "State:\tZ"))
        fg_find_number(status.text, "Threads:", &threads);
    fg_file_finish(&status);
    core->wish.ending = threads != UINT64_MAX;
    return threads <= fg_threads_running() + 1; /* with the main thread's remains */
}

static void meet_flush_requests(struct core *core, uint32_t asked)
{
    if (asked == fg_event_count(&core->link->flush_done))
        return;
    fg_waiting_release(&core->tracker.waiting, &core->hitches.sink, FG_NEVER);
    if (!fg_outputs_sync(&core->outputs, &core->game))
        return;
    place_profile(core);
    fg_profile_sync(core->hitches.profile, fg_now() + PROFILE_PATIENCE_NS);
    while (fg_event_count(&core->link->flush_done) != asked)
        fg_event_signal(&core->link->flush_done);
}

/* A word that is new on the HUD brings FreeType's pages back. */
static void trim(struct core *core)
{
    const unsigned glyphs = 1 + (core->display.font ? fg_font_glyph_count(core->display.font) : 0);

    if (glyphs != core->trimmed_glyphs) {
        fg_trim_release(&core->trim);
        fg_trim_stack();
    }
    core->trimmed_glyphs = glyphs;
}

/* Returns false if memory ran out. */
static bool run(struct core *core)
{
    struct fg_link *link = core->link;

    sample_sources(core); /* so that the first rows have what needs only one sample */
    fg_outputs_sample(&core->outputs, &core->snapshot);
    for (int64_t sample_at = fg_now() + SECOND_SAMPLE_NS;;) {
        const uint32_t seen = fg_event_count(&link->wake);
        const uint32_t flush_asked = link->flush_asked;
        const int64_t now = fg_now();
        const bool sampling = now >= sample_at;

        fg_control_listen(&core->control);
        if (!fg_tracker_drain(&core->tracker, &link->streams, &core->hitches.sink))
            return false;
        describe_output(core, now);
        fg_outputs_tend(&core->outputs, core->tracker.waiting.first < core->tracker.waiting.end, &core->game);
        place_profile(core);
        meet_flush_requests(core, flush_asked);
        load_gl_if_wanted(core);
        if (sampling) {
            if (only_our_threads_are_left(core, now))
                return true;
            sample_sources(core);
            publish(core, now);
            fg_outputs_sample(&core->outputs, &core->snapshot);
            sample_at = now + SAMPLE_PERIOD_NS;
            if (now - link->streams.first_ns > SETTLED_AFTER_NS)
                trim(core);
        }
        if (wanted_sources(core) & ~core->wish.sources) /* as by another preset, or a log that starts */
            sample_at = FG_MIN(sample_at, now + SECOND_SAMPLE_NS);
        fg_control_show(&core->control);
        fg_display_update(&core->display, link, &core->tracker, &core->hitches, &core->snapshot, sampling);
        fg_outputs_wait(&core->outputs, seen, now, FG_MIN(sample_at, fg_hitches_due_ns(&core->hitches, now)));
    }
}

void FG_CORE_ENTRY(struct fg_link *link)
{
    struct core *core = fg_loading_sees_forks() ? calloc(1, sizeof *core) : nullptr;

    fg_thread_enter("fg-collector");
    fg_thread_adopt(link->notice_thread);
    if (!core || !init(core, link) || !run(core))
        link->notify("off: out of memory");
    if (core)
        finish(core);
}
