/* Text, bars and history graphs on a canvas. No state; sizes are in pixels. */
#pragma once

#include "collector/history.h"
#include "collector/snapshot.h"
#include "fonts/font.h"
#include "overlay/hud/canvas.h"

/* Stands for a missing value in text; drawn as an en dash. */
#define FG_DASH "\x01"

/* Drawn as the sign for "less than or equal to". */
#define FG_AT_MOST "\x02"

#define FG_DEGREES "\xb0"

struct fg_text_style {
    struct fg_font *font;
    int size;
    struct fg_pixel colour;
};

/* Draws ASCII text from `x` on the baseline `y`, and returns where it ends. */
int fg_draw_text(struct fg_canvas canvas, int x, int y, const struct fg_text_style *style, const char *text);

int fg_text_width(const struct fg_text_style *style, const char *text);

/* Makes foreign text ASCII, and cuts it to a width. */
void fg_text_fit(const struct fg_text_style *style, char *text, int width);

/* Where a history goes. */
struct fg_trace {
    struct fg_rect area;
    int step;  /* pixels to a sample */
    float top; /* the value at the top edge */
};

/* A filled graph, newest at the right. Missing samples leave a gap. */
void fg_draw_history(struct fg_canvas canvas, const struct fg_trace *trace, const struct fg_history *history,
                     struct fg_pixel fill, struct fg_pixel edge);

/*
 * A bar for each online CPU, dimmed if the game may not use it, against the right edge of `area`; returns the width
 * taken. Neighbours in the topology stand together, and each group has a shade of its own.
 * Many CPUs take several rows, and past that one bar shows the busiest of some neighbours.
 */
int fg_draw_cpu_bars(struct fg_canvas canvas, struct fg_rect area, const struct fg_snapshot *snapshot,
                     struct fg_pixel colour);
