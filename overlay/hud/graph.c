#include "overlay/hud/graph.h"

#include "collector/util.h"

#include <math.h>

static float saturated(float value)
{
    return FG_CLAMP(value, 0, 1);
}

/* The squared distance from (x, y) to the line that runs from the origin to (to_x, to_y). */
static float distance_squared(float x, float y, float to_x, float to_y)
{
    const float along = saturated((x * to_x + y * to_y) / (to_x * to_x + to_y * to_y));

    x -= to_x * along;
    y -= to_y * along;
    return x * x + y * y;
}

static uint8_t mixed(uint8_t from, uint8_t to, float share)
{
    return (uint8_t)((float)from + (float)(to - from) * share + 0.5F);
}

static struct fg_pixel colour_at(const struct fg_graph *graph, float y)
{
    const float slow = saturated(y / (graph->slow_ms * fg_graph_rise(graph)) * 4 - 3);

    return (struct fg_pixel){mixed(graph->colour.red, graph->slow_colour.red, slow),
                             mixed(graph->colour.green, graph->slow_colour.green, slow),
                             mixed(graph->colour.blue, graph->slow_colour.blue, slow), 255};
}

void fg_graph_paint(struct fg_canvas canvas, const struct fg_graph *graph, const float frame_ms[FG_GRAPH_FRAMES])
{
    const struct fg_rect area = graph->area;
    const float step = fg_graph_step(graph);
    const float rise = fg_graph_rise(graph);

    for (int column = 0; column < area.width; column++) {
        const int nearest = FG_CLAMP((int)((float)column / step + 0.5F), 1, FG_GRAPH_FRAMES - 2);
        if (frame_ms[nearest - 1] < 0)
            continue;
        const float x = (float)column - (float)nearest * step;
        const float here = FG_MIN(frame_ms[nearest], graph->top_ms) * rise;
        const float before = FG_MIN(frame_ms[nearest - 1], graph->top_ms) * rise - here;
        const float after = FG_MIN(frame_ms[nearest + 1], graph->top_ms) * rise - here;
        const float level = here + (x < 0 ? before : after) * fabsf(x) / step;

        for (int row = 0; row < area.height; row++) {
            const float y = (float)row;
            const float distance = sqrtf(
                fminf(distance_squared(x, y - here, -step, before), distance_squared(x, y - here, step, after)));
            const float line = saturated(graph->line_width / 2 + 0.5F - distance);
            const float fill = saturated(level - y) * (0.1F + 0.4F * y / (float)area.height);
            fg_canvas_blend(canvas, area.x + column, area.y + area.height - 1 - row, colour_at(graph, y),
                            (unsigned)(fmaxf(line, fill) * 255 + 0.5F));
        }
    }
}
