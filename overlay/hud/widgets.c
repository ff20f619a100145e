#include "overlay/hud/widgets.h"

#include <string.h>

enum { EN_DASH = 0x2013, LESS_OR_EQUAL = 0x2264 };

static struct fg_glyph glyph_for(const struct fg_text_style *style, char character)
{
    const uint32_t plain = character == FG_AT_MOST[0] ? LESS_OR_EQUAL : (unsigned char)character;
    return fg_font_glyph(style->font, style->size, character == FG_DASH[0] ? EN_DASH : plain);
}

/* Whole pixels keep every glyph as sharp as it was rendered. A space that was rounded down would vanish. */
static int advance_of(const struct fg_glyph *glyph, char character)
{
    return (int)(character == ' ' ? ceilf(glyph->advance) : roundf(glyph->advance));
}

int fg_text_width(const struct fg_text_style *style, const char *text)
{
    int width = 0;

    for (; *text; text++) {
        const struct fg_glyph glyph = glyph_for(style, *text);
        width += advance_of(&glyph, *text);
    }
    return width;
}

void fg_text_fit(const struct fg_text_style *style, char *text, int width)
{
    size_t length = strlen(text);

    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~')
            *at = '?';
    while (length && fg_text_width(style, text) > width)
        text[--length] = 0;
}

int fg_draw_text(struct fg_canvas canvas, int x, int y, const struct fg_text_style *style, const char *text)
{
    for (; *text; text++) {
        const struct fg_glyph glyph = glyph_for(style, *text);
        fg_canvas_mask(canvas, (struct fg_rect){x + glyph.left, y - glyph.top, glyph.width, glyph.height},
                       glyph.coverage, style->colour);
        x += advance_of(&glyph, *text);
    }
    return x;
}

/* Covers a column of the area between two heights, with soft ends. */
static void draw_column(struct fg_canvas canvas, struct fg_rect area, int x, float low, float high,
                        struct fg_pixel colour)
{
    for (int row = FG_MAX((int)low, 0); (float)row < high && row < area.height; row++) {
        const float covered = FG_MIN(high, (float)row + 1) - FG_MAX(low, (float)row);
        fg_canvas_blend(canvas, x, area.y + area.height - 1 - row, colour, (unsigned)(covered * 255));
    }
}

/* The graph's height at `back` pixels from its right edge. */
static float level_at(const struct fg_trace *trace, const struct fg_history *history, int back)
{
    const int step = trace->step;
    const float newer = fg_history_at(history, (unsigned)(back / step));
    const float older = fg_history_at(history, (unsigned)(back / step + 1));
    const float value = isnan(older) ? newer : newer + (older - newer) * (float)(back % step) / (float)step;

    return value / trace->top * (float)(trace->area.height - 1);
}

void fg_draw_history(struct fg_canvas canvas, const struct fg_trace *trace, const struct fg_history *history,
                     struct fg_pixel fill, struct fg_pixel edge)
{
    const struct fg_rect area = trace->area;
    const float line_width = FG_MAX((float)area.height / 22, 1);
    float previous = NAN;

    for (int back = 0; back < area.width; back++) {
        const float level = level_at(trace, history, back);
        const int x = area.x + area.width - 1 - back;
        if (!isnan(level)) {
            draw_column(canvas, area, x, 0, level, fill);
            if (edge.alpha)
                draw_column(canvas, area, x, fminf(level, previous), fmaxf(level, previous) + line_width, edge);
        }
        previous = level;
    }
}
