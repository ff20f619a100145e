#include "overlay/gl/counters.h"

#include "collector/clock.h"
#include "overlay/gl/monitor.h"
#include "overlay/gl/statistics.h"
#include "overlay/gl/window.h"

#define IDLE_AFTER_NS FG_SECOND
#define GAME_MONITORS "the game uses the driver's counters itself"

enum { CONTEXT_LIMIT = 64 };

struct fg_gl_counters {
    struct fg_gl_features features;
    uint32_t uncounted_swaps; /* the link's, when the spans began */
    struct fg_gl_statistics statistics;
    struct fg_gl_monitor monitor;
};

static struct entry {
    const void *_Atomic context; /* nullptr if the entry is free */
    _Atomic int64_t doomed_ns;   /* when the game destroyed it, or last swapped with it since; 0 if it has not */
    struct fg_gl_counters *counters;
} entries[CONTEXT_LIMIT];

static struct fg_link *shared;

/* Contexts that may hold an error of the game's. While there are none, glGetError need not ask which is current. */
static _Atomic unsigned errors_held;

static struct entry *find(const void *context)
{
    for (struct entry *entry = entries; entry < entries + CONTEXT_LIMIT && context; entry++)
        if (entry->context == context)
            return entry;
    return nullptr;
}

/* Takes a free entry or, with a `now_ns`, that of a context which has been destroyed and is idle. */
static struct entry *claim(const void *context, int64_t now_ns)
{
    for (struct entry *entry = entries; entry < entries + CONTEXT_LIMIT; entry++) {
        const void *old = entry->context;
        const int64_t doomed_ns = entry->doomed_ns;
        if ((!old || (doomed_ns && now_ns - doomed_ns > IDLE_AFTER_NS)) &&
            atomic_compare_exchange_strong(&entry->context, &old, context))
            return entry;
    }
    return nullptr;
}

FG_COLD static struct entry *add(const void *context, struct fg_gl_features features, int64_t now_ns)
{
    struct entry *entry = claim(context, 0);

    if (!entry && !(entry = claim(context, now_ns)))
        return nullptr;
    entry->doomed_ns = 0;
    if (!entry->counters)
        entry->counters = calloc(1, sizeof *entry->counters);
    if (!entry->counters) {
        entry->context = nullptr;
        return nullptr;
    }
    errors_held -= entry->counters->monitor.games_error != 0;
    *entry->counters = (struct fg_gl_counters){.features = features};
    return entry;
}

void fg_gl_counters_end(const void *context, struct fg_gl_features features, double pixels, struct fg_present *present)
{
    struct entry *entry = find(context);

    if (!entry && !(entry = add(context, features, present->ns)))
        return;
    struct fg_gl_counters *counters = entry->counters;
    const bool whole = counters->uncounted_swaps == shared->uncounted_swaps;

    if (entry->doomed_ns)
        entry->doomed_ns = present->ns;
    fg_gl_monitor_end(&counters->monitor, whole ? nullptr : FG_REASON_UNSEEN_SWAP);
    present->counted = fg_gl_statistics_end(&counters->statistics, whole, pixels);
    present->counters = counters;
}

void fg_gl_counters_begin(const struct fg_counted *counted, const struct fg_present *present, int64_t now_ns)
{
    struct fg_gl_counters *counters = present->counters;
    const char *obstacle = shared->unguarded ? "the game reaches OpenGL in a way that cannot be watched" : nullptr;
    const bool held_error = counters->monitor.games_error;

    counters->uncounted_swaps = shared->uncounted_swaps;
    if (shared->streams.counters_on)
        fg_gl_statistics_begin(&counters->statistics, counters->features, counted, now_ns, obstacle);
    if (shared->streams.gpu_events)
        fg_gl_monitor_begin(&counters->monitor, shared, counters->features, counted, now_ns,
                            shared->game_monitors ? GAME_MONITORS : obstacle);
    if (counters->monitor.games_error && !held_error)
        errors_held++;
}

void fg_gl_counters_forget(const void *context, bool is_new)
{
    struct entry *entry = find(context);

    if (entry && is_new)
        atomic_compare_exchange_strong(&entry->context, &context, nullptr);
    else if (entry)
        entry->doomed_ns = fg_now();
}

/* nullptr if the current context has never been counted in. */
static struct fg_gl_counters *current(void)
{
    const struct entry *entry = find(fg_window_current_context());

    return entry ? entry->counters : nullptr;
}

static void give_up_queries(unsigned target, int count, const unsigned *names)
{
    struct fg_gl_counters *counters = fg_gl_statistics_may_use(target, count, names) ? current() : nullptr;

    if (counters)
        fg_gl_statistics_give_up(&counters->statistics, target, count, names);
}

static bool is_our_query(unsigned target, unsigned name)
{
    const struct fg_gl_counters *counters = fg_gl_statistics_may_use(target, 0, nullptr) ? current() : nullptr;

    return counters && fg_gl_statistics_run(&counters->statistics, target, name);
}

static void give_up_monitor(void)
{
    struct fg_gl_counters *counters = current();

    if (counters)
        fg_gl_monitor_end(&counters->monitor, GAME_MONITORS);
}

static unsigned take_error(void)
{
    struct fg_gl_counters *counters = errors_held ? current() : nullptr;
    const GLenum error = counters ? counters->monitor.games_error : 0;

    if (error) {
        counters->monitor.games_error = 0;
        errors_held--;
    }
    return error;
}

bool fg_gl_counters_init(struct fg_link *link)
{
    static const struct fg_guard guard = {give_up_queries, is_our_query, give_up_monitor, take_error};

    shared = link;
    if (link->streams.counters_on || link->streams.gpu_events)
        link->guard = &guard;
    return link->guard;
}
