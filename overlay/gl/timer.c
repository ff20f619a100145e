#include "overlay/gl/timer.h"

#include "collector/clock.h"
#include "overlay/gl/queries.h"

#include <string.h>

/* One frame a millisecond is timed at most, on average. */
#define PERIOD_NS FG_MS
#define BURST_NS (8 * FG_MS)

#define CLOCK_PERIOD_NS (2 * FG_SECOND) /* two crystals drift apart by 0.2 ms in that time at most */
#define CLOCK_ERROR_NS (FG_MS / 2)

enum { OWN_NAMES = 1 + 2 * FG_GL_TIMER_SLOTS, LAGGING_LIMIT = 3 };

static bool has_timestamps(struct fg_gl_features features)
{
    if (!(features.bits & FG_GL_DESKTOP))
        return features.version >= 30 && epoxy_has_gl_extension("GL_EXT_disjoint_timer_query");
    return features.version >= 33 || (epoxy_has_gl_extension("GL_ARB_timer_query") &&
                                      (features.version >= 32 || epoxy_has_gl_extension("GL_ARB_sync")));
}

static bool works_in_tiles(void)
{
    static const char *const marks[] = {"llvmpipe", "Mali", "Adreno", "FD", "V3D", "Apple", "PowerVR"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);

    for (size_t i = 0; renderer && i < FG_COUNT(marks); i++)
        if (strstr(renderer, marks[i]))
            return true;
    return false;
}

FG_COLD static void set_up(struct fg_gl_timer *timer, struct fg_gl_features features)
{
    GLuint names[OWN_NAMES];

    *timer = (struct fg_gl_timer){.state = FG_GL_TIMER_ABSENT, .robberies = timer->robberies};
    if (timer->robberies < FG_GL_ROBBERY_LIMIT && has_timestamps(features))
        glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &timer->bits);
    if (timer->bits < 32 || timer->bits > 64)
        return;
    fg_gl_new_queries(features.bits, OWN_NAMES, names);
    timer->canary = names[0];
    memcpy(timer->names, names + 1, sizeof timer->names);
    glQueryCounter(timer->canary, GL_TIMESTAMP); /* a name is no query before its first use */
    glFlush();                                   /* or libepoxy would look it up in the middle of play */
    timer->infers_start = works_in_tiles();
    timer->has_query_buffer = fg_gl_has_query_buffer(features);
    timer->state = FG_GL_TIMER_READY;
}

FG_COLD static void compare_clocks(struct fg_gl_timer *timer)
{
    const int64_t before_ns = fg_now();
    GLint64 ticks = 0;

    glGetInteger64v(GL_TIMESTAMP, &ticks);
    const int64_t after_ns = fg_now();
    if (after_ns - before_ns < CLOCK_ERROR_NS || before_ns - timer->clock_ns > 2 * CLOCK_PERIOD_NS) {
        timer->clock_ns = after_ns;
        timer->clock_ticks = (uint64_t)ticks;
    }
}

/* The GPU's clock counts ns, and may wrap. */
static int64_t between(const struct fg_gl_timer *timer, uint64_t from, uint64_t to)
{
    const int unused = 64 - timer->bits;
    return (int64_t)((to - from) << unused) >> unused;
}

static struct fg_stamp fetch(struct fg_gl_timer *timer, const struct fg_gl_timed_frame *frame)
{
    struct fg_stamp stamp = {
        .frame = frame->id.frame, .stream = frame->id.stream, .length_ns = -1, .kind = FG_STAMP_GPU_SPAN};
    const int64_t now_ns = fg_now() + CLOCK_ERROR_NS;
    GLuint64 begin = 0;
    GLuint64 end = 0;

    glGetQueryObjectui64v(timer->names[frame->slot][1], GL_QUERY_RESULT, &end);
    const int64_t end_ns = timer->clock_ns + between(timer, timer->clock_ticks, end);
    const bool on_time = end_ns >= frame->ended_ns - CLOCK_ERROR_NS && end_ns <= now_ns;
    int64_t span_ns = on_time ? FG_MAX(end_ns - FG_MAX(frame->begun_ns, timer->last_end_ns), 0) : -1;
    if (!timer->infers_start) {
        glGetQueryObjectui64v(timer->names[frame->slot][0], GL_QUERY_RESULT, &begin);
        span_ns = between(timer, begin, end);
    }
    /* A clock that jumps is caught here: asking GL_GPU_DISJOINT_EXT would take the answer away from the game. */
    if (!end || span_ns < 0 || span_ns > now_ns - frame->begun_ns)
        return stamp;
    stamp.length_ns = span_ns;
    if (!on_time)
        return stamp;

    /*
     * From the swap until it finished, the GPU had the whole frame and so no idle gap. But the swap of a pbuffer sends
     * nothing off, and a timestamp that lies waiting looks the same. So a long lag counts only once we flush.
     */
    const int64_t lag_ns = FG_CLAMP(end_ns - frame->ended_ns, 0, span_ns);
    const bool doubtful = !frame->flushed && lag_ns > FG_MAX(PERIOD_NS, (frame->ended_ns - frame->begun_ns) / 4);
    stamp.least_us = doubtful ? 0 : (uint32_t)FG_MIN(lag_ns / 1000, UINT32_MAX);
    timer->last_end_ns = end_ns;
    if (timer->lagging < LAGGING_LIMIT)
        timer->lagging = doubtful ? timer->lagging + 1 : 0;
    return stamp;
}

static void fetch_ready(struct fg_gl_timer *timer, struct fg_gpu_times *times)
{
    GLuint buffer;

    if (!fg_gl_unbind_query_buffer(timer->has_query_buffer, &buffer))
        return;
    for (; times->count < timer->count; times->count++) {
        const struct fg_gl_timed_frame *frame = &timer->frames[times->count];
        GLuint available = GL_FALSE;
        glGetQueryObjectuiv(timer->names[frame->slot][1], GL_QUERY_RESULT_AVAILABLE, &available);
        if (!available)
            break;
        times->stamps[times->count] = fetch(timer, frame);
        timer->used_slots &= ~(1U << frame->slot);
    }
    fg_gl_rebind_query_buffer(buffer);
    timer->count -= times->count;
    for (unsigned i = 0; times->count && i < timer->count + timer->begun; i++)
        timer->frames[i] = timer->frames[i + times->count];
}

FG_HOT bool fg_gl_timer_end_frame(struct fg_gl_timer *timer, struct fg_gl_features features, const struct fg_turn *turn,
                                  struct fg_present *present)
{
    if (!timer->begun && present->ns < timer->due_ns)
        return false;
    if (timer->state == FG_GL_TIMER_READY && !glIsQuery(timer->canary)) {
        timer->robberies++;
        timer->state = FG_GL_TIMER_UNTRIED;
    }
    if (timer->state == FG_GL_TIMER_UNTRIED)
        set_up(timer, features);
    if (timer->state == FG_GL_TIMER_ABSENT) {
        turn->stream->untimed = timer->robberies ? "the game deletes queries that are not its own"
                                                 : "the driver has no timestamp queries for this context";
        return false;
    }
    if (timer->count)
        fetch_ready(timer, &present->gpu_times);
    if (present->ns - timer->clock_ns > CLOCK_PERIOD_NS)
        compare_clocks(timer);

    /* The frame may have been begun for another surface, or presented by another context since. */
    struct fg_gl_timed_frame *frame = &timer->frames[timer->count];
    present->timed = timer->begun && frame->id.frame == turn->frame && frame->begun_ns >= turn->opened_ns;
    if (timer->begun && !present->timed)
        turn->stream->untimed = "several contexts take turns on the window";
    if (present->timed && turn->stream->bystood_ns > frame->begun_ns) {
        present->timed = false;
        turn->stream->untimed = "the limiter waits for another window in the middle of its frames";
    }
    timer->begun = false;
    if (present->timed) {
        glQueryCounter(timer->names[frame->slot][1], GL_TIMESTAMP);
        frame->ended_ns = present->ns;
        frame->flushed = present->flushes;
        timer->used_slots |= 1U << frame->slot;
        timer->count++;
    }
    return true;
}

FG_HOT void fg_gl_timer_begin_frame(struct fg_gl_timer *timer, struct fg_frame_id presented,
                                    const struct fg_present *present, int64_t returned_ns)
{
    if (timer->state != FG_GL_TIMER_READY)
        return;
    if (present->timed && !present->flushes && timer->count && timer->lagging == LAGGING_LIMIT) {
        glFlush();
        timer->frames[timer->count - 1].flushed = true;
    }
    if (timer->count == FG_GL_TIMER_SLOTS || returned_ns < timer->due_ns)
        return;

    const unsigned slot = (unsigned)__builtin_ctz(~timer->used_slots);
    if (!timer->infers_start)
        glQueryCounter(timer->names[slot][0], GL_TIMESTAMP);
    timer->frames[timer->count] =
        (struct fg_gl_timed_frame){{presented.stream, presented.frame + 1}, returned_ns, 0, slot, false};
    timer->begun = true;
    timer->due_ns = FG_MAX(timer->due_ns, returned_ns - BURST_NS) + PERIOD_NS;
}
