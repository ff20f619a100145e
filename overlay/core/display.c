#include "overlay/core/display.h"

#include "collector/text.h"
#include "overlay/hud/layout.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* A game so slow that the renderer has not yet told the size by then gets a first picture for a usual window. */
#define SIZE_PATIENCE_NS (50 * FG_MS)
#define USUAL_SIZE (1280U << 16 | 720U)

/* A side window that has not presented for this long gets no pictures until it does. */
#define DORMANT_AFTER_NS (10 * FG_SECOND)

#define SETTLED_AFTER_NS (500 * FG_MS)

static const struct fg_renderer *load_renderer(struct fg_display *display, struct fg_link *link)
{
    char path[PATH_MAX];

    fg_format(path, sizeof path, "%s/" FG_GL_FILE, link->folder);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct fg_renderer *(*entry)(struct fg_link *) = library ? dlsym(library, FG_QUOTE(FG_GL_ENTRY)) : NULL;
    if (!entry) {
        link->notify("no HUD: %s", dlerror());
        return NULL;
    }
    fg_trim_note(&display->trim, dlsym(library, "epoxy_gl_version"), false);
    fg_trim_note(&display->trim, (const void *)fg_display_init, true);
    return entry(link);
}

void fg_display_init(struct fg_display *display, struct fg_link *link, const struct fg_settings *settings)
{
    display->scale = settings->scale;
    int error = fg_font_create(settings->font_file, &display->font);
    if (error) {
        link->notify("no HUD: cannot load the font %s: %s", settings->font_file,
                     error == -EBADMSG ? "it is damaged, or not a scalable font with digits" : strerror(-error));
        return;
    }
    link->renderer = load_renderer(display, link);
    if (!link->renderer)
        fg_display_finish(display);
}

void fg_display_finish(struct fg_display *display)
{
    fg_font_destroy(display->font);
    display->font = NULL;
}

static bool paint(struct fg_display *display, size_t place, struct fg_mailbox *mailbox, const struct fg_track *track,
                  const struct fg_snapshot *snapshot)
{
    float frame_ms[FG_GRAPH_FRAMES];
    const uint32_t frames = fg_frame_stats_newest(&track->stats, 1, frame_ms, FG_GRAPH_FRAMES);
    const uint32_t size = display->places[place].size;
    const struct fg_hud_input input = {
        .snapshot = snapshot,
        .frame_values = track->values,
        .cpu_load = &display->cpu_load,
        .game_load = &display->game_load,
        .frame_scale = fg_frame_scale_fit(frame_ms, frames, display->places[place].frame_scale),
        .window_width = (int)(size >> 16),
        .window_height = (int)(size & 0xffff),
        .scale = display->scale,
    };

    struct fg_picture *picture = fg_hud_paint(fg_mailbox_reclaim(mailbox), display->font, &input);
    if (!picture)
        return false;
    picture->serial = ++display->serial;
    display->places[place].frame_scale = input.frame_scale;
    fg_mailbox_post(mailbox, picture);
    return true;
}

void fg_display_update(struct fg_display *display, struct fg_link *link, const struct fg_tracker *tracker,
                       const struct fg_snapshot *snapshot, bool new_sample)
{
    const int64_t now = fg_now();

    if (new_sample) {
        fg_history_add(&display->cpu_load, &snapshot->values[FG_CPU_LOAD_PCT]);
        fg_history_add(&display->game_load, &snapshot->values[FG_GAME_LOAD_PCT]);
        if (now - link->streams.first_ns > SETTLED_AFTER_NS)
            fg_trim_release(&display->trim);
    }
    for (size_t place = 0; place < FG_STREAM_LIMIT && display->font && link->renderer; place++) {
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
        if (!new_sample && display->places[place].size == size && display->places[place].stream == track->stream)
            continue;
        display->places[place].size = size;
        display->places[place].stream = track->stream;
        if (!paint(display, place, &stream->mailbox, track, snapshot)) {
            link->notify("no HUD: out of memory");
            link->renderer = NULL;
        }
    }
}
