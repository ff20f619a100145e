/* The frame-time graph in software, for frames on which no shader may run. No state; any thread. */
#pragma once

#include "overlay/hud/canvas.h"

/* Gives the same pixels as the renderers' shaders. */
void fg_graph_paint(struct fg_canvas canvas, const struct fg_graph *graph, const float frame_ms[FG_GRAPH_FRAMES]);

/* The distance between two frames, and the height of one ms, in pixels. */
static inline float fg_graph_step(const struct fg_graph *graph)
{
    return (float)(graph->area.width - 1) / (FG_GRAPH_FRAMES - 1);
}

static inline float fg_graph_rise(const struct fg_graph *graph)
{
    return ((float)graph->area.height - 1) / graph->top_ms;
}
