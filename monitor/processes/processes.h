/* The monitor's list of processes. Main thread only, but for fg_processes_sample. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/root.h"
#include "monitor/tui/paint.h"

struct fg_page;
struct fg_processes;
struct fg_scene;

/* Copies the scope, and reads nothing yet. nullptr if out of memory. */
struct fg_processes *fg_processes_create(const struct fg_scope *scope);

/* While the sampling thread rests. Accepts nullptr. */
void fg_processes_destroy(struct fg_processes *processes);

/* CPU events as fg_named_format writes them, to count for a process that is opened too. Borrowed. */
void fg_processes_count_events(struct fg_processes *processes, const char *events);

/* On the sampling thread, at each refresh whichever page is shown. Reads what was last drawn needs. May block. */
void fg_processes_sample(struct fg_processes *processes);

/* While the sampling thread rests: the latest sample becomes what is drawn. Quick. Leave it out while paused. */
void fg_processes_publish(struct fg_processes *processes);

/* A line of headings and the busiest processes, with no border. Fits any area. */
void fg_processes_draw_top(const struct fg_scene *scene, struct fg_area area);

struct fg_selected_process {
    pid_t id;
    char name[32];
    struct fg_cpu_set affinity;
};

/* The process or thread that is selected on the page. False if there is none, or its affinity is not known. */
bool fg_processes_selected(const struct fg_processes *processes, struct fg_selected_process *selected);

extern const struct fg_page fg_processes_page;
