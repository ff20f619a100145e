#include "collector/frames/causes/roster.h"

#include "collector/clock.h"
#include "collector/process/schedstat.h"
#include "collector/process/threads.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ALWAYS_BUSY 0.85F /* a thread that usually wants more of the time explains nothing */
#define LEAST_SHARE 0.25F /* of a hitch's extra time; less is a thread's ordinary unevenness */
#define LEAST_SWINGS 2.5F /* and so is less than this many times its own swing */
#define SWING_ROUNDS 8

static const struct fg_scope live;

static int by_id(const void *left, const void *right)
{
    const struct fg_roster_thread *a = left;
    const struct fg_roster_thread *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static struct fg_roster_thread *find(const struct fg_roster *roster, size_t count, pid_t id)
{
    const struct fg_roster_thread wanted = {.id = id};
    return count ? bsearch(&wanted, roster->threads, count, sizeof wanted, by_id) : nullptr;
}

static void add(struct fg_roster *roster, pid_t id)
{
    if (roster->count == roster->capacity) {
        const size_t capacity = 2 * roster->capacity + 16;
        struct fg_roster_thread *threads = reallocarray(roster->threads, capacity, sizeof *threads);
        if (!threads)
            return;
        roster->threads = threads;
        roster->capacity = capacity;
    }
    roster->threads[roster->count++] = (struct fg_roster_thread){.id = id, .is_new = true};
}

void fg_roster_list(struct fg_roster *roster)
{
    const size_t known = roster->count;
    DIR *tasks = fg_open_folder(&live, "/proc/self/task");

    if (!tasks)
        return;
    for (pid_t id; (id = fg_next_numbered(tasks, "")) >= 0;)
        if (!find(roster, known, id))
            add(roster, id);
    closedir(tasks);
    if (roster->count > known)
        qsort(roster->threads, roster->count, sizeof *roster->threads, by_id);
    for (size_t i = 0; i < roster->count; i++)
        roster->threads[i].is_ours = fg_thread_is_ours(roster->threads[i].id);
}

/* A thread's wait is added when it gets a CPU, so that of one that has not run has not moved. */
static void read_thread(struct fg_roster *roster, struct fg_roster_thread *thread)
{
    const int64_t run_ns = fg_thread_cpu_ns(thread->id);
    char text[FG_SCHEDSTAT_SIZE];
    struct fg_schedstat account;

    thread->is_gone |= run_ns < thread->at[FG_ROSTER_NOW].run_ns;
    if (thread->is_gone || run_ns == thread->at[FG_ROSTER_NOW].run_ns)
        return;
    thread->at[FG_ROSTER_NOW].run_ns = run_ns;
    if (thread->is_ours)
        return;
    fg_read_bytes(&thread->schedstat, &live, text, sizeof text, "/proc/self/task/%d/schedstat", (int)thread->id);
    if (fg_schedstat_parse(text, &account)) {
        thread->at[FG_ROSTER_NOW].wait_ns = account.wait_ns;
        roster->has_waits = true;
    }
}

void fg_roster_read(struct fg_roster *roster)
{
    roster->ns[FG_ROSTER_NOW] = fg_now();
    for (size_t i = 0; i < roster->count; i++)
        read_thread(roster, &roster->threads[i]);
    roster->process[FG_ROSTER_NOW] = fg_strain_of_process(roster->ns[FG_ROSTER_NOW]);
}

static float ms_between(int64_t from_ns, int64_t to_ns)
{
    return (float)(to_ns - from_ns) * 1e-6F;
}

static float share_of(const struct fg_roster_thread *thread, float usual_ms)
{
    return thread->usual_ms > 0 ? usual_ms / thread->usual_ms : 0;
}

static float usually_wanted(const struct fg_roster_thread *thread)
{
    return share_of(thread, thread->usual_run_ms + thread->usual_wait_ms);
}

static void learn(struct fg_roster_thread *thread, float ms)
{
    const float left = (float)fg_strain_fade(ms);
    const float run_ms = ms_between(thread->at[FG_ROSTER_OLDER].run_ns, thread->at[FG_ROSTER_NEWER].run_ns);
    const float wait_ms = ms_between(thread->at[FG_ROSTER_OLDER].wait_ns, thread->at[FG_ROSTER_NEWER].wait_ns);

    if (thread->usual_ms > 0)
        thread->swing_ms += (fabsf(run_ms + wait_ms - usually_wanted(thread) * ms) - thread->swing_ms) / SWING_ROUNDS;
    thread->usual_ms = thread->usual_ms * left + ms;
    thread->usual_run_ms = thread->usual_run_ms * left + run_ms;
    thread->usual_wait_ms = thread->usual_wait_ms * left + wait_ms;
}

/* `older` is the reading that becomes the older baseline. A new thread has only the latest. */
static void shift(struct fg_roster *roster, enum fg_roster_moment older)
{
    size_t kept = 0;

    for (struct fg_roster_thread *thread = roster->threads; thread < roster->threads + roster->count; thread++) {
        thread->at[FG_ROSTER_OLDER] = thread->at[thread->is_new ? FG_ROSTER_NOW : older];
        thread->at[FG_ROSTER_NEWER] = thread->at[FG_ROSTER_NOW];
        thread->usual_ms = thread->is_new && older != FG_ROSTER_NOW ? -1 : FG_MAX(thread->usual_ms, 0);
        thread->is_new = false;
        if (thread->is_gone)
            fg_gauge_close(&thread->schedstat);
        else
            roster->threads[kept++] = *thread;
    }
    roster->count = kept;
    roster->ns[FG_ROSTER_OLDER] = roster->ns[older];
    roster->ns[FG_ROSTER_NEWER] = roster->ns[FG_ROSTER_NOW];
    roster->process[FG_ROSTER_OLDER] = roster->process[older];
    roster->process[FG_ROSTER_NEWER] = roster->process[FG_ROSTER_NOW];
}

void fg_roster_advance(struct fg_roster *roster)
{
    const float ms = ms_between(roster->ns[FG_ROSTER_OLDER], roster->ns[FG_ROSTER_NEWER]);

    if (roster->ns[FG_ROSTER_OLDER] && ms > 0) {
        const struct fg_strain more =
            fg_strain_less(&roster->process[FG_ROSTER_NEWER], &roster->process[FG_ROSTER_OLDER], 1);
        fg_strain_learn(&roster->usual, &more);
        for (struct fg_roster_thread *thread = roster->threads; thread < roster->threads + roster->count; thread++)
            if (!thread->is_new && thread->usual_ms >= 0)
                learn(thread, ms);
    }
    shift(roster, FG_ROSTER_NEWER);
}

void fg_roster_restart(struct fg_roster *roster)
{
    shift(roster, FG_ROSTER_NOW);
}

float fg_roster_usual_share(const struct fg_roster *roster, pid_t id)
{
    const struct fg_roster_thread *thread = find(roster, roster->count, id);

    return thread ? FG_MIN(usually_wanted(thread), 1) : 0;
}

/* One hitch, and the time from a baseline before it until now. */
struct window {
    enum fg_roster_moment baseline;
    float ms, extra_ms;
    struct fg_symptoms *symptoms;
};

static float run_in(const struct window *window, const struct fg_roster_thread *thread)
{
    return ms_between(thread->at[window->baseline].run_ns, thread->at[FG_ROSTER_NOW].run_ns);
}

static float wait_in(const struct window *window, const struct fg_roster_thread *thread)
{
    return ms_between(thread->at[window->baseline].wait_ns, thread->at[FG_ROSTER_NOW].wait_ns);
}

/* A thread that was found late is counted from its start, which has to lie in the window. */
static bool is_counted(const struct window *window, const struct fg_roster_thread *thread)
{
    return !thread->is_new || run_in(window, thread) + wait_in(window, thread) <= window->ms;
}

static void examine_presenter(const struct fg_roster *roster, const struct window *window,
                              const struct fg_roster_thread *thread)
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
    symptoms->has_wait = roster->has_waits;
    symptoms->wait_ms =
        FG_MAX(FG_MIN(wait_in(window, thread) - wait_share * outside_ms, symptoms->frame_ms - symptoms->run_ms), 0);
    symptoms->usual_wait_ms = wait_share * symptoms->usual_ms;
}

/*
 * A thread that wants the share U of the time, by the clock or by the frame, and all of a part P of the extra time,
 * has wanted P * (1 - U) more than usual.
 */
static float share_of_extra(const struct window *window, const struct fg_roster_thread *thread)
{
    const float usual = usually_wanted(thread);
    const float wanted_ms = FG_MIN(run_in(window, thread) + wait_in(window, thread), window->ms);

    if (usual > ALWAYS_BUSY || (thread->usual_ms <= 0 && wanted_ms > ALWAYS_BUSY * window->ms && !thread->is_new))
        return 0;
    const float more_ms = wanted_ms - usual * window->ms;
    const float share = more_ms / ((1 - usual) * window->extra_ms);
    if (more_ms >= LEAST_SWINGS * thread->swing_ms)
        return share;
    window->symptoms->workers.in_doubt |= share > 0.5F;
    return 0;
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

static void name_worker(struct fg_workers *workers, struct fg_roster_thread *thread)
{
    char name[FG_THREAD_NAME_SIZE + 1];

    if (!fg_read_line(nullptr, &live, name, sizeof name, "/proc/self/task/%d/comm", (int)thread->id))
        fg_format(thread->name, sizeof thread->name, "%s", name);
    memcpy(workers->name, thread->name, sizeof workers->name);
    workers->id = thread->id;
    workers->is_rasteriser = fg_starts_with(workers->name, FG_RASTERISER_PREFIX);
}

/* The process's time that no thread accounts for is that of threads which have ended. */
static void examine_workers(struct fg_roster *roster, const struct window *window, pid_t presenter, float process_ms)
{
    struct fg_roster_thread *busiest = nullptr;
    struct fg_roster_thread *ended = nullptr;
    float most = 0;

    for (struct fg_roster_thread *thread = roster->threads; thread < roster->threads + roster->count; thread++) {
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
    window->symptoms->workers.known = roster->usual.of[FG_STRAIN_WALL_MS] > 0;
}

enum fg_roster_moment fg_roster_examine(struct fg_roster *roster, pid_t presenter, int64_t from_ns,
                                        struct fg_symptoms *symptoms)
{
    const enum fg_roster_moment baseline =
        roster->ns[FG_ROSTER_NEWER] <= from_ns + 2 * FG_MS ? FG_ROSTER_NEWER : FG_ROSTER_OLDER;
    const struct window window = {baseline, ms_between(roster->ns[baseline], roster->ns[FG_ROSTER_NOW]),
                                  symptoms->frame_ms - symptoms->usual_ms, symptoms};
    const struct fg_roster_thread *thread = find(roster, roster->count, presenter);

    if (!roster->ns[baseline] || roster->ns[baseline] > from_ns + (int64_t)(symptoms->frame_ms * 1e6F / 4))
        return FG_ROSTER_NOW;
    const struct fg_strain actual = fg_strain_less(&roster->process[FG_ROSTER_NOW], &roster->process[baseline], 1);
    const struct fg_strain beyond = fg_strain_beyond(&actual, &roster->usual, window.ms);
    const double usual_ms = roster->usual.of[FG_STRAIN_WALL_MS];
    const double usual_run_ms = usual_ms > 0 ? roster->usual.of[FG_STRAIN_RUN_MS] / usual_ms * window.ms : 0;

    symptoms->others = fg_strain_less(&beyond, &symptoms->own, 1);
    if (thread && is_counted(&window, thread))
        examine_presenter(roster, &window, thread);
    examine_workers(roster, &window, presenter, (float)(actual.of[FG_STRAIN_RUN_MS] - usual_run_ms));
    return baseline;
}

void fg_roster_finish(struct fg_roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        fg_gauge_close(&roster->threads[i].schedstat);
    free(roster->threads);
    *roster = (struct fg_roster){};
}
