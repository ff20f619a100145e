#include "collector/perf/bundle.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The words of a group's reading. */
enum { COUNT, ENABLED, RUNNING, VALUES };

enum { READ_TRIES = 8, WORD_LIMIT = FG_PERF_GROUP_LIMIT * (VALUES + 2) };

int fg_perf_bundle_open(struct fg_perf_bundle *bundle, const struct fg_perf_program *program,
                        struct fg_perf_target target, uint64_t pmus)
{
    const struct fg_perf_kernel *kernel = program->access.kernel;

    *bundle = (struct fg_perf_bundle){.target = target, .group_count = program->group_count};
    bundle->fds = calloc(program->descriptor_count, sizeof *bundle->fds);
    bundle->counts = calloc(program->descriptor_count, sizeof *bundle->counts);
    bundle->times = calloc(program->group_count, sizeof *bundle->times);
    int error = bundle->fds && bundle->counts && bundle->times ? 0 : -ENOMEM;
    for (const struct fg_perf_group *group = program->groups; !error && group < program->groups + program->group_count;
         group++) {
        const unsigned size = (unsigned)__builtin_popcountll(group->events);
        int *fds = bundle->fds + group->first;
        if (!(pmus >> group->pmu & 1)) {
            memset(fds, -1, size * sizeof *fds);
            bundle->fd_count += size;
        } else if (!(error = fg_perf_program_open(program, group, target, fds))) {
            bundle->fd_count += size;
            bundle->held += size;
            error = kernel->enable(*fds);
        }
    }
    bundle->read_ns = kernel->clock_ns(CLOCK_MONOTONIC);
    if (error)
        fg_perf_bundle_close(bundle, program);
    return error;
}

void fg_perf_bundle_time_thread(struct fg_perf_bundle *bundle, const struct fg_perf_program *program)
{
    bundle->own_fd = fg_perf_open_clock(&program->access, (struct fg_perf_target){bundle->target.thread, -1, false});
    bundle->has_own = bundle->own_fd >= 0;
    bundle->held += bundle->has_own;
    if (bundle->has_own)
        program->access.kernel->enable(bundle->own_fd);
}

/* ECHILD means that a thread's copy of the group differs, as it does for a moment while that thread ends. */
static int read_words(const struct fg_perf_kernel *kernel, int leader, uint64_t *words, unsigned size)
{
    int count = -ECHILD;

    for (int tries = 0; tries < READ_TRIES && count == -ECHILD; tries++)
        count = kernel->read(leader, words, VALUES + size);
    if (count < 0)
        return count;
    return count == (int)(VALUES + size) && words[COUNT] == size ? 0 : -EBADMSG;
}

/* A sum over threads may step back for a moment as one of them ends. */
static void advance(struct fg_perf_reading *reading, uint64_t total)
{
    reading->gain = total > reading->total ? total - reading->total : 0;
    reading->total += reading->gain;
}

int fg_perf_bundle_read(struct fg_perf_bundle *bundle, const struct fg_perf_program *program)
{
    const struct fg_perf_kernel *kernel = program->access.kernel;
    uint64_t words[WORD_LIMIT];
    int error = 0;

    for (unsigned i = 0; i < bundle->group_count && !error; i++) {
        const struct fg_perf_group *group = &program->groups[i];
        if (bundle->fds[group->first] >= 0)
            error = read_words(kernel, bundle->fds[group->first], words + (size_t)i * VALUES + group->first,
                               (unsigned)__builtin_popcountll(group->events));
    }
    for (unsigned i = 0; i < bundle->group_count; i++) {
        const struct fg_perf_group *group = &program->groups[i];
        const bool is_read = !error && bundle->fds[group->first] >= 0;
        const uint64_t *read = words + (size_t)i * VALUES + group->first;
        advance(&bundle->times[i].enabled_ns, is_read ? read[ENABLED] : 0);
        advance(&bundle->times[i].running_ns, is_read ? read[RUNNING] : 0);
        for (int member = 0; member < __builtin_popcountll(group->events); member++)
            advance(&bundle->counts[group->first + member], is_read ? read[VALUES + member] : 0);
    }
    const bool ran = bundle->has_own && fg_perf_bundle_enabled_ns(bundle);
    advance(&bundle->own_ns, ran && !read_words(kernel, bundle->own_fd, words, 1) ? words[ENABLED] : 0);
    bundle->period_ns = error ? 0 : kernel->clock_ns(CLOCK_MONOTONIC) - bundle->read_ns;
    bundle->read_ns += bundle->period_ns;
    return error;
}

uint64_t fg_perf_bundle_enabled_ns(const struct fg_perf_bundle *bundle)
{
    uint64_t most = 0;

    for (unsigned i = 0; i < bundle->group_count; i++)
        most = FG_MAX(most, bundle->times[i].enabled_ns.gain);
    return most;
}

void fg_perf_bundle_close(struct fg_perf_bundle *bundle, const struct fg_perf_program *program)
{
    for (unsigned i = 0; bundle->fds && i < bundle->fd_count; i++)
        if (bundle->fds[i] >= 0)
            program->access.kernel->close(bundle->fds[i]);
    if (bundle->has_own)
        program->access.kernel->close(bundle->own_fd);
    free(bundle->fds);
    free(bundle->counts);
    free(bundle->times);
    *bundle = (struct fg_perf_bundle){};
}
