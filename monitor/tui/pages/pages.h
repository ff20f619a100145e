/* The pages, but for Processes, and what they lend each other. Main thread only. */
#pragma once

#include "monitor/tui/parts.h"

extern const struct fg_page fg_overview_page, fg_cpu_page, fg_gpus_page, fg_game_page, fg_metrics_page;

/* Adds what the pinned metrics need, so that their history has no gaps. */
void fg_pinned_wish(const struct fg_scene *scene, struct fg_wish *wish);

/* The box with the CPUs' load and its graph. With `shows_each`, every CPU's load stands beside that. */
void fg_draw_cpu_load(struct fg_area area, const struct fg_scene *scene, bool shows_each);

/* The box with a game's frame rate and its frame times. */
void fg_draw_frames(struct fg_area area, const struct fg_subject *game);

/* The frames past `p99_ms` get a colour of their own. */
void fg_draw_histogram(struct fg_area area, const uint32_t bins[FG_HISTOGRAM_BINS], double p99_ms);

/* The legend of the causes that have a bit. */
void fg_draw_causes(struct fg_area *line, uint32_t causes);

/* One line. In a narrow area the evidence takes a second, if there is one. */
void fg_draw_hitch(struct fg_area *area, const struct fg_hitch *hitch);

/* Takes the keys that choose a game, log it and save its recorder. */
bool fg_game_key(struct fg_scene *scene, int key);

/* The box of small graphs: the GPUs, memory, disks, the network, pressure and power. */
void fg_draw_panels(struct fg_area area, const struct fg_scene *scene);
