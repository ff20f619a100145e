/* The HUD's rows of CPU and GPU counters, which take room only where there are any. The font's thread. */
#pragma once

#include "overlay/hud/pen.h"

enum { FG_COUNTER_ROW_LIMIT = 16 + FG_NAMED_KINDS * FG_NAMED_LIMIT };

/* Zeroed storage is empty. */
struct fg_counter_history {
    bool shows_gpu;                                /* the owner's to set */
    struct fg_history *rows[FG_COUNTER_ROW_LIMIT]; /* NULL until the row has a value */
};

/* After each sample. A row that there is no memory for has no graph. */
void fg_counter_history_add(struct fg_counter_history *history, const struct fg_snapshot *snapshot);

void fg_counter_history_finish(struct fg_counter_history *history);

/* In the design's pixels: that of the rows which fit into `room`. */
int fg_counters_height(const struct fg_hud_input *input, int room);

void fg_counters_paint(const struct fg_pen *pen, int top, int height);
