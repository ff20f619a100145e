/* The GL renderer's entry: decides for each present whether and how to draw. */
#include "collector/clock.h"
#include "overlay/gl/draw.h"
#include "overlay/gl/hazards.h"
#include "overlay/gl/size.h"
#include "overlay/gl/window.h"

/* Setting up takes a step each frame, to keep each stall short, but a slow game does not wait longer than this. */
#define SPREAD_SETUP_NS (60 * FG_MS)

enum { CONTEXTS_PER_STREAM = 8 };

/* Each is guarded by its stream's `busy`. */
static struct place {
    struct fg_gl_size size;
    struct fg_gl_context contexts[CONTEXTS_PER_STREAM];
} places[FG_STREAM_LIMIT];

static struct fg_link *shared;

FG_COLD static void tell_once(const char *what, const char *why)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;

    if (!atomic_flag_test_and_set(&told))
        shared->notify("%s: %s", what, why);
}

/* Reuses an empty record, else that of a context that is gone, else the one that was used longest ago. */
FG_COLD static struct fg_gl_context *add_context(struct place *place, const struct fg_present *present,
                                                 const void *handle)
{
    const char *obstacle = fg_window_confirm_gl(present);
    struct fg_gl_context *chosen = place->contexts;

    for (struct fg_gl_context *other = chosen; other < place->contexts + CONTEXTS_PER_STREAM; other++)
        if (!other->handle != !chosen->handle ? !other->handle : other->used_ns < chosen->used_ns)
            chosen = other;
    chosen->handle = NULL;
    struct fg_gl_context fresh = {.handle = handle, .stage = obstacle ? FG_GL_FAILED : FG_GL_DETECTED};
    if (obstacle) {
        tell_once("no HUD", obstacle);
    } else {
        fresh.features = fg_gl_features_detect();
        for (size_t i = 0; i < CONTEXTS_PER_STREAM; i++)
            if (!place->contexts[i].handle)
                fg_gl_context_reap(&place->contexts[i]);
    }
    *chosen = fresh;
    return chosen;
}

static struct fg_gl_context *find_context(struct place *place, const void *handle)
{
    for (size_t i = 0; i < CONTEXTS_PER_STREAM; i++)
        if (place->contexts[i].handle == handle)
            return &place->contexts[i];
    return NULL;
}

FG_COLD static void set_up(struct fg_gl_context *context, bool at_once)
{
    char error[256];

    do {
        if (!fg_gl_context_advance(context, error, sizeof error)) {
            tell_once("no HUD: the driver refused its shader", error);
            context->stage = FG_GL_FAILED;
        }
    } while (at_once && context->stage < FG_GL_READY);
}

FG_COLD static void describe_surface(struct fg_gl_context *context, const struct fg_stream *stream,
                                     const struct fg_present *present)
{
    struct fg_gl_changes changes;
    uint32_t *features = &context->features.bits;

    fg_gl_changes_init(&changes, *features);
    if (*features & (FG_GL_FRAMEBUFFERS | FG_GL_FRAMEBUFFERS_EXT))
        fg_gl_bind(&changes, GL_DRAW_FRAMEBUFFER_BINDING, 0);
    *features &= ~(FG_GL_MULTISAMPLED | FG_GL_SINGLE_BUFFERED);
    *features |= *features & FG_GL_DESKTOP && !fg_gl_integer(GL_DOUBLEBUFFER) ? FG_GL_SINGLE_BUFFERED : 0;
    *features |= fg_gl_integer(GL_SAMPLE_BUFFERS) ? FG_GL_MULTISAMPLED : 0;
    fg_gl_restore(&changes);
    context->encodes_srgb = !(*features & (FG_GL_DESKTOP | FG_GL_SRGB_SWITCH)) && fg_window_is_srgb(present);
    context->surface_opened_ns = stream->opened_ns;
}

static bool show(struct fg_gl_job *job, struct fg_gl_changes *changes)
{
    const uint32_t features = changes->features;

    job->target.encodes_srgb = job->context->encodes_srgb;
    job->target.upside_down = features & FG_GL_CLIP_CONTROL && fg_gl_integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
    job->target.texture_unit = fg_gl_borrow_texture_unit(changes, job->context->texture);
    if (job->target.texture_unit < 0)
        return false;
    job->program = fg_gl_integer(GL_CURRENT_PROGRAM);
    fg_gl_prepare(changes, FG_GL_FOR_DRAW);
    if (fg_gl_may_draw(job->context->features, job->program)) {
        fg_gl_draw(job, changes);
        return true;
    }
    if (fg_gl_copy(job, changes))
        return true;
    tell_once("no HUD on some frames", "a draw would disturb the game, and this window cannot take a copy");
    return false;
}

static void draw_in_context(struct fg_stream *stream, struct place *place, struct fg_gl_context *context,
                            struct fg_present *present)
{
    struct fg_gl_job job = {context, fg_mailbox_newest(&stream->mailbox), fg_stream_graph(stream), {0}, 0, {0}};
    struct fg_gl_changes changes;

    glGetFloatv(GL_VIEWPORT, job.viewport);
    fg_gl_size_follow(&place->size, shared, stream, present, job.viewport, job.picture ? job.picture->serial : 0);
    job.target.width = place->size.width;
    job.target.height = place->size.height;
    if (context->surface_opened_ns != stream->opened_ns)
        describe_surface(context, stream, present);

    fg_gl_changes_init(&changes, context->features.bits);
    fg_gl_prepare(&changes, FG_GL_FOR_ANY);
    const bool late = present->ns - shared->streams.first_ns > SPREAD_SETUP_NS;
    if (context->stage != FG_GL_READY)
        set_up(context, late);
    if (context->stage == FG_GL_READY && job.picture && job.target.width && show(&job, &changes)) {
        present->drawn = job.picture->panel;
        present->drawn.y = job.target.height - present->drawn.y - present->drawn.height;
    }
    fg_gl_restore(&changes);
}

FG_HOT static void draw(struct fg_stream *stream, size_t index, struct fg_present *present)
{
    struct place *place = &places[index];
    const void *handle;

    const enum fg_gl_current current = fg_window_context(present, &handle);
    if (current == FG_GL_NO_LIBRARY)
        tell_once("no HUD", present->system == FG_GLX ? "libGL.so.1 cannot be loaded"
                                                      : "the game presents through an EGL other than libEGL.so.1");
    if (current != FG_GL_CURRENT)
        return;
    struct fg_gl_context *context = find_context(place, handle);
    if (!context)
        context = add_context(place, present, handle);
    context->used_ns = present->ns;
    if (context->stage != FG_GL_FAILED && fg_gl_may_issue_commands(context->features.bits))
        draw_in_context(stream, place, context, present);
}

static void forget_context(size_t index, const void *handle)
{
    struct fg_gl_context *context = find_context(&places[index], handle);

    if (context)
        context->handle = NULL;
}

const struct fg_renderer *FG_GL_ENTRY(struct fg_link *link)
{
    static const struct fg_renderer renderer = {draw, forget_context};

    shared = link;
    return &renderer;
}
