#include "collector/profile/watch.h"

#include "collector/clock.h"
#include "collector/profile/array.h"
#include "collector/root.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <unistd.h>

#define SURVEY_PERIOD_NS (500 * FG_MS)

enum cover {
    UNCOVERED,
    BY_FAMILY,
    NEEDS_OWN, /* whatever it has inherited may lack some CPUs */
    BY_OWN,
    LEFT_OUT,
};

struct fg_watched {
    pid_t id;
    enum cover cover;
    unsigned survey; /* the last that it was known to be alive at */
    int64_t cpu_ns;  /* before sampling began */
    char name[sizeof((struct fg_profile_sample){}).thread_name];
};

static struct fg_watched *find(struct fg_watch *watch, pid_t id)
{
    for (size_t i = 0; i < watch->thread_count; i++)
        if (watch->threads[i].id == id)
            return &watch->threads[i];
    return nullptr;
}

static void read_name(struct fg_watched *thread)
{
    struct fg_file file = {};

    if (!fg_file_read(&file, &(struct fg_scope){}, "/proc/self/task/%d/comm", thread->id))
        fg_find_text(file.text, "", thread->name, sizeof thread->name);
    fg_file_finish(&file);
}

/* Valid until the next call. nullptr if memory ran out. */
static struct fg_watched *meet(struct fg_watch *watch, pid_t id)
{
    struct fg_watched *thread = find(watch, id);

    if (!thread && (thread = FG_APPEND(watch->threads, watch->thread_count))) {
        *thread = (struct fg_watched){.id = id, .survey = watch->surveys};
        read_name(thread);
    }
    return thread;
}

static bool is_ours(const struct fg_watched *thread)
{
    return fg_thread_is_ours(thread->id) || !strcmp(thread->name, FG_VENDOR_THREAD);
}

static int list_threads(struct fg_watch *watch)
{
    DIR *folder = fg_open_folder(&(struct fg_scope){}, "/proc/self/task");

    if (!folder)
        return -errno;
    watch->surveys++;
    for (int id; (id = fg_next_numbered(folder, "")) >= 0;) {
        struct fg_watched *thread = meet(watch, id);
        if (thread)
            thread->survey = watch->surveys;
    }
    closedir(folder);
    return 0;
}

/* Returns 0, or the negative errno that keeps a living thread of the game's from being sampled. */
static int give_own_ring(struct fg_watch *watch, struct fg_watched *thread)
{
    const int error = is_ours(thread) ? -ESRCH : fg_taps_add_own(&watch->taps, thread->id);

    thread->cover = error ? LEFT_OUT : BY_OWN;
    if (error == -ESRCH)
        return 0;
    read_name(thread);
    watch->may_have_missed = true;
    watch->survey_ns = 0; /* it may have started threads already */
    watch->tally.missed_threads += error != 0;
    return error;
}

/* The main thread starts most others. After it come those that have worked most. */
static int by_importance(const void *left, const void *right)
{
    const struct fg_watched *a = left;
    const struct fg_watched *b = right;

    return FG_ORDER(b->cpu_ns, a->cpu_ns);
}

int fg_watch_init(struct fg_watch *watch, fg_watch_listener *listener, void *context)
{
    bool any = false;

    watch->listener = listener;
    watch->context = context;
    watch->pid = (uint32_t)getpid();
    int error = list_threads(watch);
    if (error || (error = fg_taps_init(&watch->taps, watch->thread_count)))
        return error;
    struct fg_watched *const end = watch->threads + watch->thread_count;
    for (struct fg_watched *thread = watch->threads; thread < end; thread++)
        thread->cpu_ns = thread->id == getpid() ? INT64_MAX : fg_thread_cpu_ns(thread->id);
    qsort(watch->threads, watch->thread_count, sizeof *watch->threads, by_importance);
    for (struct fg_watched *thread = watch->threads; thread < end; thread++) {
        if (!is_ours(thread) && fg_taps_add_family(&watch->taps, thread->id)) {
            thread->cover = BY_FAMILY;
            read_name(thread);
        } else {
            const int refusal = give_own_ring(watch, thread);
            error = error ? error : refusal;
        }
        any |= thread->cover != LEFT_OUT;
    }
    watch->tally.sees_kernel = watch->taps.in_kernel;
    watch->tally.from_ns = watch->tally.to_ns = fg_now();
    return any ? 0 : error;
}

void fg_watch_finish(struct fg_watch *watch)
{
    fg_taps_finish(&watch->taps);
    free(watch->threads);
    watch->threads = nullptr;
    watch->thread_count = 0;
}

static void note_birth(struct fg_watch *watch, const struct fg_tap *tap, const struct fg_perf_record *record)
{
    struct fg_watched *thread = meet(watch, (pid_t)record->thread);
    const struct fg_watched *parent = find(watch, (pid_t)record->parent);

    if (!thread)
        return;
    if (parent && !*thread->name) /* it has ended already */
        memmove(thread->name, parent->name, sizeof thread->name);
    if (thread->cover == BY_OWN || thread->cover == LEFT_OUT)
        return;
    if (tap->cpu < 0 || record->time_ns < watch->tally.from_ns) {
        thread->cover = NEEDS_OWN;
    } else if (thread->cover == UNCOVERED) {
        thread->cover = BY_FAMILY;
    }
}

static void note_sample(struct fg_watch *watch, const struct fg_tap *tap, struct fg_perf_record *record)
{
    if (record->has_task) {
        const struct fg_watched *thread = meet(watch, (pid_t)record->thread);
        if (!thread || is_ours(thread) || (tap->cpu >= 0 && thread->cover == BY_OWN))
            return;
        memcpy(record->sample.thread_name, thread->name, sizeof thread->name);
    }
    if (fg_tap_is_of_faults(tap, record->event_id))
        record->sample.flags |= FG_SAMPLE_FAULTS;
    watch->listener(watch->context, record);
}

static void note(struct fg_watch *watch, const struct fg_tap *tap, struct fg_perf_record *record)
{
    struct fg_watched *thread;

    if (record->has_task && record->pid != watch->pid)
        return;
    switch (record->news) {
    case FG_PERF_SAMPLE:
        note_sample(watch, tap, record);
        break;
    case FG_PERF_MAPPING:
        watch->listener(watch->context, record);
        break;
    case FG_PERF_NAME:
        if (record->has_task && (thread = meet(watch, (pid_t)record->thread)))
            fg_format(thread->name, sizeof thread->name, "%s", record->text);
        break;
    case FG_PERF_BIRTH:
        if (record->has_task)
            note_birth(watch, tap, record);
        break;
    case FG_PERF_LOST:
        watch->tally.lost_records += record->lost;
        break;
    case FG_PERF_THROTTLE:
        watch->tally.throttles++;
        break;
    }
}

static void read_rings(struct fg_watch *watch, bool samples)
{
    struct fg_perf_record record;

    for (struct fg_tap *tap = watch->taps.all; tap < watch->taps.all + watch->taps.count; tap++) {
        if (!samples)
            fg_perf_ring_look(&tap->ring);
        struct fg_perf_cursor cursor = fg_perf_ring_begin(&tap->ring, samples, watch->scratch);
        while (fg_perf_ring_next(&cursor, &record))
            note(watch, tap, &record);
        watch->tally.lost_records += cursor.damaged;
        if (!samples)
            continue;
        /* The kernel tells of a loss only with the ring's next record, which may be long in coming. */
        struct fg_perf_ring now = tap->ring;
        watch->may_have_missed |= fg_perf_ring_look(&now) < fg_perf_largest_record(now.size);
        fg_perf_ring_release(&tap->ring);
    }
}

/* The rings have been read since the threads were listed, so every birth that they tell of is known. */
static void settle_survey(struct fg_watch *watch)
{
    for (size_t i = watch->thread_count; i--;) {
        struct fg_watched *thread = &watch->threads[i];
        if (thread->survey != watch->surveys && fg_thread_cpu_ns(thread->id) < 0) {
            fg_taps_remove_own(&watch->taps, thread->id);
            *thread = watch->threads[--watch->thread_count];
        }
    }
    for (size_t i = 0; i < watch->thread_count; i++)
        if (watch->threads[i].cover == UNCOVERED)
            give_own_ring(watch, &watch->threads[i]);
}

void fg_watch_drain(struct fg_watch *watch)
{
    const int64_t now = fg_now();
    const bool surveying = now >= watch->survey_ns && !list_threads(watch);

    if (surveying)
        watch->survey_ns = now + SURVEY_PERIOD_NS;
    read_rings(watch, false);
    read_rings(watch, true);
    if (surveying)
        settle_survey(watch);
    for (size_t i = 0; i < watch->thread_count; i++)
        if (watch->threads[i].cover == NEEDS_OWN)
            give_own_ring(watch, &watch->threads[i]);
    watch->tally.to_ns = now;
}
