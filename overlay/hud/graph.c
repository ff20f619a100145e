#include "overlay/hud/graph.h"

#include "collector/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr int HITCH_HEIGHTS = 12;
static constexpr int LOWEST_HITCH = 5;
static constexpr int HIGHEST_HITCH = 16;

static_assert(FG_GRAPH_TOP_LEVEL + HITCH_HEIGHTS * (FG_CAUSE_COUNT - 1) == 255, "a frame is a byte");

static float frames_per_pixel(const struct fg_graph *graph)
{
    return (FG_GRAPH_FRAMES - 1) / (float)graph->area.width;
}

/* The heights of one level and of a slow frame, in pixels. */
static float rise(const struct fg_graph *graph)
{
    return (float)(graph->area.height - 1) / (FG_GRAPH_TOP_LEVEL - 1);
}

static float slow_height(const struct fg_graph *graph)
{
    return (float)(graph->area.height - 1) * graph->slow_ms / graph->top_ms;
}

static void set_colour(float out[4], struct fg_pixel colour)
{
    out[0] = (float)colour.red / 255;
    out[1] = (float)colour.green / 255;
    out[2] = (float)colour.blue / 255;
}

void fg_graph_look(const struct fg_graph *graph, float look[FG_GRAPH_LOOK_ROWS][4])
{
    memset(look, 0, FG_GRAPH_LOOK_ROWS * sizeof *look);
    if (!graph->area.width)
        return;
    look[0][0] = (float)graph->area.width;
    look[0][1] = (float)graph->area.height;
    look[0][2] = frames_per_pixel(graph);
    look[0][3] = rise(graph);
    look[1][0] = 0.4F / (float)graph->area.height;
    look[1][1] = 4 / slow_height(graph);
    look[1][2] = graph->line_width / 2 + 0.5F;
    set_colour(look[2], graph->usual);
    look[2][3] = graph->opacity;
    set_colour(look[3], graph->slow);
}

static int level_of(float frame_ms, float factor)
{
    const float level = frame_ms * factor + 1.5F;
    return (int)FG_CLAMP(level, 0.0F, (float)FG_GRAPH_TOP_LEVEL);
}

static int byte_of(float frame, float factor)
{
    const int cause = FG_MIN(fg_graph_cause_of(frame), FG_CAUSE_COUNT - 1);
    const float height = frame * factor * (HIGHEST_HITCH / (FG_GRAPH_TOP_LEVEL - 1.0F)) + 0.5F;

    return FG_GRAPH_TOP_LEVEL + HITCH_HEIGHTS * cause - HIGHEST_HITCH +
           (int)FG_CLAMP(height, (float)LOWEST_HITCH, (float)HIGHEST_HITCH);
}

static float levels_per_ms(const struct fg_graph *graph)
{
    return (FG_GRAPH_TOP_LEVEL - 1) / graph->top_ms;
}

FG_HOT void fg_graph_pack(const struct fg_graph *graph, const float frame_ms[FG_GRAPH_FRAMES],
                          float words[FG_GRAPH_WORDS])
{
    const float factor = levels_per_ms(graph);
    int levels[FG_GRAPH_FRAMES];
    int causes = 0;

    for (int i = 0; i < FG_GRAPH_FRAMES; i++) {
        levels[i] = level_of(frame_ms[i], factor);
        causes |= fg_graph_cause_of(frame_ms[i]);
    }
    for (int i = 0; causes && i < FG_GRAPH_FRAMES; i++)
        if (fg_graph_cause_of(frame_ms[i]))
            levels[i] = byte_of(frame_ms[i], factor);
    for (int i = 0; i < FG_GRAPH_WORDS; i++)
        words[i] = (float)(levels[i] | levels[i + FG_GRAPH_THIRD] << 8 | levels[i + 2 * FG_GRAPH_THIRD] << 16);
}

/* In pixels; negative for a frame that has not happened. */
static float height_of(const struct fg_graph *graph, float frame_ms)
{
    if (!fg_graph_cause_of(frame_ms))
        return (float)(level_of(frame_ms, levels_per_ms(graph)) - 1) * rise(graph);
    const int height =
        (byte_of(frame_ms, levels_per_ms(graph)) - FG_GRAPH_TOP_LEVEL - 1) % HITCH_HEIGHTS + LOWEST_HITCH;
    return (float)height * ((FG_GRAPH_TOP_LEVEL - 1.0F) / HIGHEST_HITCH) * rise(graph);
}

static float saturated(float value)
{
    return FG_CLAMP(value, 0, 1);
}

static uint8_t mixed(uint8_t from, uint8_t to, float share)
{
    return (uint8_t)((float)from + (float)(to - from) * share + 0.5F);
}

static struct fg_pixel colour_at(const struct fg_graph *graph, float y, int cause)
{
    const float slow = saturated(y / slow_height(graph) * 4 - 3);

    if (cause)
        return FG_RGB(fg_cause_words[FG_MIN(cause, FG_CAUSE_COUNT - 1)].colour);
    return (struct fg_pixel){mixed(graph->usual.red, graph->slow.red, slow),
                             mixed(graph->usual.green, graph->slow.green, slow),
                             mixed(graph->usual.blue, graph->slow.blue, slow), 255};
}

void fg_graph_paint(struct fg_canvas canvas, const struct fg_graph *graph, const float frame_ms[FG_GRAPH_FRAMES])
{
    const struct fg_rect area = graph->area;

    for (int column = 0; column < area.width; column++) {
        const float frame = ((float)column + 0.5F) * frames_per_pixel(graph);
        const float start = height_of(graph, frame_ms[(int)frame]);
        const float climb = height_of(graph, frame_ms[(int)frame + 1]) - start;
        const float slope = climb * frames_per_pixel(graph);
        const int cause = fg_graph_cause_of(frame_ms[(int)frame + (climb > 0)]);

        for (int row = 0; row < area.height && start >= 0; row++) {
            const float y = (float)row;
            const float above = y - start - climb * (frame - floorf(frame));
            const float beside = fabsf(above) / sqrtf(1 + slope * slope);
            const float beyond = fabsf(y - start - climb / 2) - fabsf(climb / 2);
            const float line = saturated(graph->line_width / 2 + 0.5F - FG_MAX(beside, beyond));
            const float fill = saturated(-above) * (0.1F + 0.4F * y / (float)area.height);
            fg_canvas_blend(canvas, area.x + column, area.y + area.height - 1 - row, colour_at(graph, y, cause),
                            (unsigned)(FG_MAX(line, fill) * graph->opacity * 255 + 0.5F));
        }
    }
}

struct fg_pixel *fg_graph_compose(const struct fg_picture *picture, const float frame_ms[FG_GRAPH_FRAMES])
{
    const size_t size = (size_t)picture->panel.width * (size_t)picture->panel.height * sizeof *picture->pixels;
    struct fg_pixel *pixels = malloc(size);

    if (pixels)
        fg_graph_paint(
            (struct fg_canvas){memcpy(pixels, picture->pixels, size), picture->panel.width, picture->panel.height},
            &picture->graph, frame_ms);
    return pixels;
}
