/*
 * Which events are opened together on each thread or CPU, and which figures come of them. What fits a PMU is found by
 * trying. One thread at a time, and not a game's.
 */
#pragma once

#include "collector/perf/access.h"
#include "collector/perf/figures.h"
#include "collector/perf/pmus.h"

#define FG_REASON_OF_MACHINE "it is counted for the machine, and not for a process"

enum {
    FG_PERF_FIGURE_LIMIT = FG_DEFAULT_FIGURES + FG_NAMED_LIMIT, /* the named ones follow the default ones */
    FG_PERF_GROUP_LIMIT = FG_PMU_LIMIT * FG_PERF_FIGURE_LIMIT,
    FG_PERF_NONE = -1,
};

/* A count, or a ratio of two. */
struct fg_perf_figure {
    int top, bottom;              /* events; `top` is FG_PERF_NONE if it cannot be counted, and `why` says why */
    int16_t groups[FG_PMU_LIMIT]; /* the one that counts it on each PMU, or FG_PERF_NONE */
    struct fg_value why;
};

struct fg_perf_group {
    uint64_t events; /* a bit for each; the lowest leads */
    uint16_t pmu;
    uint16_t first;     /* of its places among a target's descriptors */
    uint32_t waited_us; /* for registers, since it last had them */
};

struct fg_perf_program {
    struct fg_perf_access access;
    struct fg_pmus pmus;
    int cpu;                                /* an online one if whole CPUs are counted, or -1 for threads */
    unsigned largest[FG_PMU_LIMIT];         /* group that is still believed to run; 0 for any that opens */
    uint16_t pmus_of[FG_PERF_FIGURE_LIMIT]; /* by event, a bit for each PMU that has it */
    unsigned event_count, figure_count, group_count, descriptor_count;
    struct fg_perf_event events[FG_PERF_FIGURE_LIMIT];
    struct fg_perf_figure figures[FG_PERF_FIGURE_LIMIT];
    struct fg_perf_group groups[FG_PERF_GROUP_LIMIT];
};

/* Of zeroed storage, for threads or whole CPUs. False, with `why`, if nothing may be counted. */
bool fg_perf_program_init(struct fg_perf_program *program, const struct fg_scope *scope, bool of_cpus,
                          struct fg_value *why);

/* Plans the default figures unless there is an `excuse`, and one for each name. */
void fg_perf_program_make(struct fg_perf_program *program, const struct fg_scope *scope, const struct fg_value *excuse,
                          const struct fg_named_list *names);

/* Whether an event opens here. If not, says why. */
bool fg_perf_program_can_count(struct fg_perf_program *program, const struct fg_scope *scope, const char *name,
                               struct fg_value *why);

/* Plans smaller groups in place of those that opened and have waited in vain. False if that changed nothing. */
bool fg_perf_program_split(struct fg_perf_program *program, const struct fg_scope *scope);

/* Opens a group, disabled, into `fds`. Returns 0, or a negative errno with none left open. */
int fg_perf_program_open(const struct fg_perf_program *program, const struct fg_perf_group *group,
                         struct fg_perf_target target, int *fds);
