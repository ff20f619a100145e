/* The frame-time graph: its data as the shaders take it, and the same graph in software. No state; any thread. */
#pragma once

#include "overlay/hud/canvas.h"

/*
 * The graph goes to the GPU on every frame, so it is small. Each frame is a byte: 0 if it has not happened, a level
 * from 1 to 135, or for a hitch one of 12 heights, from 5 to 16 sixteenths, for each of the 10 causes. Each float holds
 * three as the digits of a number in base 256. Word i has frames i, i + 39 and i + 78: a frame and the next are always
 * the same digit of two words in a row.
 */
static constexpr int FG_GRAPH_THIRD = (FG_GRAPH_FRAMES - 1) / 3;
static constexpr int FG_GRAPH_WORDS = FG_GRAPH_THIRD + 1;
static constexpr int FG_GRAPH_TOP_LEVEL = 135;

void fg_graph_pack(const struct fg_graph *graph, const float frame_ms[FG_GRAPH_FRAMES], float words[FG_GRAPH_WORDS]);

enum { FG_GRAPH_LOOK_ROWS = 4 };

/* The shaders' `fg_look`, but for look[1][3], which is the renderer's own. */
void fg_graph_look(const struct fg_graph *graph, float look[FG_GRAPH_LOOK_ROWS][4]);

/* For frames on which no shader may run. Gives the same pixels as the shaders. */
void fg_graph_paint(struct fg_canvas canvas, const struct fg_graph *graph, const float frame_ms[FG_GRAPH_FRAMES]);

/* A copy of the panel with the graph on it, which the caller frees; nullptr if out of memory. */
struct fg_pixel *fg_graph_compose(const struct fg_picture *picture, const float frame_ms[FG_GRAPH_FRAMES]);
