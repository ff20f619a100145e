/*
 * Covers a process. Each thread that exists gets a bundle, which the threads that it starts inherit. No bundle is added
 * later, since a new thread may have inherited one; they are all opened again instead.
 */
#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/perf/counts.h"
#include "collector/perf/cover.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <stdlib.h>

#define CLOCK_SLACK_NS (5.0 * FG_MS) /* another process's clock moves at the scheduler's ticks */
#define GLARING_GAP_NS (50.0 * FG_MS)
#define TOLERATED_SHARE 0.02

enum { BUDGET_SIXTEENTHS = 4, DESCRIPTOR_LIMIT = 1024, TIMED_THREAD_LIMIT = 16, OPEN_TRIES = 3 };

/* The kernel's ABI names a process's clocks after its pid. The first two move at ticks. */
enum process_clock { USER_AND_KERNEL_TICKS, USER_TICKS, EXACT };

struct fg_perf_thread_time {
    pid_t id;
    int64_t cpu_ns, lately_ns; /* at the opening, and since the one before */
    int64_t measured_ns;
};

static int64_t read_clock(const struct fg_perf_program *program, const struct fg_scope *scope, enum process_clock clock)
{
    return program->access.kernel->clock_ns((clockid_t)(~(unsigned)scope->pid << 3 | clock));
}

/* Negative for one that is not to be counted. */
static int64_t thread_cpu_ns(const struct fg_scope *scope, const char *folder, pid_t id)
{
    char text[80];
    const char *cursor = text;
    uint64_t ns;

    if (scope->inside_game)
        return fg_thread_is_ours(id) ? -1 : fg_thread_cpu_ns(id);
    fg_read_bytes(nullptr, scope, text, sizeof text, "%s/%d/schedstat", folder, (int)id);
    return fg_scan_u64(&cursor, &ns) ? (int64_t)FG_MIN(ns, INT64_MAX) : 0;
}

static int by_id(const void *left, const void *right)
{
    const struct fg_perf_thread_time *a = left;
    const struct fg_perf_thread_time *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static int busiest_first(const void *left, const void *right)
{
    const struct fg_perf_thread_time *a = left;
    const struct fg_perf_thread_time *b = right;

    if (a->lately_ns != b->lately_ns)
        return a->lately_ns < b->lately_ns ? 1 : -1;
    if (a->cpu_ns != b->cpu_ns)
        return a->cpu_ns < b->cpu_ns ? 1 : -1;
    return by_id(left, right);
}

static struct fg_perf_thread_time *find_thread(const struct fg_perf_cover *cover, pid_t id)
{
    const struct fg_perf_thread_time wanted = {.id = id};
    return cover->thread_count ? bsearch(&wanted, cover->threads, cover->thread_count, sizeof wanted, by_id) : nullptr;
}

/* Replaces the cover's threads, which were in the order of their ids, by those of now, the busiest since then first. */
static int rank_threads(struct fg_perf_cover *cover, const struct fg_scope *scope, const char *folder)
{
    struct fg_perf_thread_time *threads = nullptr;
    size_t count = 0;
    DIR *tasks = fg_open_folder(scope, folder);
    int error = tasks ? 0 : -errno;

    for (pid_t id; !error && (id = fg_next_numbered(tasks, "")) >= 0;) {
        const int64_t cpu_ns = thread_cpu_ns(scope, folder, id);
        const struct fg_perf_thread_time *before = find_thread(cover, id);
        struct fg_perf_thread_time *more = count % 64 ? threads : reallocarray(threads, count + 64, sizeof *threads);
        threads = more ? more : threads;
        if (!more)
            error = -ENOMEM;
        else if (cpu_ns >= 0)
            threads[count++] = (struct fg_perf_thread_time){id, cpu_ns, cpu_ns - (before ? before->cpu_ns : 0), cpu_ns};
    }
    if (tasks)
        closedir(tasks);
    free(cover->threads);
    cover->threads = threads;
    cover->thread_count = error ? 0 : count;
    if (error || !count)
        return !error || error == -ENOENT ? -ESRCH : error;
    qsort(threads, count, sizeof *threads, busiest_first);
    return 0;
}

/* One that started during the opening may or may not have inherited a bundle. */
static bool has_new_thread(const struct fg_perf_cover *cover, const struct fg_scope *scope, const char *folder)
{
    DIR *tasks = fg_open_folder(scope, folder);
    bool found = false;

    for (pid_t id; tasks && !found && (id = fg_next_numbered(tasks, "")) >= 0;)
        found = !find_thread(cover, id) && thread_cpu_ns(scope, folder, id) >= 0;
    if (tasks)
        closedir(tasks);
    return found;
}

/* Some of the budget is left for the busiest threads' own bundles. */
static int open_threads(struct fg_perf_cover *cover, const struct fg_perf_program *program)
{
    const unsigned room =
        cover->budget - FG_MIN(FG_COUNTED_THREAD_LIMIT * program->descriptor_count, cover->budget / 4);
    int error = 0;

    for (size_t i = 0; i < cover->thread_count && !error; i++) {
        const struct fg_perf_target target = {cover->threads[i].id, -1, program->access.inherits};
        error = cover->held + program->descriptor_count < room ? fg_perf_cover_add(cover, program, target, UINT64_MAX)
                                                               : -EMFILE;
        if (!error && target.inherit && cover->count <= TIMED_THREAD_LIMIT) {
            fg_perf_bundle_time_thread(&cover->bundles[cover->count - 1], program);
            cover->held += cover->bundles[cover->count - 1].has_own;
        }
        error = error == -ESRCH ? 0 : error;
    }
    cover->is_whole = !error && program->access.inherits;
    if (cover->count)
        return 0;
    return error ? error : -ESRCH;
}

static int open_process(struct fg_perf_cover *cover, const struct fg_perf_program *program,
                        const struct fg_scope *scope)
{
    char folder[48];

    fg_process_path(scope, "task", folder, sizeof folder);
    cover->unexplained_ns = 0;
    for (int tries = 1;; tries++) {
        int error = rank_threads(cover, scope, folder);
        if (error)
            return error;
        error = fg_perf_cover_reserve(cover, cover->thread_count, BUDGET_SIXTEENTHS, DESCRIPTOR_LIMIT);
        if (!error)
            error = open_threads(cover, program);
        qsort(cover->threads, cover->thread_count, sizeof *cover->threads, by_id);
        if (error || !cover->is_whole || !has_new_thread(cover, scope, folder))
            return error;
        cover->is_whole = false;
        if (tries == OPEN_TRIES)
            return 0;
        fg_perf_cover_close(cover, program);
    }
}

/* The scheduler's clock has the work of waking and switching threads, which perf's lacks: a third, for some. */
static double switching_ns(struct fg_perf_cover *cover, const struct fg_scope *scope)
{
    char folder[48];
    double sum = 0;

    fg_process_path(scope, "task", folder, sizeof folder);
    for (const struct fg_perf_bundle *bundle = cover->bundles; bundle < cover->bundles + cover->count; bundle++) {
        const int64_t enabled_ns = (int64_t)fg_perf_bundle_enabled_ns(bundle);
        struct fg_perf_thread_time *thread = enabled_ns ? find_thread(cover, bundle->target.thread) : nullptr;
        const int64_t cpu_ns = thread ? thread_cpu_ns(scope, folder, thread->id) : 0;
        if (cpu_ns > 0) {
            sum += (double)FG_MAX(cpu_ns - thread->measured_ns - enabled_ns, 0);
            thread->measured_ns = cpu_ns;
        }
    }
    return sum;
}

/* A whole cover is doubted only for a glaring gap, as from a thread that was half started at the opening. */
static double missed_ns(struct fg_perf_cover *cover, const struct fg_scope *scope, double cpu_ns, double enabled_ns)
{
    const double glaring_ns = enabled_ns + GLARING_GAP_NS;
    double gap_ns = cpu_ns - enabled_ns;

    if (!cover->is_whole || gap_ns > glaring_ns)
        gap_ns -= switching_ns(cover, scope);
    if (cover->is_whole)
        return gap_ns > glaring_ns ? gap_ns : 0;
    const double unexplained_ns = cover->unexplained_ns + gap_ns;
    cover->unexplained_ns = FG_CLAMP(unexplained_ns, -CLOCK_SLACK_NS, CLOCK_SLACK_NS);
    return FG_MAX(unexplained_ns - CLOCK_SLACK_NS, 0);
}

/* Of the process's CPU time since the last call. */
static double user_share(struct fg_perf_cover *cover, const struct fg_perf_program *program,
                         const struct fg_scope *scope)
{
    const int64_t user_ns = read_clock(program, scope, USER_TICKS) - cover->user_ns;
    const int64_t ticks_ns = read_clock(program, scope, USER_AND_KERNEL_TICKS) - cover->ticks_ns;

    cover->user_ns += user_ns;
    cover->ticks_ns += ticks_ns;
    return user_ns < ticks_ns ? (double)user_ns / (double)ticks_ns : 1;
}

static int measure_process(struct fg_perf_cover *cover, const struct fg_perf_program *program,
                           const struct fg_scope *scope, double enabled_ns, struct fg_perf_span *span)
{
    const int64_t ours_ns = scope->inside_game ? fg_threads_cpu_ns() : 0;
    const int64_t cpu_ns = read_clock(program, scope, EXACT);
    const double ran_ns = (double)FG_MAX(cpu_ns - ours_ns - cover->cpu_ns, 0);

    if (cpu_ns < 0)
        return -ESRCH;
    *span = (struct fg_perf_span){.cycling_ns = enabled_ns, .is_coarse = !program->access.of_kernel};
    if (cover->cpu_ns)
        span->missed_ns = missed_ns(cover, scope, ran_ns, enabled_ns);
    span->is_outdated = span->missed_ns > TOLERATED_SHARE * enabled_ns;
    cover->cpu_ns = cpu_ns - ours_ns;
    if (span->is_coarse)
        span->cycling_ns = FG_MAX(ran_ns - span->missed_ns, 0) * user_share(cover, program, scope);
    /* One of our threads may have been too young to be known as ours. */
    for (unsigned i = 0; i < cover->count && scope->inside_game; i++) {
        if (cover->bundles[i].fds && fg_thread_is_ours(cover->bundles[i].target.thread)) {
            cover->held -= cover->bundles[i].held;
            fg_perf_bundle_close(&cover->bundles[i], program);
        }
    }
    return 0;
}

const struct fg_perf_subject fg_perf_process = {open_process, measure_process};
