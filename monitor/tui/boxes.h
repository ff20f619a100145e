/* The screen's boxes. Each fits itself to any area. Main thread only. */
#pragma once

#include "monitor/tui/parts.h"
#include "monitor/view.h"

void fg_draw_game(struct fg_area area, const struct fg_seen_game *seen);

/* For a chosen process that is no game. */
void fg_draw_process(struct fg_area area, const struct fg_view *view);

void fg_draw_cpu(struct fg_area area, const struct fg_view *view);
void fg_draw_gpu(struct fg_area area, const struct fg_gpu *gpu);
void fg_draw_memory(struct fg_area area, const struct fg_snapshot *snapshot);
