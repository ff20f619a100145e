/* Clipped text, boxes, meters and graphs, in Unicode or else ASCII. Main thread only; sizes are in cells. */
#pragma once

#include <stdbool.h>

struct fg_area {
    int x, y, width, height;
};

enum fg_ink { FG_INK_PLAIN, FG_INK_STRONG, FG_INK_DIM, FG_INK_FRAMES, FG_INK_SLOW, FG_INK_CPU, FG_INK_RAM, FG_INKS };

/* Chooses colours and characters for the terminal, the locale and NO_COLOR. */
void fg_paint_init(void);

/*
 * Writes on the first line of the area, which then starts after the text. All text goes through here: whatever is not
 * a printable character becomes '?'.
 */
void fg_paint_text(struct fg_area *line, enum fg_ink ink, const char *text);

/* Draws a border and returns what is inside. `title` receives the place for one in the top border. */
struct fg_area fg_paint_box(struct fg_area area, struct fg_area *title);

/* One line, filled to `share`, from 0 to 1; NaN for unknown. */
void fg_paint_meter(struct fg_area line, enum fg_ink ink, double share);

struct fg_plot {
    const float *values; /* oldest first; NaN leaves a gap */
    unsigned count;
    float top;
    float slow; /* values above it are drawn in FG_INK_SLOW */
    enum fg_ink ink;
};

/* How many values a graph of that width shows. */
unsigned fg_plot_capacity(int width);

/* A filled graph with the newest value at the right. */
void fg_paint_plot(struct fg_area area, const struct fg_plot *plot);
