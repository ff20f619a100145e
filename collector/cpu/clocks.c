/* The clocks source: each online CPU's scaling_cur_freq, which the kernel caches and which interrupts no CPU. */
#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_KHZ = 1000, MOST_KHZ = 20000000 };

struct clock {
    struct fg_gauge gauge;
    int error; /* -ENOENT stands until the next survey */
    float mhz;
};

struct state {
    struct fg_cpu_set online; /* at the latest report */
    int64_t survey_due_ns;
    unsigned span;
    struct clock *clocks; /* by CPU id */
};

static void finish_clocks(void *opaque)
{
    struct state *state = opaque;

    for (unsigned id = 0; id < state->span; id++)
        fg_gauge_close(&state->clocks[id].gauge);
    free(state->clocks);
    state->clocks = nullptr;
    state->span = 0;
}

static void survey(struct state *state, const struct fg_scope *scope)
{
    DIR *folder = fg_open_folder(scope, FG_CPU_FOLDER);
    struct fg_cpu_set cpus = {};

    if (!folder)
        return;
    for (int id; (id = fg_next_numbered(folder, "cpu")) >= 0;)
        if (id < FG_CPU_LIMIT)
            fg_cpu_set_add(&cpus, (unsigned)id);
    closedir(folder);

    const unsigned span = fg_cpu_set_span(&cpus);
    if (span > state->span) {
        finish_clocks(state);
        state->clocks = calloc(span, sizeof *state->clocks);
        state->span = state->clocks ? span : 0;
    }
    for (unsigned id = 0; id < state->span; id++)
        state->clocks[id].error = fg_cpu_set_has(&cpus, id) ? 0 : -ENOENT;
}

static void read_clocks(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;

    /* Even in a captured tree, since it takes a call for each CPU that has no clock. */
    if (fg_survey_is_due(&(struct fg_scope){}, &state->survey_due_ns))
        survey(state, scope);
    for (unsigned id = 0; id < state->span; id++) {
        struct clock *clock = &state->clocks[id];
        int64_t khz = 0;
        if (clock->error != -ENOENT)
            clock->error =
                fg_read_number(&clock->gauge, scope, &khz, FG_CPU_FOLDER "/cpu%u/cpufreq/scaling_cur_freq", id);
        if (!clock->error && (khz < LEAST_KHZ || khz > MOST_KHZ))
            clock->error = -EBADMSG;
        clock->mhz = clock->error ? 0 : (float)khz / 1000;
    }
    fg_value_miss(&values[FG_CPU_CLOCK_MHZ], FG_UNSUPPORTED, "the online CPUs are not known");
}

/*
 * An offline CPU's file can keep its last reading, so only here is the fastest known. It is missing if an online CPU's
 * clock is, since that one may be the fastest.
 */
static void report_clocks(void *opaque, struct fg_snapshot *snapshot)
{
    struct state *state = opaque;
    struct fg_value *value = &snapshot->values[FG_CPU_CLOCK_MHZ];
    struct fg_cpu_set online = {};
    float fastest = 0;
    int error = 0;

    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        struct fg_cpu *cpu = &snapshot->cpus[id];
        const struct clock clock = id < state->span ? state->clocks[id] : (struct clock){.error = -ENOENT};
        cpu->clock_mhz = cpu->online ? clock.mhz : 0;
        if (!cpu->online)
            continue;
        fg_cpu_set_add(&online, id);
        fastest = FG_MAX(fastest, clock.mhz);
        error = clock.error ? clock.error : error;
    }
    if (error == -ENOENT && fastest <= 0)
        fg_value_miss(value, FG_UNSUPPORTED, "no cpufreq driver, as in most virtual machines");
    else if (error)
        fg_value_fail(value, "scaling_cur_freq", error);
    else if (fastest > 0)
        fg_value_set(value, fastest);
    if (error && memcmp(&online, &state->online, sizeof online) != 0)
        state->survey_due_ns = 0;
    state->online = online;
}

const struct fg_source fg_clocks_source = {sizeof(struct state), 100 * FG_MS,   nullptr,
                                           read_clocks,          report_clocks, finish_clocks};
