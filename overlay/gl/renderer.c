/* The GL renderer's entry: decides for each present whether and how to draw, and has the GPU timed and its work
 * counted. */
#include "collector/clock.h"
#include "overlay/gl/counters.h"
#include "overlay/gl/draw.h"
#include "overlay/gl/hazards.h"
#include "overlay/gl/records.h"
#include "overlay/gl/size.h"
#include "overlay/gl/window.h"

/* Setting up takes a step each frame, to keep each stall short, but a slow game does not wait longer than this. */
#define SPREAD_SETUP_NS (60 * FG_MS)

/* With no HUD and no frame to time, the window's size is still followed this often. */
#define REST_NS FG_MS

/* This many presents in a row on a surface that is not current are no accident. */
enum { STRAY_LIMIT = 100 };

/* Each is guarded by its stream's `drawing`. */
static struct place {
    struct fg_gl_size size;
    unsigned strays;
    int64_t rests_until_ns; /* with no HUD, swaps before this have nothing to do */
    struct fg_gl_records records;
} places[FG_STREAM_LIMIT];

static struct fg_link *shared;
static bool counts;

FG_COLD static void tell_once(const char *what, const char *why)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;

    if (shared->shows_hud && !atomic_flag_test_and_set(&told))
        shared->notify("%s: %s", what, why);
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

FG_COLD static void describe_surface(struct fg_gl_context *context, const struct fg_turn *turn,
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
    context->surface_opened_ns = turn->opened_ns;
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
    const bool may_draw = fg_gl_may_draw(job->context->features, job->program);
    if ((!may_draw || fg_gl_draw_touches_objects(job)) &&
        (!fg_gl_buffers_can_return(features) || !fg_gl_context_claim_texture(job->context)))
        return false;
    fg_gl_prepare(changes, FG_GL_FOR_DRAW);
    if (may_draw)
        return fg_gl_draw(job, changes);
    if (fg_gl_copy(job, changes))
        return true;
    tell_once("no HUD on some frames", "a draw would disturb the game, and this window cannot take a copy");
    return false;
}

static void count(const struct fg_turn *turn, const struct place *place, const struct fg_gl_context *context,
                  const void *handle, struct fg_present *present)
{
    fg_gl_counters_end(handle, context->features, (double)place->size.width * place->size.height, present);
    atomic_store_explicit(&turn->stream->uncounted,
                          present->counters ? nullptr : "the game swaps with too many contexts", memory_order_relaxed);
}

static void draw_in_context(const struct fg_turn *turn, struct place *place, struct fg_gl_context *context,
                            const void *handle, struct fg_present *present)
{
    struct fg_gl_job job = {context, fg_mailbox_newest(&turn->stream->mailbox), turn->frame_ms, {}, 0, {}};
    struct fg_gl_changes changes;

    glGetFloatv(GL_VIEWPORT, job.viewport);
    fg_gl_size_follow(&place->size, shared, turn, present, job.viewport, job.picture ? job.picture->serial : 0);
    job.target.width = place->size.width;
    job.target.height = place->size.height;
    if (context->surface_opened_ns != turn->opened_ns)
        describe_surface(context, turn, present);

    fg_gl_changes_init(&changes, context->features.bits);
    fg_gl_prepare(&changes, FG_GL_FOR_ANY);
    if (counts)
        count(turn, place, context, handle, present);
    if (!shared->times_gpu)
        turn->stream->untimed = FG_REASON_TIMING_OFF;
    else if (fg_gl_timer_end_frame(&context->timer, context->features, turn, present))
        present->timed_context = handle;
    if (!counts && !present->timed_context)
        place->rests_until_ns = context->timer.due_ns > present->ns ? context->timer.due_ns : present->ns + REST_NS;
    present->can_flush = present->flushes;
    const bool late = present->ns - shared->streams.first_ns > SPREAD_SETUP_NS;
    const bool shown = shared->shows_hud;
    const int64_t setup_from_ns = shown && !context->has_drawn ? fg_now() : 0;
    if (shown && context->stage < FG_GL_READY)
        set_up(context, late);
    if (shown && context->stage == FG_GL_READY && job.picture && job.target.width && show(&job, &changes)) {
        present->drawn = job.picture->panel;
        present->drawn.y = job.target.height - present->drawn.y - present->drawn.height;
        context->has_drawn = true;
    }
    if (setup_from_ns)
        fg_pulse_own_up(&turn->stream->pulse, fg_now() - setup_from_ns);
    fg_gl_restore(&changes);
}

/* Asks the window system for the current context. Returns its record, or nullptr if nothing can be drawn. */
static struct fg_gl_context *ask_for_context(struct place *place, const struct fg_present *present, const void **handle)
{
    const char *obstacle = nullptr;

    const enum fg_gl_current current = fg_window_context(present, handle);
    struct fg_gl_context *context = current == FG_GL_CURRENT ? fg_gl_records_find(&place->records, *handle) : nullptr;
    place->strays = current == FG_GL_CURRENT ? 0 : place->strays + 1;
    if (current == FG_GL_NO_LIBRARY)
        obstacle = present->system == FG_GLX ? "libGL.so.1 cannot be loaded" : "the game's EGL is not libEGL.so.1";
    else if (place->strays == STRAY_LIMIT)
        obstacle = "the game swaps a window that no context of the system's library is current on";
    else if (current == FG_GL_CURRENT && !context)
        context = fg_gl_records_add(&place->records, present, *handle, &obstacle);
    if (obstacle)
        tell_once("no HUD", obstacle);
    return context;
}

static struct fg_gl_context *usable_context(struct place *place, const struct fg_present *present, const void **handle)
{
    *handle = present->seen_context;
    struct fg_gl_context *context = *handle ? fg_gl_records_find(&place->records, *handle) : nullptr;

    /* What the shim saw is enough once there are objects of ours to confirm it by. */
    if (!context || !context->texture_exists)
        context = ask_for_context(place, present, handle);
    if (!context)
        return nullptr;
    context->used_ns = present->ns;
    if (!context->features.version || !fg_gl_may_issue_commands(context->features.bits))
        return nullptr;
    if (fg_gl_context_is_intact(context))
        return context;
    fg_gl_records_forget(&place->records, *handle);
    return nullptr;
}

FG_HOT static void before_swap(const struct fg_turn *turn, struct fg_present *present)
{
    struct place *place = &places[turn->place];
    const void *handle;

    if (present->ns < place->rests_until_ns && !shared->shows_hud && !present->flushes)
        return;
    struct fg_gl_context *context = usable_context(place, present, &handle);

    if (context) {
        draw_in_context(turn, place, context, handle, present);
        return;
    }
    turn->stream->uncounted = "the game's OpenGL context cannot be used";
    if (!turn->stream->untimed)
        turn->stream->untimed = turn->stream->uncounted;
}

FG_HOT static void after_swap(const struct fg_counted *counted, const struct fg_present *present, int64_t returned_ns)
{
    struct fg_gl_context *context = fg_gl_records_find(&places[counted->place].records, present->timed_context);

    if (context && present->timed_context)
        fg_gl_timer_begin_frame(&context->timer, counted->id, present, returned_ns);
    if (present->counters)
        fg_gl_counters_begin(counted, present, returned_ns);
}

static void flush(void)
{
    glFlush();
}

static void forget_context(const void *handle, bool is_new)
{
    if (counts)
        fg_gl_counters_forget(handle, is_new);
    for (size_t i = 0; i < FG_STREAM_LIMIT; i++)
        fg_gl_records_forget(&places[i].records, handle);
}

const struct fg_renderer *FG_GL_ENTRY(struct fg_link *link)
{
    static const struct fg_renderer renderer = {before_swap, after_swap, flush, forget_context};

    shared = link;
    counts = fg_gl_counters_init(link);
    return &renderer;
}
