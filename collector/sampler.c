#include "collector/sampler.h"

#include "collector/clock.h"
#include "collector/event.h"
#include "collector/thread.h"

#include <stdlib.h>

#define STUCK_AFTER_NS (5 * FG_MS) /* a queue that waits this long gets another worker */
#define FRESH_FOR_NS FG_SECOND     /* how long a reading stands in for one that is late */
#define LONGEST_REST_NS (30 * FG_SECOND)

enum { WORKER_LIMIT = 4, REST_PER_READ_TIME = 4 };

/* The sampling thread owns a job that is IDLE or DONE; the worker that took it owns one that is READING. */
enum phase { IDLE, QUEUED, READING, DONE };

struct job {
    const struct fg_source *source;
    void *state;
    _Atomic enum phase phase;
    int64_t read_began_ns, read_ended_ns;
    int64_t due_ns, fresh_until_ns;
};

struct fg_sampler {
    struct fg_scope scope;
    struct job jobs[FG_SAMPLED_SOURCE_COUNT];
    struct fg_event queued, finished;
    atomic_bool stopping;
    pthread_t workers[WORKER_LIMIT];
    unsigned worker_count;
};

void fg_sampler_choose(const struct fg_scope *scope, const struct fg_source *sources[FG_SAMPLED_SOURCE_COUNT])
{
    sources[FG_SOURCE_CPU] = &fg_cpu_source;
    sources[FG_SOURCE_MEMORY] = &fg_memory_source;
    sources[FG_SOURCE_PROCESS] = scope->pid || scope->inside_game ? &fg_process_source : NULL;
}

static void *work(void *argument)
{
    struct fg_sampler *sampler = argument;

    fg_thread_enter("fg-source");
    for (;;) {
        uint32_t seen = fg_event_count(&sampler->queued);
        bool worked = false;
        if (sampler->stopping)
            return NULL;
        for (size_t i = 0; i < FG_COUNT(sampler->jobs); i++) {
            struct job *job = &sampler->jobs[i];
            enum phase expected = QUEUED;
            if (!atomic_compare_exchange_strong(&job->phase, &expected, READING))
                continue;
            job->read_began_ns = fg_now();
            job->source->read(job->state, &sampler->scope);
            job->read_ended_ns = fg_now();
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
        return NULL;
    sampler->scope = *scope;
    for (size_t i = 0; i < FG_COUNT(sampler->jobs); i++) {
        if (!sources[i])
            continue;
        sampler->jobs[i].state = calloc(1, sources[i]->state_size);
        if (!sampler->jobs[i].state) {
            fg_sampler_destroy(sampler);
            return NULL;
        }
        sampler->jobs[i].source = sources[i];
    }
    return sampler;
}

void fg_sampler_destroy(struct fg_sampler *sampler)
{
    if (!sampler)
        return;
    sampler->stopping = true;
    fg_event_signal(&sampler->queued);
    for (unsigned i = 0; i < sampler->worker_count; i++)
        pthread_join(sampler->workers[i], NULL);
    for (size_t i = 0; i < FG_COUNT(sampler->jobs); i++) {
        if (sampler->jobs[i].source)
            sampler->jobs[i].source->finish(sampler->jobs[i].state);
        free(sampler->jobs[i].state);
    }
    free(sampler);
}

/* A bit for each job in that phase. */
static unsigned jobs_in(const struct fg_sampler *sampler, enum phase phase)
{
    unsigned bits = 0;
    for (size_t i = 0; i < FG_COUNT(sampler->jobs); i++)
        bits |= (unsigned)(sampler->jobs[i].phase == phase) << i;
    return bits;
}

static void add_worker_if_all_are_held(struct fg_sampler *sampler)
{
    unsigned held = (unsigned)__builtin_popcount(jobs_in(sampler, READING));

    if (jobs_in(sampler, QUEUED) && held >= sampler->worker_count && sampler->worker_count < WORKER_LIMIT &&
        !fg_thread_start(&sampler->workers[sampler->worker_count], work, sampler))
        sampler->worker_count++;
}

static void await_jobs(struct fg_sampler *sampler, unsigned jobs, int64_t deadline_ns)
{
    add_worker_if_all_are_held(sampler);
    for (;;) {
        uint32_t seen = fg_event_count(&sampler->finished);
        int64_t now = fg_now();
        if ((jobs_in(sampler, DONE) & jobs) == jobs || now >= deadline_ns)
            return;
        if (!fg_event_wait(&sampler->finished, seen, FG_MIN(now + STUCK_AFTER_NS, deadline_ns)))
            add_worker_if_all_are_held(sampler);
    }
}

static void take_reading(struct job *job, struct fg_snapshot *snapshot)
{
    int64_t rest_ns = FG_MIN((job->read_ended_ns - job->read_began_ns) * REST_PER_READ_TIME, LONGEST_REST_NS);

    job->source->report(job->state, snapshot);
    job->due_ns = job->read_began_ns + FG_MAX(rest_ns, job->source->period_ns * 3 / 4); /* ticks come early too */
    job->fresh_until_ns = job->read_ended_ns + job->source->period_ns + FRESH_FOR_NS;
    job->phase = IDLE;
}

void fg_sampler_sample(struct fg_sampler *sampler, struct fg_snapshot *snapshot, int64_t patience_ns)
{
    const int64_t now = fg_now();
    unsigned queued = 0;

    for (size_t i = 0; i < FG_COUNT(sampler->jobs); i++) {
        struct job *job = &sampler->jobs[i];
        if (job->phase == DONE)
            take_reading(job, snapshot);
        if (job->source && job->phase == IDLE && now >= job->due_ns) {
            job->phase = QUEUED;
            queued |= 1U << i;
        }
    }
    if (queued)
        fg_event_signal(&sampler->queued);
    await_jobs(sampler, queued, now + patience_ns);

    for (size_t i = 0; i < FG_COUNT(sampler->jobs); i++) {
        struct job *job = &sampler->jobs[i];
        if (!job->source)
            fg_snapshot_miss(snapshot, (enum fg_source_id)i, FG_UNSUPPORTED, FG_REASON_NO_PROCESS);
        else if (job->phase == DONE)
            take_reading(job, snapshot);
        else if (now > job->fresh_until_ns)
            fg_snapshot_miss(snapshot, (enum fg_source_id)i, FG_STALE, "its source is slow to answer");
    }
}
