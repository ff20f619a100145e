/* The dialogues that send a signal or set an affinity. Main thread only. */
#pragma once

#include "collector/process/control.h"
#include "monitor/tui/input.h"

/* Zeroed storage is at rest. */
struct fg_actions {
    struct fg_grip grip;
    char target[96]; /* in words */
    bool is_choosing;
    struct fg_cursor cursor; /* among the signals */
    struct fg_cpu_set cpus;
};

void fg_actions_start_signal(struct fg_actions *actions, const struct fg_scope *scope,
                             const struct fg_process *process);
void fg_actions_start_affinity(struct fg_actions *actions, const struct fg_scope *scope,
                               const struct fg_process *process);

/* While a signal is being chosen, its box lies over the area and takes every key. */
void fg_actions_draw(struct fg_actions *actions, struct fg_area area);
bool fg_actions_key(struct fg_actions *actions, const struct fg_input *input);

/* Reads a process's or a thread's affinity now. Returns 0 or a negative errno. */
int fg_affinity_of(const struct fg_scope *scope, const struct fg_process *process, struct fg_cpu_set *set);
