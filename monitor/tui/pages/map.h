/* Every CPU, with its neighbours. Main thread only. */
#pragma once

#include "monitor/tui/parts.h"

/* The lines that the map takes: no more than `height` if any level of detail allows. */
int fg_map_height(const struct fg_scene *scene, int width, int height);

/* As that last laid it out. `marked` may be nullptr. */
void fg_draw_map(struct fg_area area, const struct fg_cpu_set *marked);

/* The online CPUs' loads alone, at the right of the area, which keeps the rest. */
void fg_draw_loads(struct fg_area *area, const struct fg_scene *scene);

/* CPUs that are present and not online. */
void fg_offline_cpus(const struct fg_snapshot *snapshot, struct fg_cpu_set *offline);

bool fg_is_outside_cpuset(const struct fg_snapshot *snapshot, unsigned id);
