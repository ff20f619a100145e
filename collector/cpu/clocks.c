/* The clocks source: each online CPU's scaling_cur_freq, which the kernel caches and which interrupts no CPU. */
#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/source.h"

#include <errno.h>
#include <stdlib.h>

enum { LEAST_KHZ = 1000, MOST_KHZ = 20000000 };

struct clock {
    struct fg_gauge gauge;
    bool absent; /* until the next survey */
    float mhz;
};

struct state {
    struct fg_cpu_set cpus;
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
    state->clocks = NULL;
    state->span = 0;
}

static int survey(struct state *state, const struct fg_scope *scope)
{
    DIR *folder = fg_open_folder(scope, FG_CPU_FOLDER);

    if (!folder)
        return -errno;
    state->cpus = (struct fg_cpu_set){0};
    for (int id; (id = fg_next_numbered(folder, "cpu")) >= 0;)
        if (id < FG_CPU_LIMIT)
            fg_cpu_set_add(&state->cpus, (unsigned)id);
    closedir(folder);

    const unsigned span = fg_cpu_set_span(&state->cpus);
    if (span > state->span) {
        finish_clocks(state);
        state->clocks = calloc(span, sizeof *state->clocks);
        state->span = state->clocks ? span : 0;
    }
    for (unsigned id = 0; id < state->span; id++)
        state->clocks[id].absent = !fg_cpu_set_has(&state->cpus, id);
    return 0;
}

static void read_clocks(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    int error = -ENOENT;

    /* Even in a captured tree, since it takes a call for each CPU that has no clock. */
    if (fg_survey_is_due(&(struct fg_scope){0}, &state->survey_due_ns))
        survey(state, scope);
    for (unsigned id = 0; id < state->span; id++) {
        struct clock *clock = &state->clocks[id];
        int64_t khz = 0;
        int own = clock->absent
                      ? -ENOENT
                      : fg_read_number(&clock->gauge, scope, &khz, FG_CPU_FOLDER "/cpu%u/cpufreq/scaling_cur_freq", id);
        if (!own && (khz < LEAST_KHZ || khz > MOST_KHZ))
            own = -EBADMSG;
        clock->absent = own == -ENOENT;
        clock->mhz = own ? 0 : (float)khz / 1000;
        error = own && own != -ENOENT ? own : error;
    }
    if (error == -ENOENT)
        fg_value_miss(&values[FG_CPU_CLOCK_MHZ], FG_UNSUPPORTED, "no cpufreq driver, as in most virtual machines");
    else
        fg_value_fail(&values[FG_CPU_CLOCK_MHZ], "scaling_cur_freq", error);
}

/* An offline CPU's file can keep its last reading, so only here is the fastest known. */
static void report_clocks(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;
    float fastest = 0;

    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        struct fg_cpu *cpu = &snapshot->cpus[id];
        cpu->clock_mhz = cpu->online && id < state->span ? state->clocks[id].mhz : 0;
        fastest = FG_MAX(fastest, cpu->clock_mhz);
    }
    if (fastest > 0)
        fg_value_set(&snapshot->values[FG_CPU_CLOCK_MHZ], fastest);
}

const struct fg_source fg_clocks_source = {sizeof(struct state), 100 * FG_MS,   NULL,
                                           read_clocks,          report_clocks, finish_clocks};
