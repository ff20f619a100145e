/*
 * What a renderer draws: a finished panel, and the place on it where the renderer adds the frame-time graph.
 * The collector paints a picture and then only lends it out; see mailbox.h. All sizes are in pixels, from the top left.
 */
#pragma once

#include <stdint.h>

/* The graph's frame times, in ms and oldest first. */
enum { FG_GRAPH_FRAMES = 118 };
#define FG_NO_FRAME (-1e9F) /* for one that has not happened */

/* sRGB, with the colours multiplied by alpha. */
struct fg_pixel {
    uint8_t red, green, blue, alpha;
};

struct fg_rect {
    int x, y, width, height;
};

struct fg_graph {
    struct fg_rect area; /* within the panel */
    float top_ms, slow_ms;
    float line_width;
};

struct fg_picture {
    struct fg_picture *next; /* the mailbox's */
    uint32_t serial;         /* differs from that of every earlier picture, and from 0 */
    struct fg_rect panel;    /* within the window; may reach past it */
    struct fg_graph graph;
    float hdr_white_nits;
    struct fg_pixel pixels[]; /* the panel, top row first */
};
