#include "overlay/core/display.h"

#include "collector/gpu/choose.h"
#include "collector/text.h"

#include <errno.h>
#include <string.h>

/* A stream whose size has not been told by then gets a first picture for a usual window. */
#define SIZE_PATIENCE_NS (50 * FG_MS)
#define USUAL_SIZE (1280U << 16 | 720U)

#define SOONEST_REPAINT_NS (100 * FG_MS) /* for a hitch; each picture costs the game an upload */

/* The GL renderer asks for the window's size after each new picture, so even an unchanged one is posted this often. */
#define REPOST_NS (2 * FG_SECOND)

/* A side window that has not presented for this long gets no pictures until it does. */
#define DORMANT_AFTER_NS (10 * FG_SECOND)

/* The first picture waits this long for the user's font. */
#define FONT_PATIENCE_NS (300 * FG_MS)

/* How long a message stays. */
#define MESSAGE_NS (2 * FG_SECOND)
#define MESSAGE_BYTE_NS (50 * FG_MS)
#define LONGEST_MESSAGE_NS (10 * FG_SECOND)

struct font_job {
    char path[PATH_MAX];
    struct fg_font *font;
    int error;
};

static void load_font(void *data)
{
    struct font_job *job = data;
    job->error = fg_font_create(job->path, &job->font);
}

static void drop_font(void *data)
{
    fg_font_destroy(((struct font_job *)data)->font);
}

static void replace_font(struct fg_display *display, struct fg_font *font)
{
    fg_font_destroy(display->font);
    display->font = font;
    display->is_outdated = true;
}

static void ask_for_font(struct fg_display *display, struct fg_link *link, const char *path)
{
    struct fg_font *built_in;

    if (display->font_file ? !strcmp(display->font_file, path) : !*path && display->font)
        return;
    free(display->font_file);
    display->font_file = *path ? strdup(path) : nullptr;
    fg_chore_destroy(display->font_loader);
    display->font_loader =
        *path ? fg_chore_create(sizeof(struct font_job), load_font, drop_font, &link->wake) : nullptr;
    struct font_job *job = fg_chore_data(display->font_loader);
    if (job) {
        fg_format(job->path, sizeof job->path, "%s", path);
        display->font_asked_ns = fg_now();
        fg_chore_start(display->font_loader);
    } else if (*path) {
        link->notify("cannot load the font %s: %s", path, strerror(ENOMEM));
    } else if (!fg_font_create("", &built_in)) {
        replace_font(display, built_in);
    }
}

/* False if memory ran out. */
static bool tend_font(struct fg_display *display, struct fg_link *link, int64_t now)
{
    struct font_job *job = fg_chore_data(display->font_loader);

    if (job) {
        if (job->error)
            link->notify("cannot load the font %s: %s", job->path, fg_font_trouble(job->error));
        else
            replace_font(display, job->font);
        job->font = nullptr;
        fg_chore_destroy(display->font_loader);
        display->font_loader = nullptr;
    }
    if (display->font || (display->font_loader && now - display->font_asked_ns < FONT_PATIENCE_NS))
        return true;
    return !fg_font_create("", &display->font);
}

static void forget_rows(struct fg_display *display)
{
    fg_facts_finish(&display->finder);
    for (struct fg_display_place *place = display->places; place < display->places + FG_STREAM_LIMIT; place++) {
        fg_hud_destroy(place->hud);
        free(place->spare);
        place->hud = nullptr;
        place->spare = nullptr;
    }
}

static void hide(struct fg_display *display, struct fg_link *link)
{
    link->shows_hud = false;
    forget_rows(display);
    free(display->design);
    display->design = nullptr;
}

static void give_up(struct fg_display *display, struct fg_link *link)
{
    link->notify("no HUD: out of memory");
    hide(display, link);
}

void fg_display_configure(struct fg_display *display, struct fg_link *link, const struct fg_settings *settings)
{
    if (settings->hidden || link->exiting) {
        hide(display, link);
        return;
    }
    struct fg_design *design = fg_design_create(settings);
    if (!design) {
        give_up(display, link);
        return;
    }
    if (!display->design || !fg_design_shows_same(design, display->design)) {
        forget_rows(display);
        fg_facts_init(&display->finder, design);
    }
    free(display->design);
    display->design = design;
    display->hdr_white_nits = (float)settings->hdr_white_nits;
    display->has_chosen_gpu = *settings->gpu;
    display->is_outdated = true;
    ask_for_font(display, link, settings->font_file);
    link->shows_hud = true;
}

uint32_t fg_display_sources(const struct fg_display *display)
{
    return display->design ? display->design->sources : 0;
}

uint32_t fg_display_gpus(const struct fg_display *display)
{
    return display->design ? display->design->gpus : 0;
}

void fg_display_tell(struct fg_display *display, const char *text)
{
    fg_format(display->message, sizeof display->message, "%s", text);
    display->message_end_ns =
        fg_now() + FG_MIN(MESSAGE_NS + (int64_t)strlen(text) * MESSAGE_BYTE_NS, LONGEST_MESSAGE_NS);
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
    forget_rows(display);
    fg_chore_destroy(display->font_loader);
    fg_font_destroy(display->font);
    free(display->font_file);
    free(display->design);
    *display = (struct fg_display){};
}

/* The game's API has the best name for the GPU that it draws with. */
static const char *gpu_name_for(const struct fg_display *display, const struct fg_snapshot *snapshot,
                                const struct fg_graphics *graphics)
{
    if (!snapshot->main_gpu)
        return nullptr;
    if (fg_gpu_may_be(&snapshot->main_gpu->identity, graphics))
        return graphics->device;
    return display->has_chosen_gpu ? fg_gpu_name(snapshot->main_gpu) : nullptr;
}

static void describe_window(struct fg_hud_input *input, const struct fg_display *display,
                            struct fg_display_place *place, const struct fg_track *track)
{
    float frame_ms[FG_GRAPH_FRAMES];
    const uint32_t frames = fg_frame_stats_newest(&track->stats, 1, frame_ms, FG_GRAPH_FRAMES);

    input->window_width = (int)(place->size >> 16);
    input->window_height = (int)(place->size & 0xffff);
    input->graphics = fg_track_graphics(track);
    input->gpu_name = gpu_name_for(display, input->snapshot, input->graphics);
    input->frame_values = track->values;
    input->bound = track->split.bound;
    input->frame_scale = place->frame_scale = fg_frame_scale_fit(frame_ms, frames, place->frame_scale);
}

static bool look_the_same(const struct fg_picture *a, const struct fg_picture *b)
{
    const size_t head = offsetof(struct fg_picture, pixels) - offsetof(struct fg_picture, panel);
    const size_t pixels = (size_t)a->panel.width * (size_t)a->panel.height * sizeof *a->pixels;

    return !memcmp((const char *)a + offsetof(struct fg_picture, panel),
                   (const char *)b + offsetof(struct fg_picture, panel), head) &&
           !memcmp(a->pixels, b->pixels, pixels);
}

/* False if memory ran out. */
static bool paint(struct fg_display *display, struct fg_display_place *place, struct fg_mailbox *mailbox,
                  const struct fg_hud_input *input, bool new_sample)
{
    if (!place->hud)
        place->hud = fg_hud_create(display->design);
    if (!place->hud)
        return false;
    if (new_sample)
        fg_hud_sample(place->hud, input);

    struct fg_picture *picture = place->spare ? place->spare : fg_mailbox_reclaim(mailbox);
    place->spare = nullptr;
    picture = fg_hud_paint(place->hud, picture, display->font, input);
    if (!picture)
        return false;
    picture->hdr_white_nits = display->hdr_white_nits;
    if (place->posted && place->painted_ns - place->posted_ns < REPOST_NS && look_the_same(picture, place->posted)) {
        place->spare = picture;
        return true;
    }
    picture->serial = ++display->serial;
    place->posted = picture;
    place->posted_ns = place->painted_ns;
    fg_mailbox_post(mailbox, picture);
    return true;
}

/* Whether the place needs a picture now, for which it is then made ready. */
static bool is_due(struct fg_display_place *place, uint32_t stream, uint32_t size, const struct fg_hitch *hitch,
                   bool is_outdated, int64_t now)
{
    const bool new_hitch = hitch && hitch->frame != place->hitch_frame && now - place->painted_ns > SOONEST_REPAINT_NS;

    if (place->stream != stream) {
        fg_hud_destroy(place->hud);
        place->hud = nullptr;
    }
    if (!is_outdated && place->hud && !new_hitch && place->size == size)
        return false;
    place->size = size;
    place->stream = stream;
    place->hitch_frame = hitch ? hitch->frame : 0;
    place->painted_ns = now;
    return true;
}

void fg_display_update(struct fg_display *display, struct fg_link *link, const struct fg_tracker *tracker,
                       const struct fg_hitches *hitches, const struct fg_snapshot *snapshot, bool new_sample)
{
    if (!display->design || !link->shows_hud)
        return;
    const int64_t now = fg_now();
    struct fg_hud_input input = {
        .design = display->design,
        .snapshot = snapshot,
        .facts = &display->finder.facts,
        .program = link->program,
        .unix_s = fg_clock_ns(CLOCK_REALTIME) / FG_SECOND,
        .message = now < display->message_end_ns ? display->message : nullptr,
        .log = display->log,
        .log_ns = display->log == FG_MARK_WAITING ? display->log_ns - now : now - display->log_ns,
    };
    bool has_memory = tend_font(display, link, now);

    if (new_sample)
        fg_facts_update(&display->finder, now, input.unix_s);
    for (size_t at = 0; at < FG_STREAM_LIMIT && display->font && has_memory; at++) {
        struct fg_stream *stream = &link->streams.places[at];
        struct fg_display_place *place = &display->places[at];
        const struct fg_track *track = tracker->tracks[at];
        if (!track)
            continue;
        if (!stream->surface || (at != tracker->main && now - track->last_ns > DORMANT_AFTER_NS)) {
            free(fg_mailbox_reclaim(&stream->mailbox));
            free(place->spare);
            place->spare = nullptr;
            continue;
        }
        const uint32_t size = stream->size;
        input.hitch = fg_hitches_latest(hitches, track->stream);
        if ((!size && now - link->streams.first_ns < SIZE_PATIENCE_NS) ||
            !is_due(place, track->stream, size ? size : USUAL_SIZE, input.hitch, new_sample || display->is_outdated,
                    now))
            continue;
        input.is_main = at == tracker->main;
        input.hitch_age_ns = input.hitch ? now - link->streams.first_ns - input.hitch->time_ns : 0;
        fg_value_set(&input.hitch_count, (double)fg_hitches_count(hitches, track->stream));
        describe_window(&input, display, place, track);
        has_memory = paint(display, place, &stream->mailbox, &input, new_sample);
    }
    display->is_outdated = false;
    if (!has_memory)
        give_up(display, link);
}
