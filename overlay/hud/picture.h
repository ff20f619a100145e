/*
 * What a renderer draws: a finished panel, and the place on it where the renderer adds the frame-time graph.
 * The collector paints a picture and then only lends it out; see mailbox.h. All sizes are in pixels, from the top left.
 */
#pragma once

#include "collector/frames/hitch.h"

#include <stdint.h>
#include <string.h>

/* The graph's frames, oldest first. Each is its time in ms, with its cause in the last bits of the mantissa. */
enum { FG_GRAPH_FRAMES = 118, FG_GRAPH_CAUSE_MASK = 15 };
#define FG_NO_FRAME (-0x1p30F) /* for one that has not happened */

static inline float fg_graph_frame(float ms, enum fg_cause cause)
{
    uint32_t bits;

    memcpy(&bits, &ms, sizeof bits);
    bits = (bits & ~(uint32_t)FG_GRAPH_CAUSE_MASK) | cause;
    memcpy(&ms, &bits, sizeof bits);
    return ms;
}

static inline int fg_graph_cause_of(float frame)
{
    uint32_t bits;

    memcpy(&bits, &frame, sizeof bits);
    return (int)(bits & FG_GRAPH_CAUSE_MASK);
}

/* sRGB, with the colours multiplied by alpha. */
struct fg_pixel {
    uint8_t red, green, blue, alpha;
};

struct fg_rect {
    int x, y, width, height;
};

struct fg_graph {
    struct fg_rect area; /* within the panel, and off its left and top edges */
    float top_ms, slow_ms;
    float line_width;
    struct fg_pixel usual, slow; /* opaque */
    float opacity;
};

/* For a HUD that has none. */
#define FG_NO_GRAPH ((struct fg_graph){.area = {1, 1, 0, 0}})

struct fg_picture {
    struct fg_picture *next; /* the mailbox's */
    uint32_t serial;         /* differs from that of every earlier picture, and from 0 */
    struct fg_rect panel;    /* within the window; may reach past it */
    struct fg_graph graph;
    float hdr_white_nits;
    struct fg_pixel pixels[]; /* the panel, top row first */
};
