/* One sample: taking it, and printing it to stdout. Main thread only; LC_NUMERIC is C. */
#pragma once

#include "monitor/view.h"

struct fg_sample {
    struct fg_view *view;
    const struct fg_snapshot *snapshot; /* the chosen game's, or else the same as `machine` */
    const struct fg_snapshot *machine;  /* our own, which has the topology, the GPUs and the sensors */
    const struct fg_snapshot *counted;  /* the one of those two that has the CPU counters and the named events */
    const struct fg_seen_game *games;
    pid_t pid;                         /* the process that was asked for, or 0 */
    struct fg_cpu_set online, allowed; /* empty if not known */
};

/* Reads every source twice, as rates need. On failure it prints why. The caller destroys the sample's view. */
bool fg_sample_take(struct fg_sample *sample, const struct fg_scope *scope);

/* The same with `events`, which may be empty, and of the default counters only those of the scope's subject. */
bool fg_sample_take_counting(struct fg_sample *sample, const struct fg_scope *scope, const char *events);

void fg_sample_print_text(const struct fg_sample *sample);

/* False if memory ran out. */
bool fg_sample_print_json(const struct fg_sample *sample);
bool fg_sample_print_openmetrics(const struct fg_sample *sample);
