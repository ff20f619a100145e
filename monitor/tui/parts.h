/* What every box is made of. Those that take a pointer use up lines from the top of the area. Main thread only. */
#pragma once

#include "collector/snapshot.h"
#include "monitor/tui/paint.h"

enum { FG_AXIS_WIDTH = 8 }; /* cells at the left of a graph */

#define FG_FIELDS(...) ((const enum fg_metric_id[]){__VA_ARGS__, FG_METRIC_COUNT})

/* Up to `height` lines. */
struct fg_area fg_take_lines(struct fg_area *area, int height);

/* Returns what is inside. */
struct fg_area fg_draw_box(struct fg_area area, enum fg_ink ink, const char *name, const char *details);

/* "Label value unit" for each metric of a FG_FIELDS list, on as many lines as it takes. */
void fg_draw_fields(struct fg_area *area, const struct fg_value *values, const enum fg_metric_id *ids);

/* Says why a value is missing, if it is. */
void fg_draw_reason(struct fg_area *area, const struct fg_value *value);

void fg_draw_graph(struct fg_area area, const struct fg_plot *plot, const char *unit);
