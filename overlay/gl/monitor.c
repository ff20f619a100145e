#include "overlay/gl/monitor.h"

#include "collector/clock.h"
#include "collector/frames/work.h"
#include "collector/perf/plan.h"
#include "overlay/core/frame.h"
#include "overlay/gl/state.h"

#include <math.h>
#include <string.h>

/* A context that reports no errors does not say that a monitor failed to begin; its result just never comes. */
#define RESULT_PATIENCE_NS (2 * FG_SECOND)

/* A result has a record for each counter: its group, its id, and a value of one or two words. */
enum { RECORD_WORDS = 4, ERROR_FLAG_LIMIT = 8 };

/* The first of the errors that are pending, all of which it clears. */
static GLenum take_errors(void)
{
    const GLenum first = glGetError();

    for (int i = 0; first && i < ERROR_FLAG_LIMIT && glGetError(); i++)
        continue;
    return first;
}

/* Before calls that may fail. The game's callback is not to hear of that, and its own error is not to be lost. */
static void shield_game(struct fg_gl_monitor *monitor, struct fg_gl_changes *changes, uint32_t features)
{
    const GLenum pending = take_errors();

    if (!monitor->games_error)
        monitor->games_error = pending;
    fg_gl_changes_init(changes, features);
    fg_gl_prepare(changes, FG_GL_FOR_ANY);
}

static GLuint create(struct fg_gl_monitor *monitor, uint64_t set)
{
    GLuint name = 0;

    glGenPerfMonitorsAMD(1, &name);
    for (unsigned i = 0; i < monitor->event_count; i++)
        if (set >> i & 1)
            glSelectPerfMonitorCountersAMD(name, GL_TRUE, monitor->events[i].group, 1, &monitor->events[i].counter);
    return name;
}

/* With the game shielded. */
static bool start(GLuint name)
{
    if (take_errors())
        return false;
    glBeginPerfMonitorAMD(name);
    return !take_errors();
}

/* Groups can exclude each other, which only trying tells. */
static bool accepts(uint64_t set, void *monitor)
{
    GLuint name = create(monitor, set);
    const bool started = start(name);

    if (started)
        glEndPerfMonitorAMD(name);
    glDeletePerfMonitorsAMD(1, &name);
    take_errors();
    return started;
}

/* A group's pool has the index of its first event. */
static int pool_of(const struct fg_gl_monitor *monitor, unsigned event)
{
    int first = 0;

    while (monitor->events[first].obstacle || monitor->events[first].group != monitor->events[event].group)
        first++;
    return first;
}

static void make_sets(struct fg_gl_monitor *monitor, const struct fg_named_list *names, struct fg_link *link_to_tell)
{
    const unsigned count = monitor->event_count;
    struct fg_plan_counter counters[FG_NAMED_LIMIT];
    unsigned capacities[FG_NAMED_LIMIT];
    uint64_t wishes[FG_NAMED_LIMIT];
    struct fg_plan plan;

    for (unsigned i = 0; i < count; i++) {
        const bool found = !monitor->events[i].obstacle;
        counters[i] = (struct fg_plan_counter){found ? pool_of(monitor, i) : FG_PLAN_NO_POOL, FG_PLAN_NO_POOL};
        capacities[i] = monitor->events[i].capacity;
        wishes[i] = found ? UINT64_C(1) << i : 0;
    }
    fg_plan_make(&plan, &(struct fg_plan_input){capacities, count, counters, count, wishes, count, accepts, monitor});
    for (unsigned i = 0; i < count; i++) {
        if (!wishes[i] || plan.wishes[i].outcome == FG_PLAN_PLACED)
            continue;
        monitor->events[i].obstacle = fg_plan_reason(plan.wishes[i].outcome);
        if (link_to_tell)
            link_to_tell->notify(FG_GL_NOT_COUNTED, names->items[i].name, monitor->events[i].obstacle);
    }
    for (; monitor->set_count < plan.group_count; monitor->set_count++)
        monitor->sets[monitor->set_count] = (uint32_t)plan.groups[monitor->set_count];
    monitor->depth = FG_MAX(2, FG_GL_SPAN_LIMIT / FG_MAX(monitor->set_count, 1));
}

FG_COLD static void set_up(struct fg_gl_monitor *monitor, struct fg_link *link, uint32_t features, const char *obstacle)
{
    static atomic_flag told_of_lack = ATOMIC_FLAG_INIT;
    static atomic_flag told_of_names = ATOMIC_FLAG_INIT;
    struct fg_named_list *names = fg_streams_gpu_events(&link->streams);
    struct fg_gl_changes changes;

    monitor->tried = true;
    if (!names)
        return;
    monitor->event_count = names->count;
    if (!epoxy_has_gl_extension("GL_AMD_performance_monitor"))
        obstacle = "the driver lacks GL_AMD_performance_monitor";
    if (obstacle) {
        for (unsigned i = 0; i < names->count; i++)
            monitor->events[i].obstacle = obstacle;
        if (!atomic_flag_test_and_set(&told_of_lack))
            link->notify("gpu_events: nothing is counted: %s", obstacle);
    } else {
        struct fg_link *link_to_tell = atomic_flag_test_and_set(&told_of_names) ? nullptr : link;
        shield_game(monitor, &changes, features);
        fg_gl_catalogue_find(names, monitor->events, link_to_tell);
        take_errors();
        make_sets(monitor, names, link_to_tell);
        fg_gl_restore(&changes);
    }
    free(names);
}

void fg_gl_monitor_end(struct fg_gl_monitor *monitor, const char *spoilt)
{
    const unsigned slot = fg_gl_span_newest(&monitor->spans);

    if (!fg_gl_span_end(&monitor->spans))
        return;
    glEndPerfMonitorAMD(monitor->names[monitor->slots[slot].place]);
    monitor->slots[slot].spoilt = spoilt;
}

static void miss(uint32_t events, struct fg_stream *stream, struct fg_frame_id id, const char *reason)
{
    for (; events; events &= events - 1)
        fg_frame_add_count(stream, id, FG_WORK_EVENT + (unsigned)__builtin_ctz(events), 0, reason);
}

static double value_of(GLenum type, const GLuint *words)
{
    uint64_t wide;
    GLfloat real;

    memcpy(&wide, words, sizeof wide);
    memcpy(&real, words, sizeof real);
    if (type == GL_UNSIGNED_INT64_AMD)
        return (double)wide;
    return type == GL_UNSIGNED_INT ? (double)*words : real;
}

/* Records come in any order. Returns the events of `set` that had no value. */
static uint32_t pass_on(const struct fg_gl_monitor *monitor, GLuint name, uint32_t set, struct fg_stream *stream,
                        struct fg_frame_id id)
{
    GLuint words[FG_NAMED_LIMIT * RECORD_WORDS + RECORD_WORDS] = {};
    const GLint room = sizeof *words * FG_NAMED_LIMIT * RECORD_WORDS;
    uint32_t lacking = set;
    GLint size = 0;

    glGetPerfMonitorCounterDataAMD(name, GL_PERFMON_RESULT_AMD, room, words, &size);
    const size_t word_count = (size_t)FG_CLAMP(size, 0, room) / sizeof *words;
    const GLuint *end = words + word_count;
    for (const GLuint *record = words, *next = nullptr; record && record < end; record = next, next = nullptr) {
        for (uint32_t rest = set; rest; rest &= rest - 1) {
            const unsigned i = (unsigned)__builtin_ctz(rest);
            const struct fg_gl_event *event = &monitor->events[i];
            if (event->group != record[0] || event->counter != record[1])
                continue;
            const double value = value_of(event->type, record + 2);
            next = record + RECORD_WORDS - (event->type != GL_UNSIGNED_INT64_AMD);
            if (next <= end && isfinite(value) && lacking >> i & 1) {
                fg_frame_add_count(stream, id, FG_WORK_EVENT + i, value, nullptr);
                lacking &= ~(1U << i);
            }
        }
    }
    return lacking;
}

static void fetch_ready(struct fg_gl_monitor *monitor, struct fg_stream *stream, int64_t now_ns)
{
    for (struct fg_gl_spans *spans = &monitor->spans; spans->count; fg_gl_span_drop_first(spans)) {
        const unsigned place = monitor->slots[spans->first].place;
        const char *spoilt = monitor->slots[spans->first].spoilt;
        const struct fg_frame_id id = spans->ids[spans->first];
        uint32_t lacking = monitor->sets[place / monitor->depth];
        GLuint available = GL_FALSE;

        if (!spoilt)
            glGetPerfMonitorCounterDataAMD(monitor->names[place], GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof available,
                                           &available, &(GLint){});
        if (available)
            lacking = pass_on(monitor, monitor->names[place], lacking, stream, id);
        else if (!spoilt && now_ns - monitor->slots[spans->first].begun_ns < RESULT_PATIENCE_NS)
            return;
        miss(lacking, stream, id, spoilt ? spoilt : FG_REASON_NO_RESULT);
    }
}

static bool is_awaited(const struct fg_gl_monitor *monitor, unsigned place)
{
    for (unsigned i = 0; i < monitor->spans.count; i++)
        if (monitor->slots[(monitor->spans.first + i) % FG_GL_SPAN_LIMIT].place == place)
            return true;
    return false;
}

static void pass_turn(struct fg_gl_monitor *monitor)
{
    monitor->turn = (monitor->turn + 1) % monitor->set_count;
    if (!monitor->turn) {
        monitor->random = monitor->random * 1664525 + 1013904223;
        monitor->round_start = monitor->random >> 16;
    }
}

static void begin_span(struct fg_gl_monitor *monitor, uint32_t features, const struct fg_counted *presented,
                       int64_t now_ns)
{
    const unsigned set = (monitor->round_start + monitor->turn) % monitor->set_count;
    const unsigned slot = fg_gl_span_newest(&monitor->spans);
    unsigned place = set * monitor->depth;
    struct fg_gl_changes changes;

    while (is_awaited(monitor, place))
        if (++place % monitor->depth == 0)
            return;
    pass_turn(monitor);
    shield_game(monitor, &changes, features);
    if (!monitor->names[place])
        monitor->names[place] = create(monitor, monitor->sets[set]);
    monitor->spans.begun = start(monitor->names[place]);
    fg_gl_restore(&changes);
    monitor->slots[slot].place = place;
    monitor->slots[slot].begun_ns = now_ns;
    if (!monitor->spans.begun)
        miss(monitor->sets[set], presented->stream, presented->id, "the driver refuses to begin counting it");
}

void fg_gl_monitor_begin(struct fg_gl_monitor *monitor, struct fg_link *link, struct fg_gl_features features,
                         const struct fg_counted *presented, int64_t now_ns, const char *obstacle)
{
    const bool reminds = !monitor->tried || presented->id.frame % FG_GL_REMINDER_FRAMES == 0;

    if (!monitor->tried)
        set_up(monitor, link, features.bits, obstacle);
    fetch_ready(monitor, presented->stream, now_ns);
    fg_gl_span_keep(&monitor->spans, presented->id);
    for (unsigned i = 0; i < monitor->event_count && reminds; i++)
        if (monitor->events[i].obstacle || obstacle)
            miss(1U << i, presented->stream, presented->id,
                 monitor->events[i].obstacle ? monitor->events[i].obstacle : obstacle);
    if (!obstacle && monitor->set_count && monitor->spans.count < FG_GL_SPAN_LIMIT)
        begin_span(monitor, features.bits, presented, now_ns);
}
