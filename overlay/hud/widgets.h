/* Text and history graphs on a canvas. No state; sizes are in pixels. */
#pragma once

#include "collector/history.h"
#include "fonts/font.h"
#include "overlay/hud/canvas.h"

#define FG_DASH "\u2013" /* stands for a missing value */
#define FG_AT_MOST "\u2264"
#define FG_DEGREES "\u00b0"
#define FG_TIMES "\u00d7"
#define FG_ELLIPSIS "\u2026"

struct fg_text_style {
    struct fg_font *font;
    int size;
    struct fg_pixel colour, halo; /* a clear halo costs nothing */
    int halo_width;
};

/*
 * Draws `length` bytes from `x` on the baseline `y`, and returns where they end. Text is UTF-8; a control character or
 * a byte that is part of no character is drawn as '?'.
 */
int fg_draw_text(struct fg_canvas canvas, int x, int y, const struct fg_text_style *style, const char *text,
                 size_t length);

int fg_text_width(const struct fg_text_style *style, const char *text);

/* How many bytes, in whole characters, fit into a width. */
size_t fg_text_fitting(const struct fg_text_style *style, const char *text, int width);

/* Where a history goes. */
struct fg_trace {
    struct fg_rect area;
    int step;  /* pixels to a sample */
    float top; /* the value at the top edge */
};

/* A filled graph, newest at the right. Missing samples leave a gap. */
void fg_draw_history(struct fg_canvas canvas, const struct fg_trace *trace, const struct fg_history *history,
                     struct fg_pixel fill, struct fg_pixel edge);
