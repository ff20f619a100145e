#include "monitor/tui/parts.h"

#include "collector/text.h"

#include <string.h>

enum { FIELD_GAP = 3 };

struct fg_area fg_take_lines(struct fg_area *area, int height)
{
    const struct fg_area taken = {area->x, area->y, area->width, FG_CLAMP(height, 0, area->height)};

    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

struct fg_area fg_draw_box(struct fg_area area, enum fg_ink ink, const char *name, const char *details)
{
    struct fg_area title;
    const struct fg_area inside = fg_paint_box(area, &title);

    fg_paint_text(&title, ink, " ");
    fg_paint_text(&title, ink, name);
    fg_paint_text(&title, FG_INK_DIM, details);
    fg_paint_text(&title, ink, " ");
    return inside;
}

void fg_draw_fields(struct fg_area *area, const struct fg_value *values, const enum fg_metric_id *ids)
{
    struct fg_area line = fg_take_lines(area, 1);

    for (; *ids != FG_METRIC_COUNT; ids++) {
        const struct fg_metric *metric = &fg_metrics[*ids];
        char number[FG_VALUE_TEXT_SIZE];
        char padded[FG_VALUE_TEXT_SIZE + 8];

        fg_value_format_briefly(&values[*ids], *ids, number);
        /* A fixed width keeps the fields still as their values change. */
        fg_format(padded, sizeof padded, " %*s ", metric->decimals ? 5 : 1, *number ? number : "-");
        const int label_width = (int)strlen(metric->label);
        const int width = label_width + (int)(strlen(padded) + strlen(metric->unit));
        if (width > line.width && line.x > area->x)
            line = fg_take_lines(area, 1);
        if (width <= line.width)
            fg_paint_text(&line, FG_INK_PLAIN, metric->label);
        fg_paint_text(&line, FG_INK_STRONG, width <= area->width ? padded : padded + strspn(padded, " "));
        fg_paint_text(&line, FG_INK_DIM, metric->unit);
        line.x += FIELD_GAP;
        line.width -= FIELD_GAP;
    }
}

void fg_draw_reason(struct fg_area *area, const struct fg_value *value)
{
    if (!fg_value_ok(value)) {
        struct fg_area line = fg_take_lines(area, 1);
        fg_paint_text(&line, FG_INK_SLOW, value->reason);
    }
}

void fg_draw_graph(struct fg_area area, const struct fg_plot *plot, const char *unit)
{
    struct fg_area top = {area.x, area.y, FG_MIN(area.width, FG_AXIS_WIDTH), area.height};
    struct fg_area bottom = {area.x, area.y + area.height - 1, top.width, area.height - 1};
    char label[32];

    fg_format(label, sizeof label, "%4g %s", (double)plot->top, unit);
    fg_paint_text(&top, FG_INK_DIM, label);
    fg_paint_text(&bottom, FG_INK_DIM, "   0");
    fg_paint_plot((struct fg_area){area.x + FG_AXIS_WIDTH, area.y, area.width - FG_AXIS_WIDTH, area.height}, plot);
}
