#include "collector/gpu/nvml_users.h"

#include "collector/clock.h"
#include "collector/gpu/nvml.h"

#include <math.h>
#include <stdlib.h>

#define SAMPLES_APART_NS (1200 * FG_MS) /* NVML samples the processes once a second or more often */

enum { PROCESS_LIMIT = 4096 };

static struct fg_gpu_user *keep(const struct fg_nvml_users *known, struct fg_gpu_users *users, unsigned pid)
{
    return pid && pid <= INT32_MAX && (!known->only || (pid_t)pid == known->only) ? fg_gpu_users_add(users, (pid_t)pid)
                                                                                  : nullptr;
}

/* A process is in both lists with the same memory if it draws and computes. */
int fg_nvml_users_read_memory(struct fg_nvml_users *known, void *device)
{
    struct {
        unsigned pid;
        uint64_t bytes; /* all ones if not known */
        unsigned instances[2];
    } *processes = calloc(PROCESS_LIMIT, sizeof *processes);
    int result = processes ? 0 : FG_NVML_NO_MEMORY;
    struct fg_gpu_users users;

    fg_gpu_users_reset(&users, nullptr);
    for (enum fg_nvml_function list = FG_NVML_DRAWING_PROCESSES;
         list <= FG_NVML_COMPUTING_PROCESSES && !result && !(known->only && users.count); list++) {
        int (*get)(void *, unsigned *, void *) = fg_nvml_function(list);
        unsigned count = PROCESS_LIMIT;
        result = get ? get(device, &count, processes) : FG_NVML_NO_FUNCTION;
        for (unsigned i = 0; !result && i < FG_MIN(count, PROCESS_LIMIT); i++) {
            struct fg_gpu_user *user = keep(known, &users, processes[i].pid);
            const struct fg_gpu_user *old = user ? fg_gpu_users_find(&known->users, user->pid) : nullptr;
            if (old)
                user->load_pct = old->load_pct;
            if (user && processes[i].bytes >> 20 <= 100000000)
                user->vram_mib = (float)((double)processes[i].bytes / (1 << 20));
        }
    }
    if (result)
        fg_nvml_fail(&users.state, result);
    fg_gpu_users_copy(&known->users, &users);
    free(processes);
    return result;
}

/* Idle processes are left out of the samples. */
int fg_nvml_users_read_loads(struct fg_nvml_users *known, void *device)
{
    int (*get)(void *, void *, unsigned *, uint64_t) = fg_nvml_function(FG_NVML_PROCESS_SAMPLES);
    struct fg_gpu_users *users = &known->users;
    struct {
        unsigned pid;
        uint64_t us;
        unsigned cores, memory, encoder, decoder;
    } *samples = calloc(PROCESS_LIMIT, sizeof *samples);
    uint64_t newest_us[FG_GPU_USER_LIMIT] = {};
    unsigned count = PROCESS_LIMIT;
    int result = samples ? FG_NVML_NO_FUNCTION : FG_NVML_NO_MEMORY;

    if (get && samples)
        result = get(device, samples, &count, known->last_sample_us);
    const bool has_none = result == FG_NVML_NOT_FOUND;
    const bool is_too_soon = has_none && fg_now() - known->sampled_ns < SAMPLES_APART_NS; /* to tell that all idle */
    if (!has_none)
        known->sampled_ns = fg_now();
    for (unsigned i = 0; i < users->count && !is_too_soon; i++)
        users->list[i].load_pct = result && !has_none ? NAN : 0;
    for (unsigned i = 0; !result && i < FG_MIN(count, PROCESS_LIMIT); i++) {
        struct fg_gpu_user *user = keep(known, users, samples[i].pid);
        known->last_sample_us = FG_MAX(known->last_sample_us, samples[i].us);
        if (!user || samples[i].us < newest_us[user - users->list])
            continue;
        const unsigned busiest = FG_MAX(samples[i].cores, FG_MAX(samples[i].encoder, samples[i].decoder));
        newest_us[user - users->list] = samples[i].us;
        user->load_pct = busiest <= 100 ? (float)busiest : NAN;
    }
    free(samples);
    return has_none ? 0 : result;
}
