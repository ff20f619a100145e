/*
 * What the HUD's parts draw with. Sizes and lines are in the design's pixels, those of scale 1, from the panel's top;
 * text stands on its line. An `x` or a `right` is in the picture's pixels. Runs on the thread that owns the font.
 */
#pragma once

#include "overlay/hud/layout.h"
#include "overlay/hud/widgets.h"

enum {
    FG_HUD_WIDTH = 272,
    FG_HUD_PADDING = 12,
    FG_HUD_VALUE_X = 56,
    FG_HUD_GAME_X = 157,
    FG_HUD_GAME_VALUE_X = 201,
    FG_HUD_VALUE_SIZE = 17,
    FG_HUD_CAPTION_SIZE = 13,
    FG_HUD_SMALL_SIZE = 11,
};

#define FG_WHITE FG_RGB(0xffffff)
#define FG_MUTED FG_RGB(0xb4bfd0)
#define FG_CPU_COLOUR FG_RGB(0x5cb6ff)
#define FG_GPU_COLOUR FG_RGB(0xff7eb0)
#define FG_RAM_COLOUR FG_RGB(0xc59bff)

struct fg_pen {
    struct fg_canvas canvas;
    struct fg_font *font;
    const struct fg_hud_input *input;
    float scale;
};

struct fg_words {
    char characters[64];
};

/* From the design's pixels to the picture's. */
int fg_pen_px(const struct fg_pen *pen, int design);

struct fg_text_style fg_pen_style(const struct fg_pen *pen, int size, struct fg_pixel colour);

/* Returns where the text ends. */
int fg_pen_put(const struct fg_pen *pen, int x, int line, int size, struct fg_pixel colour, const char *text);

/* Returns where the text starts. */
int fg_pen_put_right(const struct fg_pen *pen, int right, int line, int size, struct fg_pixel colour, const char *text);

/* Foreign text, as a caption that is cut off at `right`. Returns where it ends. */
int fg_pen_put_fitted(const struct fg_pen *pen, int x, int right, int line, struct fg_pixel colour, const char *text);

/* A label at `x`, then the value and its unit from `value_x`; both are in the design's pixels. */
void fg_pen_reading(const struct fg_pen *pen, int x, int value_x, int line, const char *label, struct fg_pixel colour,
                    struct fg_words value, const char *unit);

/* A full-width strip inside the padding. */
struct fg_rect fg_pen_strip(const struct fg_pen *pen, int top, int height);

/* The background of a graph. */
void fg_pen_well(const struct fg_pen *pen, struct fg_rect area);

/* The value over `divisor`, with up to `decimals`, but no more than make three digits. */
struct fg_words fg_figure(const struct fg_value *value, double divisor, int decimals);

/* A frame rate. */
struct fg_words fg_figure_rate(const struct fg_value *value);

/* A number of any size: up to four digits, and from there three with k, M or G. */
struct fg_words fg_figure_count(const struct fg_value *value);
