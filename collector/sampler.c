#include "collector/sampler.h"

#include "collector/borrowed.h"
#include "collector/clock.h"
#include "collector/derive.h"
#include "collector/event.h"
#include "collector/thread.h"

#include <stdlib.h>

#define STUCK_AFTER_NS (5 * FG_MS) /* a queue that waits this long gets another worker */
#define FRESH_FOR_NS FG_SECOND     /* how long a reading stands in for one that is late */
#define LONGEST_REST_NS (30 * FG_SECOND)
#define SECOND_READ_NS (75 * FG_MS) /* rates need two, and should show soon */
#define LAST_PATIENCE_NS (200 * FG_MS)

enum { WORKER_LIMIT = 16, REST_PER_READ_TIME = 4, JOB_COUNT = FG_SOURCE_GPU + FG_GPU_LIMIT };

static_assert(JOB_COUNT <= 64, "a set of jobs is 64 bits");

/* The sampling thread owns a job that is IDLE or DONE; the worker that took it owns one that is READING. */
enum phase { IDLE, QUEUED, READING, DONE };

struct job {
    const struct fg_source *source;
    void *state; /* nullptr until it is first wanted */
    _Atomic enum phase phase;
    bool has_read, is_wanted;
    int64_t read_began_ns, read_ended_ns, read_cpu_ns;
    int64_t due_ns, fresh_until_ns;
    int64_t cost_ns; /* of the latest reading that was taken */
};

struct fg_sampler {
    struct fg_scope scope;
    struct job jobs[JOB_COUNT];
    struct fg_value values[FG_METRIC_COUNT]; /* each belongs to its source's job */
    struct fg_event queued, finished;
    atomic_bool stopping;
    pthread_t workers[WORKER_LIMIT];
    unsigned worker_count;
    int64_t own_ns, own_cpu_ns; /* when our threads' time was last read, and what it was */
};

const struct fg_source *const fg_sources[FG_SAMPLED_SOURCE_COUNT] = {
#define SOURCE(id, name, ...) &fg_##name##_source,
#include "collector/sources.def"
#undef SOURCE
};

static _Atomic int64_t charged_ns;

void fg_source_charge(int64_t ns)
{
    charged_ns += ns;
}

static enum fg_source_id source_of(size_t job)
{
    return (enum fg_source_id)FG_MIN(job, FG_SOURCE_GPU);
}

static void *work(void *argument)
{
    struct fg_sampler *sampler = argument;

    fg_thread_enter("fg-source");
    for (;;) {
        uint32_t seen = fg_event_count(&sampler->queued);
        int64_t cpu_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        bool worked = false;
        if (sampler->stopping)
            return nullptr;
        for (struct job *job = sampler->jobs; job < sampler->jobs + JOB_COUNT; job++) {
            enum phase expected = QUEUED;
            if (job->phase != QUEUED || !atomic_compare_exchange_strong(&job->phase, &expected, READING))
                continue;
            job->read_began_ns = fg_now();
            job->source->read(job->state, &sampler->scope, sampler->values);
            job->read_ended_ns = fg_now();
            job->read_cpu_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns;
            cpu_ns += job->read_cpu_ns;
            if (job >= sampler->jobs + FG_SOURCE_GPU)
                job->read_cpu_ns += atomic_exchange(&charged_ns, 0);
            job->phase = DONE;
            worked = true;
        }
        if (worked)
            fg_event_signal(&sampler->finished);
        fg_event_wait(&sampler->queued, seen, FG_NEVER);
    }
}

struct fg_sampler *fg_sampler_create(const struct fg_scope *scope,
                                     const struct fg_source *const sources[FG_SAMPLED_SOURCE_COUNT])
{
    struct fg_sampler *sampler = calloc(1, sizeof *sampler);

    if (!sampler)
        return nullptr;
    sampler->scope = *scope;
    for (size_t i = 0; i < JOB_COUNT; i++)
        sampler->jobs[i].source = sources[source_of(i)];
    return sampler;
}

/* A bit for each job in that phase. */
static uint64_t jobs_in(const struct fg_sampler *sampler, enum phase phase)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < JOB_COUNT; i++)
        bits |= (uint64_t)(sampler->jobs[i].phase == phase) << i;
    return bits;
}

void fg_sampler_destroy(struct fg_sampler *sampler)
{
    const struct timespec deadline = fg_timespec(fg_clock_ns(CLOCK_REALTIME) + LAST_PATIENCE_NS);

    if (!sampler)
        return;
    sampler->stopping = true;
    fg_event_signal(&sampler->queued);
    for (unsigned i = 0; i < sampler->worker_count; i++)
        if (pthread_timedjoin_np(sampler->workers[i], nullptr, &deadline))
            return;
    for (struct job *job = sampler->jobs; job < sampler->jobs + JOB_COUNT; job++) {
        if (job->state && job->source->finish)
            job->source->finish(job->state);
        free(job->state);
    }
    free(sampler);
}

static void add_worker_if_all_are_held(struct fg_sampler *sampler)
{
    const unsigned held = (unsigned)__builtin_popcountll(jobs_in(sampler, READING));

    if (jobs_in(sampler, QUEUED) && held >= sampler->worker_count && sampler->worker_count < WORKER_LIMIT &&
        !fg_thread_start(&sampler->workers[sampler->worker_count], work, sampler))
        sampler->worker_count++;
}

static void await_jobs(struct fg_sampler *sampler, uint64_t jobs, int64_t deadline_ns)
{
    for (;;) {
        uint32_t seen = fg_event_count(&sampler->finished);
        int64_t now = fg_now();
        if (!((jobs_in(sampler, QUEUED) | jobs_in(sampler, READING)) & jobs) || now >= deadline_ns)
            return;
        if (!fg_event_wait(&sampler->finished, seen, FG_MIN(now + STUCK_AFTER_NS, deadline_ns)))
            add_worker_if_all_are_held(sampler);
    }
}

static void take_reading(struct fg_sampler *sampler, size_t index, struct fg_snapshot *snapshot)
{
    struct job *job = &sampler->jobs[index];
    const int64_t rest_ns = FG_MIN((job->read_ended_ns - job->read_began_ns) * REST_PER_READ_TIME, LONGEST_REST_NS);
    const int64_t period_ns = job->source->period_ns * 3 / 4; /* ticks come early too */
    const int64_t began_ns = fg_now();

    for (int id = 0; id < FG_METRIC_COUNT && index < FG_SOURCE_GPU; id++)
        if (fg_metrics[id].source == index)
            snapshot->values[id] = sampler->values[id];
    if (job->source->report)
        job->source->report(job->state, snapshot);
    job->cost_ns = job->read_cpu_ns + (fg_now() - began_ns);
    /* A first read may be slow because it has everything to find. */
    job->due_ns = job->read_began_ns + (job->has_read ? FG_MAX(rest_ns, period_ns) : FG_MIN(SECOND_READ_NS, period_ns));
    job->fresh_until_ns = job->read_ended_ns + job->source->period_ns + FRESH_FOR_NS;
    job->has_read = true;
    job->phase = IDLE;
}

static void take_readings(struct fg_sampler *sampler, struct fg_snapshot *snapshot)
{
    for (size_t i = 0; i < JOB_COUNT; i++)
        if (sampler->jobs[i].phase == DONE)
            take_reading(sampler, i, snapshot);
}

/* Why a source is not read, or nullptr if it is. */
static const char *excuse(const struct fg_sampler *sampler, enum fg_source_id source, const struct fg_wish *wish)
{
    if (fg_source_is_of_game(source) && !sampler->scope.pid && !sampler->scope.inside_game)
        return FG_REASON_NO_PROCESS;
    return wish->sources >> source & 1 && sampler->jobs[source].source ? nullptr : FG_REASON_UNWANTED;
}

static bool is_wanted(struct fg_sampler *sampler, size_t index, const struct fg_snapshot *snapshot,
                      const struct fg_wish *wish)
{
    struct job *job = &sampler->jobs[index];
    const unsigned number = (unsigned)(index - source_of(index));

    if (excuse(sampler, source_of(index), wish) || (index >= FG_SOURCE_GPU && number >= snapshot->gpu_count))
        return false;
    if (!job->state)
        job->state = calloc(1, job->source->state_size);
    return job->state && (!job->source->prepare || job->source->prepare(job->state, number, snapshot, wish));
}

/* Open counters slow the threads that they count, and take registers that others could have. */
static void close_unwanted_counters(struct job *job, size_t index)
{
    if (job->is_wanted || !job->state || (index != FG_SOURCE_CPU_PERF && index != FG_SOURCE_GAME_PERF))
        return;
    if (job->source->finish)
        job->source->finish(job->state);
    free(job->state);
    job->state = nullptr;
    job->has_read = false;
}

/* Of the jobs from `first` on. Returns those that it queued. */
static uint64_t queue_due(struct fg_sampler *sampler, size_t first, const struct fg_snapshot *snapshot,
                          const struct fg_wish *wish, int64_t now)
{
    uint64_t queued = 0;

    for (size_t i = first; i < JOB_COUNT; i++) {
        struct job *job = &sampler->jobs[i];
        if (job->phase != IDLE || now < job->due_ns)
            continue;
        job->is_wanted = is_wanted(sampler, i, snapshot, wish);
        close_unwanted_counters(job, i);
        if (job->is_wanted) {
            job->phase = QUEUED;
            queued |= UINT64_C(1) << i;
        }
    }
    if (queued) {
        fg_event_signal(&sampler->queued);
        add_worker_if_all_are_held(sampler);
    }
    return queued;
}

static void mark_unread(const struct fg_sampler *sampler, struct fg_snapshot *snapshot, const struct fg_wish *wish,
                        int64_t now)
{
    snapshot->sources = FG_SOURCE_BIT(OWN);
    for (size_t i = 0; i < FG_SOURCE_GPU + snapshot->gpu_count; i++) {
        const struct job *job = &sampler->jobs[i];
        const char *why = excuse(sampler, source_of(i), wish);
        const bool late = job->is_wanted && now > job->fresh_until_ns;
        if (!why && !job->is_wanted)
            why = FG_REASON_UNWANTED;
        if (!why && !late)
            continue;
        if (i >= FG_SOURCE_GPU)
            fg_gpu_miss(&snapshot->gpus[i - FG_SOURCE_GPU], why ? FG_UNSUPPORTED : FG_STALE,
                        why ? why : FG_REASON_SLOW);
        else
            fg_snapshot_miss(snapshot, source_of(i), why ? FG_UNSUPPORTED : FG_STALE, why ? why : FG_REASON_SLOW);
    }
    for (enum fg_source_id source = 0; source < FG_SAMPLED_SOURCE_COUNT; source++)
        snapshot->sources |= (uint32_t)!excuse(sampler, source, wish) << source;
}

static void report_cost(struct fg_sampler *sampler, struct fg_value *values)
{
    const int64_t now = fg_now();
    const int64_t cpu_ns = sampler->scope.inside_game ? fg_own_cpu_ns() : fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID);

    if (sampler->own_ns && cpu_ns >= sampler->own_cpu_ns)
        fg_value_set(&values[FG_OWN_CPU_PCT],
                     100.0 * (double)(cpu_ns - sampler->own_cpu_ns) / (double)(now - sampler->own_ns));
    else
        fg_value_miss(&values[FG_OWN_CPU_PCT], FG_STALE, FG_REASON_FIRST_SAMPLE);
    sampler->own_ns = now;
    sampler->own_cpu_ns = cpu_ns;
    for (size_t i = 0; i < JOB_COUNT; i++) {
        const struct job *job = &sampler->jobs[i];
        struct fg_value *cost = &values[FG_OWN_CPU_US + (int)source_of(i)];
        if (i == source_of(i))
            *cost = (struct fg_value){0, FG_UNSUPPORTED, "that source has not been read"};
        if (job->is_wanted && job->has_read)
            fg_value_set(cost, cost->number + (double)job->cost_ns / 1000);
    }
}

void fg_sampler_sample(struct fg_sampler *sampler, struct fg_snapshot *snapshot, const struct fg_wish *wish,
                       int64_t patience_ns)
{
    const uint64_t list = UINT64_C(1) << FG_SOURCE_GPU_LIST;
    const int64_t now = fg_now();

    take_readings(sampler, snapshot);
    uint64_t queued = queue_due(sampler, 0, snapshot, wish, now);
    if (queued & list && !snapshot->gpu_count) { /* the GPUs that it finds are read in this same sample */
        await_jobs(sampler, list, now + patience_ns / 2);
        take_readings(sampler, snapshot);
        queued |= queue_due(sampler, FG_SOURCE_GPU_CLIENTS, snapshot, wish, now);
    }
    await_jobs(sampler, queued, now + patience_ns);
    take_readings(sampler, snapshot);
    mark_unread(sampler, snapshot, wish, now);
    fg_derive(snapshot, &sampler->scope, wish);
    report_cost(sampler, snapshot->values);
}
