/* The threads source. A thread that has not run since the last sample costs one clock or one file, and is not looked
 * at. */
#include "collector/borrowed.h"
#include "collector/clock.h"
#include "collector/cpu/usable.h"
#include "collector/gauge.h"
#include "collector/process/schedstat.h"
#include "collector/source.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { IDLE_LOOK_EVERY = 16 }; /* samples: others can change its name and its affinity */

struct watched {
    struct fg_game_thread shown;
    struct fg_gauge stat, schedstat;
    int64_t run_ns, queued_ns; /* negative if not known */
    uint64_t start_ticks;      /* 0 if not known */
    bool is_new, is_gone;
    bool by_ticks; /* run_ns is from stat, which lags behind the other two accounts */
};

struct state {
    struct watched *threads; /* in the order of their ids */
    size_t count, capacity;
    struct fg_game_thread *listed; /* the busiest first */
    size_t listed_count;
    struct fg_thread_load load;
    unsigned samples;
    uint64_t start_ticks; /* the process's; 0 if not known */
    bool is_replaced;     /* by another process with its pid */
    int64_t sampled_ns, process_cpu_ns;
    char folder[48];
    struct fg_file file;
};

static int by_id(const void *left, const void *right)
{
    const struct watched *a = left;
    const struct watched *b = right;
    return (a->shown.id > b->shown.id) - (a->shown.id < b->shown.id);
}

static bool add_thread(struct state *state, pid_t id)
{
    if (state->count == state->capacity) {
        const size_t capacity = 2 * state->capacity + 16;
        struct watched *threads = reallocarray(state->threads, capacity, sizeof *threads);
        if (!threads)
            return false;
        state->threads = threads;
        state->capacity = capacity;
    }
    state->threads[state->count++] =
        (struct watched){.shown = {id, -1, -1, -1, -1, -1, "", ""}, .run_ns = -1, .queued_ns = -1, .is_new = true};
    return true;
}

static void drop_gone(struct state *state)
{
    size_t kept = 0;

    for (struct watched *thread = state->threads; thread < state->threads + state->count; thread++) {
        if (thread->is_gone) {
            fg_gauge_close(&thread->stat);
            fg_gauge_close(&thread->schedstat);
        } else {
            state->threads[kept++] = *thread;
        }
    }
    state->count = kept;
}

static void adopt_if_a_vendors(const struct state *state, const struct fg_scope *scope, pid_t id)
{
    char name[FG_THREAD_NAME_SIZE + 1];

    if (!fg_read_line(nullptr, scope, name, sizeof name, "%s/%d/comm", state->folder, (int)id) &&
        !strcmp(name, FG_VENDOR_THREAD))
        fg_thread_adopt(id);
}

static int list_threads(struct state *state, const struct fg_scope *scope)
{
    const size_t known = state->count;
    DIR *tasks = fg_open_folder(scope, state->folder);
    int error = tasks ? 0 : -errno;

    for (size_t i = 0; i < known; i++)
        state->threads[i].is_gone = true;
    for (pid_t id; !error && (id = fg_next_numbered(tasks, "")) >= 0;) {
        const struct watched wanted = {.shown.id = id};
        struct watched *found = known ? bsearch(&wanted, state->threads, known, sizeof wanted, by_id) : nullptr;
        if (scope->inside_game && !found && !fg_thread_is_ours(id))
            adopt_if_a_vendors(state, scope, id);
        if (scope->inside_game && fg_thread_is_ours(id))
            continue;
        if (found)
            found->is_gone = false;
        else if (!add_thread(state, id))
            error = -ENOMEM;
    }
    if (tasks)
        closedir(tasks);
    if (state->count > known)
        qsort(state->threads, state->count, sizeof *state->threads, by_id);
    if (state->count)
        drop_gone(state);
    return error;
}

/* An open file fails once its thread has ended, and its path may lead to a new thread by then. */
static void read_file(const struct state *state, const struct fg_scope *scope, pid_t id, struct fg_gauge *gauge,
                      const char *name, char *out, size_t size)
{
    const bool was_open = gauge->is_open;

    if (fg_read_bytes(gauge, scope, out, size, "%s/%d/%s", state->folder, (int)id, name) < 0 && was_open)
        fg_read_bytes(gauge, scope, out, size, "%s/%d/%s", state->folder, (int)id, name);
}

static void read_schedstat(const struct state *state, const struct fg_scope *scope, struct watched *thread,
                           int64_t *run_ns)
{
    char text[FG_SCHEDSTAT_SIZE];
    struct fg_schedstat account = {-1, -1};

    read_file(state, scope, thread->shown.id, &thread->schedstat, "schedstat", text, sizeof text);
    fg_schedstat_parse(text, &account);
    thread->queued_ns = account.wait_ns;
    if (*run_ns < 0)
        *run_ns = account.run_ns;
}

static void note_start(struct state *state, const struct fg_scope *scope, struct watched *thread, uint64_t ticks)
{
    thread->is_new |= thread->start_ticks && thread->start_ticks != ticks;
    thread->start_ticks = ticks;
    if (thread->shown.id == scope->pid && !state->start_ticks)
        state->start_ticks = ticks;
    state->is_replaced |= thread->shown.id == scope->pid && state->start_ticks != ticks;
}

static void look_closely(struct state *state, const struct fg_scope *scope, struct watched *thread, int64_t *run_ns)
{
    struct fg_game_thread *shown = &thread->shown;
    char text[FG_STAT_SIZE];
    struct fg_cpu_set affinity;
    struct fg_stat stat;

    read_file(state, scope, shown->id, &thread->stat, "stat", text, sizeof text);
    const bool sound = fg_stat_parse(text, &stat);
    if (sound)
        note_start(state, scope, thread, stat.start_ticks);
    fg_format(shown->name, sizeof shown->name, "%s", sound ? stat.name : "");
    shown->last_cpu = sound && stat.last_cpu < FG_CPU_LIMIT ? (int32_t)stat.last_cpu : -1;
    if (sound && *run_ns < 0 && stat.ticks < INT64_MAX / FG_SECOND)
        *run_ns = (int64_t)stat.ticks * FG_SECOND / sysconf(_SC_CLK_TCK);
    if (fg_affinity_read(scope, &state->file, shown->id, &affinity) ||
        !fg_cpu_set_format(&affinity, shown->affinity, sizeof shown->affinity))
        shown->affinity[0] = 0;
}

/* Files move at scheduler ticks, which can put a full share just past 100. Much more is a jump. */
static float pct_since(int64_t old_ns, int64_t new_ns, int64_t period_ns)
{
    if (old_ns < 0 || new_ns < old_ns || period_ns <= 0)
        return -1;
    const double pct = 100.0 * (double)(new_ns - old_ns) / (double)period_ns;
    return pct > 200 ? -1 : (float)FG_MIN(pct, 100);
}

/* Only a thread of our own process has a clock that we can read, and only that is exact while it runs. */
static void read_thread(struct state *state, const struct fg_scope *scope, struct watched *thread, int64_t period_ns)
{
    struct fg_game_thread *shown = &thread->shown;
    int64_t old_queued_ns = thread->queued_ns;
    int64_t run_ns = scope->inside_game ? fg_thread_cpu_ns(shown->id) - fg_borrowed_ns(shown->id) : -1;

    if (run_ns < 0 || run_ns != thread->run_ns)
        read_schedstat(state, scope, thread, &run_ns);
    const bool by_ticks = run_ns < 0;
    if (by_ticks || run_ns != thread->run_ns || (state->samples + (unsigned)shown->id) % IDLE_LOOK_EVERY == 0)
        look_closely(state, scope, thread, &run_ns);
    int64_t old_run_ns = by_ticks == thread->by_ticks ? thread->run_ns : -1;
    if (thread->is_new)
        old_run_ns = old_queued_ns = 0;
    thread->run_ns = run_ns;
    thread->by_ticks = by_ticks;
    thread->is_new = false;
    shown->cpu_s = run_ns < 0 ? -1 : (double)run_ns / FG_SECOND;
    shown->wait_s = thread->queued_ns < 0 ? -1 : (double)thread->queued_ns / FG_SECOND;
    shown->cpu_pct = pct_since(old_run_ns, run_ns, period_ns);
    shown->wait_pct = pct_since(old_queued_ns, thread->queued_ns, period_ns);
}

static void add_to_load(struct fg_thread_load *load, const struct fg_game_thread *thread)
{
    const double running = FG_MAX(thread->cpu_pct, 0) / 100;
    const double wanted = running + FG_MAX(thread->wait_pct, 0) / 100;

    load->known |= thread->cpu_pct >= 0;
    if (fg_starts_with(thread->name, FG_RASTERISER_PREFIX)) {
        load->has_rasteriser = true;
        load->rasteriser = FG_MAX(load->rasteriser, wanted);
        load->all -= running;
    } else if (wanted > load->busiest) {
        load->busiest = wanted;
        load->busiest_id = thread->id;
    }
}

static int busiest_first(const void *left, const void *right)
{
    const struct fg_game_thread *a = left;
    const struct fg_game_thread *b = right;

    if (a->cpu_pct < b->cpu_pct || a->cpu_pct > b->cpu_pct)
        return a->cpu_pct < b->cpu_pct ? 1 : -1;
    return (a->id > b->id) - (a->id < b->id);
}

/* Most threads of a large game sleep, and need no sorting. Those whose share is not known come last. */
static int rank_threads(struct state *state)
{
    struct fg_game_thread *listed = reallocarray(state->listed, state->count, sizeof *listed);
    size_t busy = 0;

    if (!listed)
        return -ENOMEM;
    state->listed = listed;
    for (size_t i = 0; i < state->count; i++)
        if (state->threads[i].shown.cpu_pct > 0)
            listed[busy++] = state->threads[i].shown;
    qsort(listed, busy, sizeof *listed, busiest_first);
    state->listed_count = FG_MIN(busy, FG_THREAD_LIMIT);
    for (int unknown = 0; unknown <= 1; unknown++)
        for (size_t i = 0; i < state->count && state->listed_count < FG_THREAD_LIMIT; i++)
            if (state->threads[i].shown.cpu_pct <= 0 && (state->threads[i].shown.cpu_pct < 0) == unknown)
                listed[state->listed_count++] = state->threads[i].shown;
    return 0;
}

static void set_share(struct fg_value *value, float pct, double total_s, bool is_first)
{
    if (pct >= 0)
        fg_value_set(value, pct);
    else if (is_first)
        fg_value_miss(value, FG_STALE, FG_REASON_FIRST_SAMPLE);
    else if (total_s >= 0)
        fg_value_miss(value, FG_STALE, "the thread's time was reset, or jumped");
    else
        fg_value_miss(value, FG_UNSUPPORTED, "the thread's schedstat does not tell");
}

/* The process's clock keeps the time of threads that come and go between two samples. */
static double process_share(struct state *state, const struct fg_scope *scope, int64_t period_ns)
{
    const int64_t old_ns = state->process_cpu_ns;

    if (!scope->inside_game)
        return 0;
    state->process_cpu_ns = -fg_own_cpu_ns();
    state->process_cpu_ns += fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    return period_ns ? (double)(state->process_cpu_ns - old_ns) / (double)period_ns : 0;
}

static void read_threads(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    const int64_t now = fg_now();
    const int64_t period_ns = state->sampled_ns ? now - state->sampled_ns : 0;

    fg_process_path(scope, "task", state->folder, sizeof state->folder);
    int error = list_threads(state, scope);
    if (!error && !state->count)
        error = -ESRCH;
    state->sampled_ns = error ? 0 : now;
    state->samples++;
    state->load = (struct fg_thread_load){.all = process_share(state, scope, period_ns)};
    state->listed_count = 0;
    for (size_t i = 0; i < state->count && !error; i++) {
        read_thread(state, scope, &state->threads[i], period_ns);
        add_to_load(&state->load, &state->threads[i].shown);
    }
    /* No time passes in a captured tree. */
    const bool stands_still = scope->root && state->load.busiest + state->load.rasteriser <= 0;
    for (size_t i = 0; i < state->count && stands_still; i++)
        state->threads[i].shown.cpu_pct = state->threads[i].shown.wait_pct = -1;
    if (!error)
        error = state->is_replaced ? -ESRCH : rank_threads(state);
    if (error) {
        state->load.known = false;
        fg_value_fail(&values[FG_GAME_THREAD_COUNT], state->folder, error);
        fg_source_set_all(values, FG_SOURCE_THREADS, values[FG_GAME_THREAD_COUNT]);
        return;
    }
    fg_value_set(&values[FG_GAME_THREAD_COUNT], (double)state->count);
    set_share(&values[FG_BUSIEST_THREAD_PCT], state->listed->cpu_pct, state->listed->cpu_s, !period_ns || stands_still);
    set_share(&values[FG_BUSIEST_THREAD_WAIT_PCT], state->listed->wait_pct, state->listed->wait_s,
              !period_ns || stands_still);
}

static void report_threads(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;

    snapshot->thread_load = state->load;
    snapshot->thread_count = (unsigned)state->listed_count;
    if (state->listed_count)
        memcpy(snapshot->threads, state->listed, state->listed_count * sizeof *state->listed);
}

static void finish_threads(void *opaque)
{
    struct state *state = opaque;

    for (size_t i = 0; i < state->count; i++)
        state->threads[i].is_gone = true;
    if (state->count)
        drop_gone(state);
    free(state->threads);
    free(state->listed);
    fg_file_finish(&state->file);
}

const struct fg_source fg_threads_source = {sizeof(struct state), 100 * FG_MS,    nullptr,
                                            read_threads,         report_threads, finish_threads};
