#include "overlay/core/display.h"

#include "collector/gpu/choose.h"
#include "collector/text.h"

#include <errno.h>
#include <string.h>

/* A stream whose size has not been told by then gets a first picture for a usual window. */
#define SIZE_PATIENCE_NS (50 * FG_MS)
#define USUAL_SIZE (1280U << 16 | 720U)

#define SOONEST_REPAINT_NS (100 * FG_MS) /* for a hitch; each picture costs the game an upload */

/* A side window that has not presented for this long gets no pictures until it does. */
#define DORMANT_AFTER_NS (10 * FG_SECOND)

void fg_display_configure(struct fg_display *display, struct fg_link *link, const struct fg_settings *settings)
{
    display->scale = settings->scale;
    display->hdr_white_nits = settings->hdr_white_nits > 0 ? settings->hdr_white_nits : FG_DEFAULT_HDR_WHITE_NITS;
    display->counters.shows_gpu = settings->gpu_counters;
    link->shows_hud = display->is_shown = false;
    if (settings->hidden || link->exiting)
        return;
    int error = display->font ? 0 : fg_font_create(settings->font_file, &display->font);
    if (error) {
        link->notify("no HUD: cannot load the font %s: %s", settings->font_file,
                     error == -EBADMSG ? "it is damaged, or not a scalable font with digits" : strerror(-error));
        return;
    }
    link->shows_hud = display->is_shown = true;
}

uint32_t fg_display_sources(const struct fg_display *display)
{
    return display->is_shown
               ? FG_SOURCE_BIT(CPU_TEMP) | FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS) | FG_SOURCE_BIT(GPU)
               : 0;
}

uint32_t fg_display_gpus(const struct fg_display *display)
{
    (void)display;
    return 0;
}

void fg_display_tell(struct fg_display *display, const char *text)
{
    fg_format(display->message, sizeof display->message, "%s", text);
    display->message_ns = fg_now();
    display->is_outdated = true;
}

void fg_display_set_log(struct fg_display *display, enum fg_log_mark state, int64_t since_ns)
{
    display->is_outdated |= state != display->log;
    display->log = state;
    display->log_ns = since_ns;
}

void fg_display_finish(struct fg_display *display)
{
    fg_font_destroy(display->font);
    fg_counter_history_finish(&display->counters);
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        free(display->places[place].times);
    *display = (struct fg_display){0};
}

/* False if memory ran out. */
static bool follow_times(struct fg_time_history **times, const struct fg_track *track, bool new_stream, bool new_sample)
{
    const bool vulkan = fg_track_graphics(track)->family == FG_API_VULKAN;

    if (!*times)
        *times = calloc(1, sizeof **times);
    if (!*times)
        return false;
    if (new_stream)
        (*times)->cpu_ms.count = (*times)->gpu_ms.count = 0;
    if (new_sample) {
        fg_history_add(&(*times)->cpu_ms, &track->values[FG_CPU_MS]);
        fg_history_add(&(*times)->gpu_ms, &track->values[vulkan ? FG_GPU_MS : FG_GPU_SPAN_MS]);
    }
    return true;
}

static bool paint(struct fg_display *display, size_t place, struct fg_link *link, const struct fg_tracker *tracker,
                  const struct fg_snapshot *snapshot, const struct fg_hitch *hitch)
{
    struct fg_mailbox *mailbox = &link->streams.places[place].mailbox;
    const struct fg_track *track = tracker->tracks[place];
    float frame_ms[FG_GRAPH_FRAMES];
    const uint32_t frames = fg_frame_stats_newest(&track->stats, 1, frame_ms, FG_GRAPH_FRAMES);
    const uint32_t size = display->places[place].size;
    const struct fg_graphics *graphics = fg_track_graphics(track);
    const bool on_main_gpu = snapshot->main_gpu && fg_gpu_may_be(&snapshot->main_gpu->identity, graphics);
    const struct fg_hud_input input = {
        .snapshot = snapshot,
        .frame_values = track->values,
        .gpu_time = graphics->family == FG_API_VULKAN ? FG_GPU_MS : FG_GPU_SPAN_MS,
        .gpu_name = on_main_gpu ? graphics->device : NULL,
        .bound = track->split.bound,
        .times = display->places[place].times,
        .cpu_load = &display->cpu_load,
        .game_load = &display->game_load,
        .frame_scale = fg_frame_scale_fit(frame_ms, frames, display->places[place].frame_scale),
        .window_width = (int)(size >> 16),
        .window_height = (int)(size & 0xffff),
        .scale = display->scale,
        .hitch = hitch,
        .hitch_age_ns = hitch ? fg_now() - link->streams.first_ns - hitch->time_ns : 0,
        .counters = place == tracker->main ? &display->counters : NULL,
    };

    struct fg_picture *picture = fg_hud_paint(fg_mailbox_reclaim(mailbox), display->font, &input);
    if (!picture)
        return false;
    picture->serial = ++display->serial;
    picture->hdr_white_nits = (float)display->hdr_white_nits;
    display->places[place].frame_scale = input.frame_scale;
    fg_mailbox_post(mailbox, picture);
    return true;
}

void fg_display_update(struct fg_display *display, struct fg_link *link, const struct fg_tracker *tracker,
                       const struct fg_hitches *hitches, const struct fg_snapshot *snapshot, bool new_sample)
{
    const int64_t now = fg_now();

    if (new_sample) {
        fg_history_add(&display->cpu_load, &snapshot->values[FG_CPU_LOAD_PCT]);
        fg_history_add(&display->game_load, &snapshot->values[FG_GAME_LOAD_PCT]);
        fg_counter_history_add(&display->counters, snapshot);
    }
    for (size_t place = 0; place < FG_STREAM_LIMIT && display->font && link->shows_hud; place++) {
        struct fg_stream *stream = &link->streams.places[place];
        const struct fg_track *track = tracker->tracks[place];
        if (!track)
            continue;
        if (!stream->surface || (place != tracker->main && now - track->last_ns > DORMANT_AFTER_NS)) {
            free(fg_mailbox_reclaim(&stream->mailbox));
            continue;
        }
        uint32_t size = stream->size;
        if (!size && now - link->streams.first_ns < SIZE_PATIENCE_NS)
            continue;
        size = size ? size : USUAL_SIZE;
        const bool new_stream = display->places[place].stream != track->stream;
        const struct fg_hitch *hitch = fg_hitches_latest(hitches, track->stream);
        const bool new_hitch = hitch && hitch->frame != display->places[place].hitch_frame &&
                               now - display->places[place].painted_ns > SOONEST_REPAINT_NS;
        if (!new_sample && !new_stream && !new_hitch && display->places[place].size == size)
            continue;
        display->places[place].size = size;
        display->places[place].stream = track->stream;
        display->places[place].hitch_frame = hitch ? hitch->frame : 0;
        display->places[place].painted_ns = now;
        if (!follow_times(&display->places[place].times, track, new_stream, new_sample) ||
            !paint(display, place, link, tracker, snapshot, hitch)) {
            link->notify("no HUD: out of memory");
            link->shows_hud = false;
        }
    }
}
