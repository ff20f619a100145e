/* The view of one process: its command line, graphs, counters and threads. Main thread only. */
#pragma once

#include "monitor/processes/probe.h"
#include "monitor/tui/input.h"

struct fg_opened;

/* nullptr if out of memory. */
struct fg_opened *fg_opened_create(const struct fg_process *process);

/* Accepts nullptr. */
void fg_opened_destroy(struct fg_opened *opened);

/* Copies its part of a sample. The list was read after the probe, and so tells whether that was of the same process. */
void fg_opened_update(struct fg_opened *opened, const struct fg_process_list *list, const struct fg_probe *probe);

/* As it was last seen. */
const struct fg_process *fg_opened_process(const struct fg_opened *opened);

/* None, once it has ended. */
struct fg_identity fg_opened_living(const struct fg_opened *opened);

void fg_opened_draw(struct fg_opened *opened, const struct fg_view *view, struct fg_area area);
bool fg_opened_key(struct fg_opened *opened, const struct fg_input *input);
