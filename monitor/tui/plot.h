/* Graphs. Main thread only. */
#pragma once

#include "monitor/tui/paint.h"

struct fg_plot {
    const float *values; /* oldest first; NaN leaves a gap */
    unsigned count;
    float top;
    enum fg_ink ink;      /* shaded by height */
    const uint8_t *marks; /* nullptr, or for each value an ink that replaces that one unless it is 0 */
};

enum { FG_PLOT_LIMIT = 1024 };

/* How many values a graph of that width shows; FG_PLOT_LIMIT at most. */
unsigned fg_plot_capacity(int width);

/* A filled graph with the newest value at the right. */
void fg_paint_plot(struct fg_area area, const struct fg_plot *plot);

/* One upright bar, a cell wide, filled to a share from 0 to 1. Even 0 shows, to differ from NaN. */
void fg_paint_bar(struct fg_area column, enum fg_ink ink, double share);

/* A round number that is no less than `least` or any of the values. */
float fg_plot_top(const float *values, unsigned count, float least);
