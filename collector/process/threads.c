#include "collector/process/threads.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <stdlib.h>
#include <string.h>

/* A clock costs a tenth of what a file does, so files are read only for threads that run for more than this share. */
#define WORTH_A_LOOK 0.05

#define RASTERISER_PREFIX "llvmpipe-"

struct fg_watched_thread {
    pid_t id;
    bool rasteriser;
    int64_t run_ns;
    int64_t queued_ns; /* negative if it was not read */
};

static int by_id(const void *left, const void *right)
{
    const struct fg_watched_thread *a = left;
    const struct fg_watched_thread *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* The ids and clocks, in the order of the ids. NULL if they cannot be listed. */
static struct fg_watched_thread *list_threads(size_t *count)
{
    struct fg_watched_thread *threads = NULL;
    DIR *tasks = fg_open_folder(&(struct fg_scope){0}, "/proc/self/task");
    size_t capacity = 0;

    *count = 0;
    for (pid_t id; tasks && (id = fg_next_numbered(tasks, "")) >= 0;) {
        const int64_t run_ns = fg_thread_is_ours(id) ? -1 : fg_thread_cpu_ns(id);
        if (run_ns < 0)
            continue;
        if (*count == capacity) {
            capacity = 2 * capacity + 16;
            struct fg_watched_thread *more = reallocarray(threads, capacity, sizeof *threads);
            if (!more)
                free(threads);
            threads = more;
            if (!threads)
                break;
        }
        threads[(*count)++] = (struct fg_watched_thread){id, false, run_ns, -1};
    }
    if (tasks)
        closedir(tasks);
    if (threads)
        qsort(threads, *count, sizeof *threads, by_id);
    return threads;
}

static int64_t read_queued_ns(struct fg_file *file, pid_t id)
{
    uint64_t run_ns;
    uint64_t queued_ns;

    if (fg_file_read(file, &(struct fg_scope){0}, "/proc/self/task/%d/schedstat", (int)id))
        return -1;
    const char *text = file->text;
    return fg_scan_u64(&text, &run_ns) && fg_scan_u64(&text, &queued_ns) ? (int64_t)queued_ns : -1;
}

static bool is_rasteriser(struct fg_file *file, pid_t id)
{
    return !fg_file_read(file, &(struct fg_scope){0}, "/proc/self/task/%d/comm", (int)id) &&
           !strncmp(file->text, RASTERISER_PREFIX, strlen(RASTERISER_PREFIX));
}

static void add_thread(struct fg_thread_watch *watch, struct fg_watched_thread *thread, double period_ns,
                       struct fg_thread_load *load)
{
    const struct fg_watched_thread *old =
        watch->threads ? bsearch(thread, watch->threads, watch->count, sizeof *thread, by_id) : NULL;
    const bool is_new = !old || old->run_ns > thread->run_ns;
    const double running = (double)(thread->run_ns - (is_new ? 0 : old->run_ns)) / period_ns;
    double wanted = running;

    thread->rasteriser = is_new ? is_rasteriser(&watch->file, thread->id) : old->rasteriser;
    if (is_new || running > WORTH_A_LOOK)
        thread->queued_ns = read_queued_ns(&watch->file, thread->id);
    if (!is_new && old->queued_ns >= 0 && thread->queued_ns >= old->queued_ns)
        wanted += (double)(thread->queued_ns - old->queued_ns) / period_ns;

    if (thread->rasteriser) {
        load->has_rasteriser = true;
        load->rasteriser = FG_MAX(load->rasteriser, wanted);
        load->all -= running;
    } else if (wanted > load->busiest) {
        load->busiest = wanted;
        load->busiest_id = thread->id;
    }
}

struct fg_thread_load fg_thread_watch_sample(struct fg_thread_watch *watch)
{
    const int64_t now = fg_now();
    size_t count;
    struct fg_watched_thread *threads = list_threads(&count);
    const int64_t ours_ns = fg_threads_cpu_ns();
    const int64_t cpu_ns = fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - ours_ns;
    struct fg_thread_load load = {.known = threads && watch->threads,
                                  .all = (double)(cpu_ns - watch->process_cpu_ns) / (double)(now - watch->sampled_ns)};

    for (size_t i = 0; threads && i < count; i++)
        add_thread(watch, &threads[i], (double)(now - watch->sampled_ns), &load);
    free(watch->threads);
    watch->threads = threads;
    watch->count = count;
    watch->sampled_ns = now;
    watch->process_cpu_ns = cpu_ns;
    return load;
}

void fg_thread_watch_finish(struct fg_thread_watch *watch)
{
    free(watch->threads);
    fg_file_finish(&watch->file);
    *watch = (struct fg_thread_watch){0};
}
