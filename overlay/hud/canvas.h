/* Drawing into pixels in memory. Everything is clipped to the canvas. No state; sizes are in pixels. */
#pragma once

#include "overlay/hud/picture.h"

struct fg_canvas {
    struct fg_pixel *pixels; /* borrowed; top row first */
    int width, height;
};

/* An opaque colour from 0xRRGGBB. */
#define FG_RGB(hex)                                                                                                    \
    ((struct fg_pixel){(uint8_t)((hex) >> 16 & 0xff), (uint8_t)((hex) >> 8 & 0xff), (uint8_t)((hex) & 0xff), 0xff})

/* The colour at `opacity` (0 to 1) times its own. */
struct fg_pixel fg_fade(struct fg_pixel colour, float opacity);

/* Halfway between the two. */
struct fg_pixel fg_mix(struct fg_pixel a, struct fg_pixel b);

/* Lays one pixel of the colour over the canvas, at `coverage` from 0 to 255. */
void fg_canvas_blend(struct fg_canvas canvas, int x, int y, struct fg_pixel colour, unsigned coverage);

/* Lays the colour over an area through a mask of area.width * area.height coverages. */
void fg_canvas_mask(struct fg_canvas canvas, struct fg_rect area, const uint8_t *mask, struct fg_pixel colour);

/* The same with the mask grown by `reach` on every side. */
void fg_canvas_halo(struct fg_canvas canvas, struct fg_rect area, const uint8_t *mask, int reach,
                    struct fg_pixel colour);

/* Lays the colour over an area that has round corners. */
void fg_canvas_box(struct fg_canvas canvas, struct fg_rect area, int radius, struct fg_pixel colour);

/* Replaces the whole canvas with a panel that has round corners and a rim of one pixel. */
void fg_canvas_panel(struct fg_canvas canvas, int radius, struct fg_pixel colour, struct fg_pixel rim);
