/*
 * What the HUD's widgets draw with. Sizes and lines are in the design's pixels, those of scale 1, from the pen's top;
 * text stands on its line. An `x` or a `right` is in the picture's pixels. Runs on the thread that owns the font.
 */
#pragma once

#include "overlay/hud/input.h"
#include "overlay/hud/widgets.h"

/* Places count from the pen's left. */
enum {
    FG_HUD_INNER_WIDTH = 248,
    FG_HUD_VALUE_X = 44,
    FG_HUD_GAME_X = 145,
    FG_HUD_GAME_VALUE_X = 189,
    FG_HUD_UNIT_GAP = 3,
    FG_HUD_VALUE_SIZE = 17,
    FG_HUD_CAPTION_SIZE = 13,
    FG_HUD_SMALL_SIZE = 11,
};

struct fg_pen {
    struct fg_canvas canvas;
    struct fg_font *font;
    const struct fg_hud_input *input;
    float scale;
    struct fg_pixel inks[FG_COLOUR_ROLES]; /* at the text's opacity */
    struct fg_pixel halo;                  /* around text and under graphs; clear if the panel is solid enough */
    struct fg_graph *graph;                /* the picture's */
    int left, right;                       /* in the picture's pixels */
    int top;
};

struct fg_words {
    char characters[128];
};

/* With no canvas and no place yet. */
struct fg_pen fg_pen_for(struct fg_font *font, const struct fg_hud_input *input, float scale);

/* From the design's pixels to the picture's. */
int fg_pen_px(const struct fg_pen *pen, int design);

/* The same for a place. */
int fg_pen_x(const struct fg_pen *pen, int design);

/* 0xRRGGBB at the text's opacity. */
struct fg_pixel fg_pen_ink(const struct fg_pen *pen, uint32_t colour);

struct fg_text_style fg_pen_style(const struct fg_pen *pen, int size, struct fg_pixel colour);

int fg_pen_width(const struct fg_pen *pen, int size, const char *text);

/* Returns where the text ends. */
int fg_pen_put(const struct fg_pen *pen, int x, int line, int size, struct fg_pixel colour, const char *text);

/* Returns where the text starts. */
int fg_pen_put_right(const struct fg_pen *pen, int right, int line, int size, struct fg_pixel colour, const char *text);

/* A caption that is cut off at `right`, with an ellipsis. Returns where it ends. */
int fg_pen_put_fitted(const struct fg_pen *pen, int x, int right, int line, struct fg_pixel colour, const char *text);

/* A label at the place `x`, then the value and its unit from the place `value_x`. */
void fg_pen_reading(const struct fg_pen *pen, int x, int value_x, int line, const char *label, enum fg_colour_role role,
                    struct fg_words value, const char *unit);

/* From the pen's left to its right. */
struct fg_rect fg_pen_strip(const struct fg_pen *pen, int top, int height);

/* The background of a graph. */
void fg_pen_well(const struct fg_pen *pen, struct fg_rect area);

/* A graph in its well. A `top` of 0 follows the samples. */
void fg_pen_history(const struct fg_pen *pen, struct fg_rect area, const struct fg_history *history, float top,
                    struct fg_pixel colour);

/* The background of a bar, and a part of it. */
void fg_pen_track(const struct fg_pen *pen, struct fg_rect track);
void fg_pen_share(const struct fg_pen *pen, struct fg_rect track, double part, double whole, struct fg_pixel colour);

/* The value over `divisor`, with up to `decimals`, but no more than make three digits. */
struct fg_words fg_figure(const struct fg_value *value, double divisor, int decimals);

/* A frame rate. */
struct fg_words fg_figure_rate(const struct fg_value *value);

/* A number of any size: up to four digits, and from there three with k, M or G. */
struct fg_words fg_figure_count(const struct fg_value *value);
