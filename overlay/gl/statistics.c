#include "overlay/gl/statistics.h"

#include "collector/clock.h"
#include "overlay/core/frame.h"
#include "overlay/gl/state.h"

/* The timer has lost its names too, and has to notice that before we take new ones, which may be the same. */
#define REST_AFTER_ROBBERY_NS (20 * FG_MS)

enum { NAME_COUNT = FG_GL_SPAN_LIMIT * FG_GL_TARGET_COUNT };

static_assert((int)NAME_COUNT <= (int)FG_GL_NEW_QUERY_LIMIT, "they are made at once");

static const GLenum targets[FG_GL_TARGET_COUNT] = {GL_VERTICES_SUBMITTED, GL_PRIMITIVES_SUBMITTED,
                                                   GL_FRAGMENT_SHADER_INVOCATIONS, GL_COMPUTE_SHADER_INVOCATIONS};

/* Of all contexts. A game may begin thousands of queries in a frame, and nearly all get by on this alone. */
static _Atomic GLuint lowest_name = UINT32_MAX, highest_name;

/* FG_GL_TARGET_COUNT if it is none of ours. */
static unsigned index_of(GLenum target)
{
    unsigned index = 0;

    while (index < FG_GL_TARGET_COUNT && targets[index] != target)
        index++;
    return index;
}

/* A lost context answers nothing, which reads as a query that is nobody's. */
static GLuint current_query(unsigned index)
{
    GLint name = -1;

    glGetQueryiv(targets[index], GL_CURRENT_QUERY, &name);
    return (GLuint)name;
}

static void note_name(GLuint name)
{
    for (GLuint old = lowest_name; name < old && !atomic_compare_exchange_weak(&lowest_name, &old, name);)
        continue;
    for (GLuint old = highest_name; name > old && !atomic_compare_exchange_weak(&highest_name, &old, name);)
        continue;
}

FG_COLD static void set_up(struct fg_gl_statistics *statistics, struct fg_gl_features features, int64_t now_ns)
{
    if (statistics->retry_ns < 0)
        statistics->retry_ns = now_ns + REST_AFTER_ROBBERY_NS;
    if (now_ns < statistics->retry_ns)
        return;
    for (unsigned i = 0; i < FG_GL_TARGET_COUNT && features.bits & FG_GL_PIPELINE_STATISTICS; i++) {
        GLint bits = 0;
        if (i != FG_WORK_COMPUTE || features.bits & FG_GL_COMPUTE)
            glGetQueryiv(targets[i], GL_QUERY_COUNTER_BITS, &bits);
        statistics->offered |= bits ? 1U << i : 0;
    }
    if (!statistics->offered) {
        statistics->absent = features.bits & FG_GL_DESKTOP ? "the driver has no pipeline statistics for this context"
                                                           : "OpenGL ES has no pipeline statistics";
        return;
    }
    statistics->features = features.bits;
    statistics->has_query_buffer = fg_gl_has_query_buffer(features);
    fg_gl_new_queries(features.bits, NAME_COUNT, (GLuint *)statistics->names);
    for (unsigned i = 0; i < NAME_COUNT; i++)
        note_name(statistics->names[i / FG_GL_TARGET_COUNT][i % FG_GL_TARGET_COUNT]);
}

/* Its end may come once the game has destroyed the context, when libepoxy aborts if it has a function to look up. */
static void start(struct fg_gl_statistics *statistics, unsigned index)
{
    const GLuint name = statistics->names[fg_gl_span_newest(&statistics->spans)][index];

    if (!statistics->rehearsed) {
        glBeginQuery(targets[index], name);
        glEndQuery(targets[index]);
        statistics->rehearsed = true;
    }
    glBeginQuery(targets[index], name);
    statistics->running |= 1U << index;
}

/* Returns those that were still running, and ours. */
static unsigned stop(struct fg_gl_statistics *statistics, unsigned which)
{
    const GLuint *names = statistics->names[fg_gl_span_newest(&statistics->spans)];
    unsigned stopped = 0;

    for (unsigned i = 0; i < FG_GL_TARGET_COUNT; i++) {
        if (which & statistics->running & 1U << i && current_query(i) == names[i]) {
            glEndQuery(targets[i]);
            stopped |= 1U << i;
        }
    }
    statistics->running &= ~which;
    return stopped;
}

bool fg_gl_statistics_end(struct fg_gl_statistics *statistics, bool whole, double pixels)
{
    const unsigned slot = fg_gl_span_newest(&statistics->spans);

    if (!fg_gl_span_end(&statistics->spans))
        return false;
    statistics->slots[slot].counted = stop(statistics, statistics->running);
    statistics->slots[slot].whole = whole;
    statistics->slots[slot].pixels = pixels;
    return true;
}

static bool is_ready(const struct fg_gl_statistics *statistics, unsigned slot)
{
    GLuint available = GL_TRUE;

    for (unsigned i = 0; i < FG_GL_TARGET_COUNT && available; i++)
        if (statistics->slots[slot].counted & 1U << i)
            glGetQueryObjectuiv(statistics->names[slot][i], GL_QUERY_RESULT_AVAILABLE, &available);
    return available;
}

/* Returns nullptr, or why there is no count. */
static const char *fetch(const struct fg_gl_statistics *statistics, unsigned slot, unsigned index, GLuint64 *count)
{
    if (!(statistics->offered & 1U << index))
        return "the driver does not count it in this context";
    if (!(statistics->slots[slot].counted & 1U << index))
        return "the game counts it with a query of its own";
    if (!statistics->slots[slot].whole)
        return FG_REASON_UNSEEN_SWAP;
    *count = UINT64_MAX;
    glGetQueryObjectui64v(statistics->names[slot][index], GL_QUERY_RESULT, count);
    return *count == UINT64_MAX ? FG_REASON_NO_RESULT : nullptr;
}

static void pass_on(const struct fg_gl_statistics *statistics, unsigned slot, struct fg_stream *stream)
{
    const struct fg_frame_id id = statistics->spans.ids[slot];
    const double pixels = statistics->slots[slot].pixels;

    for (unsigned i = 0; i < FG_GL_TARGET_COUNT; i++) {
        GLuint64 count = 0;
        const char *reason = fetch(statistics, slot, i, &count);
        fg_frame_add_count(stream, id, i, (double)count, reason);
        if (i == FG_WORK_FRAGMENTS)
            fg_frame_add_count(stream, id, FG_WORK_OVERDRAW, (double)count / FG_MAX(pixels, 1),
                               reason || pixels > 0 ? reason : "the window's size is not known");
    }
}

static void fetch_ready(struct fg_gl_statistics *statistics, struct fg_stream *stream)
{
    struct fg_gl_spans *spans = &statistics->spans;
    GLuint buffer;

    if (!spans->count || !fg_gl_unbind_query_buffer(statistics->has_query_buffer, &buffer))
        return;
    for (; spans->count && is_ready(statistics, spans->first); fg_gl_span_drop_first(spans))
        pass_on(statistics, spans->first, stream);
    fg_gl_rebind_query_buffer(buffer);
}

void fg_gl_statistics_begin(struct fg_gl_statistics *statistics, struct fg_gl_features features,
                            const struct fg_counted *presented, int64_t now_ns, const char *obstacle)
{
    struct fg_gl_spans *spans = &statistics->spans;

    /* Not the span that has just ended: asking would make the driver send off what the swap has not. */
    fetch_ready(statistics, presented->stream);
    fg_gl_span_keep(spans, presented->id);
    if (!statistics->offered && !statistics->absent && !obstacle)
        set_up(statistics, features, now_ns);
    obstacle = statistics->absent ? statistics->absent : obstacle;
    for (unsigned id = 0; id < FG_WORK_STATISTICS && obstacle && presented->id.frame % FG_GL_REMINDER_FRAMES == 0; id++)
        fg_frame_add_count(presented->stream, presented->id, id, 0, obstacle);
    if (obstacle || !statistics->offered || spans->count == FG_GL_SPAN_LIMIT)
        return;

    for (unsigned i = 0; i < FG_GL_TARGET_COUNT; i++) {
        if (statistics->offered & 1U << i && !current_query(i))
            start(statistics, i);
    }
    spans->begun = true;
}

bool fg_gl_statistics_may_use(GLenum target, int count, const GLuint *names)
{
    for (int i = 0; i < count; i++)
        if (names[i] >= lowest_name && names[i] <= highest_name)
            return true;
    return index_of(target) < FG_GL_TARGET_COUNT;
}

static bool has_any(const struct fg_gl_statistics *statistics, int count, const GLuint *names)
{
    for (int i = 0; i < count; i++)
        for (unsigned own = 0; own < NAME_COUNT; own++)
            if (names[i] == statistics->names[own / FG_GL_TARGET_COUNT][own % FG_GL_TARGET_COUNT])
                return true;
    return false;
}

void fg_gl_statistics_give_up(struct fg_gl_statistics *statistics, GLenum target, int count, const GLuint *names)
{
    const unsigned wanted = 1U << index_of(target) & statistics->offered;
    const bool robbed = statistics->offered && has_any(statistics, count, names);

    if (!wanted && !robbed)
        return;
    /* A list would take in our glEndQuery, and later begin the game's query unseen. Deleting is never recorded. */
    const bool in_list = statistics->features & FG_GL_LEGACY && fg_gl_integer(GL_LIST_INDEX);
    if (!in_list)
        stop(statistics, robbed ? statistics->running : wanted);
    if (!in_list && !robbed)
        return;
    glDeleteQueries(NAME_COUNT, (const GLuint *)statistics->names);
    *statistics = (struct fg_gl_statistics){.robberies = statistics->robberies + 1, .retry_ns = -1};
    if (in_list)
        statistics->absent = "the game has queries in display lists";
    else if (statistics->robberies == FG_GL_ROBBERY_LIMIT)
        statistics->absent = "the game takes or deletes queries that are not its own";
}

bool fg_gl_statistics_run(const struct fg_gl_statistics *statistics, GLenum target, GLuint name)
{
    const unsigned index = index_of(target);

    return statistics->running & 1U << index && statistics->names[fg_gl_span_newest(&statistics->spans)][index] == name;
}
