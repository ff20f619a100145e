#include "collector/frames/causes/census.h"

#include "collector/clock.h"
#include "collector/process/schedstat.h"
#include "collector/process/threads.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <stdlib.h>
#include <string.h>

#define ALWAYS_BUSY 0.85F /* a thread that usually wants more of the time explains nothing */
#define LEAST_SHARE 0.25F /* of a hitch's extra time; less is a thread's ordinary unevenness */

static const struct fg_scope live;

static int by_id(const void *left, const void *right)
{
    const struct fg_census_thread *a = left;
    const struct fg_census_thread *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static struct fg_census_thread *find(const struct fg_census *census, size_t count, pid_t id)
{
    const struct fg_census_thread wanted = {.id = id};
    return count ? bsearch(&wanted, census->threads, count, sizeof wanted, by_id) : NULL;
}

static void add(struct fg_census *census, pid_t id)
{
    if (census->count == census->capacity) {
        const size_t capacity = 2 * census->capacity + 16;
        struct fg_census_thread *threads = reallocarray(census->threads, capacity, sizeof *threads);
        if (!threads)
            return;
        census->threads = threads;
        census->capacity = capacity;
    }
    census->threads[census->count++] = (struct fg_census_thread){.id = id, .is_new = true};
}

void fg_census_list(struct fg_census *census)
{
    const size_t known = census->count;
    DIR *tasks = fg_open_folder(&live, "/proc/self/task");

    if (!tasks)
        return;
    for (pid_t id; (id = fg_next_numbered(tasks, "")) >= 0;)
        if (!find(census, known, id))
            add(census, id);
    closedir(tasks);
    if (census->count > known)
        qsort(census->threads, census->count, sizeof *census->threads, by_id);
    for (size_t i = 0; i < census->count; i++)
        census->threads[i].is_ours = fg_thread_is_ours(census->threads[i].id);
}

/* A thread's wait is added when it gets a CPU, so that of one that has not run has not moved. */
static void read_thread(struct fg_census *census, struct fg_census_thread *thread)
{
    const int64_t run_ns = fg_thread_cpu_ns(thread->id);
    char text[FG_SCHEDSTAT_SIZE];
    struct fg_schedstat account;

    thread->is_gone |= run_ns < thread->at[FG_CENSUS_NOW].run_ns;
    if (thread->is_gone || run_ns == thread->at[FG_CENSUS_NOW].run_ns)
        return;
    thread->at[FG_CENSUS_NOW].run_ns = run_ns;
    if (thread->is_ours)
        return;
    fg_read_bytes(&thread->schedstat, &live, text, sizeof text, "/proc/self/task/%d/schedstat", (int)thread->id);
    if (fg_schedstat_parse(text, &account)) {
        thread->at[FG_CENSUS_NOW].wait_ns = account.wait_ns;
        census->has_waits = true;
    }
}

void fg_census_read(struct fg_census *census)
{
    census->ns[FG_CENSUS_NOW] = fg_now();
    for (size_t i = 0; i < census->count; i++)
        read_thread(census, &census->threads[i]);
    census->process[FG_CENSUS_NOW] = fg_strain_of_process(census->ns[FG_CENSUS_NOW]);
}

static float ms_between(int64_t from_ns, int64_t to_ns)
{
    return (float)(to_ns - from_ns) * 1e-6F;
}

static void learn(struct fg_census_thread *thread, float ms)
{
    const float left = (float)fg_strain_fade(ms);

    thread->usual_ms = thread->usual_ms * left + ms;
    thread->usual_run_ms = thread->usual_run_ms * left +
                           ms_between(thread->at[FG_CENSUS_OLDER].run_ns, thread->at[FG_CENSUS_NEWER].run_ns);
    thread->usual_wait_ms = thread->usual_wait_ms * left +
                            ms_between(thread->at[FG_CENSUS_OLDER].wait_ns, thread->at[FG_CENSUS_NEWER].wait_ns);
}

/* `older` is the reading that becomes the older baseline. A new thread has only the latest. */
static void shift(struct fg_census *census, enum fg_census_moment older)
{
    size_t kept = 0;

    for (struct fg_census_thread *thread = census->threads; thread < census->threads + census->count; thread++) {
        thread->at[FG_CENSUS_OLDER] = thread->at[thread->is_new ? FG_CENSUS_NOW : older];
        thread->at[FG_CENSUS_NEWER] = thread->at[FG_CENSUS_NOW];
        thread->usual_ms = thread->is_new && older != FG_CENSUS_NOW ? -1 : FG_MAX(thread->usual_ms, 0);
        thread->is_new = false;
        if (thread->is_gone)
            fg_gauge_close(&thread->schedstat);
        else
            census->threads[kept++] = *thread;
    }
    census->count = kept;
    census->ns[FG_CENSUS_OLDER] = census->ns[older];
    census->ns[FG_CENSUS_NEWER] = census->ns[FG_CENSUS_NOW];
    census->process[FG_CENSUS_OLDER] = census->process[older];
    census->process[FG_CENSUS_NEWER] = census->process[FG_CENSUS_NOW];
}

void fg_census_advance(struct fg_census *census)
{
    const float ms = ms_between(census->ns[FG_CENSUS_OLDER], census->ns[FG_CENSUS_NEWER]);

    if (census->ns[FG_CENSUS_OLDER] && ms > 0) {
        const struct fg_strain more =
            fg_strain_less(&census->process[FG_CENSUS_NEWER], &census->process[FG_CENSUS_OLDER], 1);
        fg_strain_learn(&census->usual, &more);
        for (struct fg_census_thread *thread = census->threads; thread < census->threads + census->count; thread++)
            if (!thread->is_new && thread->usual_ms >= 0)
                learn(thread, ms);
    }
    shift(census, FG_CENSUS_NEWER);
}

void fg_census_restart(struct fg_census *census)
{
    shift(census, FG_CENSUS_NOW);
}

static float share_of(const struct fg_census_thread *thread, float usual_ms)
{
    return thread->usual_ms > 0 ? usual_ms / thread->usual_ms : 0;
}

float fg_census_usual_share(const struct fg_census *census, pid_t id)
{
    const struct fg_census_thread *thread = find(census, census->count, id);

    return thread ? FG_MIN(share_of(thread, thread->usual_run_ms + thread->usual_wait_ms), 1) : 0;
}

/* One hitch, and the time from a baseline before it until now. */
struct window {
    enum fg_census_moment baseline;
    float ms, extra_ms;
    struct fg_symptoms *symptoms;
};

static float run_in(const struct window *window, const struct fg_census_thread *thread)
{
    return ms_between(thread->at[window->baseline].run_ns, thread->at[FG_CENSUS_NOW].run_ns);
}

static float wait_in(const struct window *window, const struct fg_census_thread *thread)
{
    return ms_between(thread->at[window->baseline].wait_ns, thread->at[FG_CENSUS_NOW].wait_ns);
}

/* A thread that was found late is counted from its start, which has to lie in the window. */
static bool is_counted(const struct window *window, const struct fg_census_thread *thread)
{
    return !thread->is_new || run_in(window, thread) + wait_in(window, thread) <= window->ms;
}

static void examine_presenter(const struct fg_census *census, const struct window *window,
                              const struct fg_census_thread *thread)
{
    struct fg_symptoms *symptoms = window->symptoms;
    const float outside_ms = window->ms - symptoms->frame_ms;
    const float run_share = share_of(thread, thread->usual_run_ms);
    const float wait_share = share_of(thread, thread->usual_wait_ms);

    if (!symptoms->has_run) {
        symptoms->has_run = true;
        symptoms->run_ms = FG_MAX(run_in(window, thread) - run_share * outside_ms, 0);
        symptoms->usual_run_ms = run_share * symptoms->usual_ms;
    }
    symptoms->has_wait = census->has_waits;
    symptoms->wait_ms =
        FG_MAX(FG_MIN(wait_in(window, thread) - wait_share * outside_ms, symptoms->frame_ms - symptoms->run_ms), 0);
    symptoms->usual_wait_ms = wait_share * symptoms->usual_ms;
}

/*
 * A thread that wants the share U of the time, by the clock or by the frame, and all of a part P of the extra time,
 * has wanted P * (1 - U) more than usual.
 */
static float share_of_extra(const struct window *window, const struct fg_census_thread *thread)
{
    const float usual = share_of(thread, thread->usual_run_ms + thread->usual_wait_ms);
    const float wanted_ms = FG_MIN(run_in(window, thread) + wait_in(window, thread), window->ms);

    if (usual > ALWAYS_BUSY || (thread->usual_ms <= 0 && wanted_ms > ALWAYS_BUSY * window->ms && !thread->is_new))
        return 0;
    return (wanted_ms - usual * window->ms) / ((1 - usual) * window->extra_ms);
}

/* Returns whether it is the busiest so far. */
static bool add_worker(const struct window *window, float share, float run_ms, float *most)
{
    struct fg_workers *workers = &window->symptoms->workers;

    if (share < LEAST_SHARE)
        return false;
    workers->run_ms += FG_MAX(run_ms, 0);
    workers->share = FG_MIN(FG_MAX(FG_MAX(workers->share, share), workers->run_ms / window->extra_ms), 1);
    if (share <= *most)
        return false;
    *most = share;
    return true;
}

static void name_worker(struct fg_workers *workers, struct fg_census_thread *thread)
{
    char name[FG_THREAD_NAME_SIZE + 1];

    if (!fg_read_line(NULL, &live, name, sizeof name, "/proc/self/task/%d/comm", (int)thread->id))
        fg_format(thread->name, sizeof thread->name, "%s", name);
    memcpy(workers->name, thread->name, sizeof workers->name);
    workers->id = thread->id;
    workers->is_rasteriser = fg_starts_with(workers->name, FG_RASTERISER_PREFIX);
}

/* The process's time that no thread accounts for is that of threads which have ended. */
static void examine_workers(struct fg_census *census, const struct window *window, pid_t presenter, float process_ms)
{
    struct fg_census_thread *busiest = NULL;
    struct fg_census_thread *ended = NULL;
    float most = 0;

    for (struct fg_census_thread *thread = census->threads; thread < census->threads + census->count; thread++) {
        const float usual_run_share = share_of(thread, thread->usual_run_ms);
        const float run_ms = run_in(window, thread) - usual_run_share * window->ms;
        if (thread->is_gone && (!ended || run_in(window, thread) > run_in(window, ended)))
            ended = thread;
        if (thread->is_gone)
            continue;
        process_ms -= is_counted(window, thread) ? run_ms : window->ms;
        if (thread->id != presenter && !thread->is_ours && is_counted(window, thread) &&
            add_worker(window, share_of_extra(window, thread), run_ms + usual_run_share * window->extra_ms, &most))
            busiest = thread;
    }
    if (process_ms > window->extra_ms / 2 && add_worker(window, process_ms / window->extra_ms, process_ms, &most))
        busiest = ended;
    if (busiest)
        name_worker(&window->symptoms->workers, busiest);
    window->symptoms->workers.known = census->usual.of[FG_STRAIN_WALL_MS] > 0;
}

enum fg_census_moment fg_census_examine(struct fg_census *census, pid_t presenter, int64_t from_ns,
                                        struct fg_symptoms *symptoms)
{
    const enum fg_census_moment baseline =
        census->ns[FG_CENSUS_NEWER] <= from_ns + 2 * FG_MS ? FG_CENSUS_NEWER : FG_CENSUS_OLDER;
    const struct window window = {baseline, ms_between(census->ns[baseline], census->ns[FG_CENSUS_NOW]),
                                  symptoms->frame_ms - symptoms->usual_ms, symptoms};
    const struct fg_census_thread *thread = find(census, census->count, presenter);

    if (!census->ns[baseline] || census->ns[baseline] > from_ns + (int64_t)(symptoms->frame_ms * 1e6F / 4))
        return FG_CENSUS_NOW;
    const struct fg_strain actual = fg_strain_less(&census->process[FG_CENSUS_NOW], &census->process[baseline], 1);
    const struct fg_strain beyond = fg_strain_beyond(&actual, &census->usual, window.ms);
    const double usual_ms = census->usual.of[FG_STRAIN_WALL_MS];
    const double usual_run_ms = usual_ms > 0 ? census->usual.of[FG_STRAIN_RUN_MS] / usual_ms * window.ms : 0;

    symptoms->others = fg_strain_less(&beyond, &symptoms->own, 1);
    if (thread && is_counted(&window, thread))
        examine_presenter(census, &window, thread);
    examine_workers(census, &window, presenter, (float)(actual.of[FG_STRAIN_RUN_MS] - usual_run_ms));
    return baseline;
}

void fg_census_finish(struct fg_census *census)
{
    for (size_t i = 0; i < census->count; i++)
        fg_gauge_close(&census->threads[i].schedstat);
    free(census->threads);
    *census = (struct fg_census){0};
}
