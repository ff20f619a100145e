#include "overlay/hud/widgets.h"

/* Moves past one character. A name that was cut in the middle of its last one ends in an ellipsis. */
static uint32_t next_character(const char **text)
{
    static const uint32_t least[] = {0, 0xa0, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)*(*text)++;

    if (lead < 0xc2 || lead > 0xf4)
        return lead >= ' ' && lead <= '~' ? lead : '?';
    const int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & 0x3fU >> more;
    for (int i = 0; i < more; i++) {
        if ((**text & 0xc0) != 0x80)
            return **text ? '?' : U'\u2026';
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    return character >= least[more] && character <= 0x10ffff ? character : '?';
}

/* Its advance is in whole pixels, which keep it as sharp as it was rendered. A space rounded down would vanish. */
static struct fg_glyph next_glyph(const struct fg_text_style *style, const char **text, int *advance)
{
    const uint32_t character = next_character(text);
    const struct fg_glyph glyph = fg_font_glyph(style->font, style->size, character);

    *advance = (int)(character == ' ' ? ceilf(glyph.advance) : roundf(glyph.advance));
    return glyph;
}

int fg_text_width(const struct fg_text_style *style, const char *text)
{
    int width = 0;

    for (int advance; *text; width += advance)
        next_glyph(style, &text, &advance);
    return width;
}

size_t fg_text_fitting(const struct fg_text_style *style, const char *text, int width)
{
    const char *end = text;

    for (const char *at = text; *at; end = at) {
        int advance;
        next_glyph(style, &at, &advance);
        width -= advance;
        if (width < 0)
            break;
    }
    return (size_t)(end - text);
}

static int draw_run(struct fg_canvas canvas, int x, int y, const struct fg_text_style *style, const char *text,
                    const char *end, bool as_halo)
{
    for (int advance; text < end; x += advance) {
        const struct fg_glyph glyph = next_glyph(style, &text, &advance);
        const struct fg_rect area = {x + glyph.left, y - glyph.top, glyph.width, glyph.height};
        if (as_halo)
            fg_canvas_halo(canvas, area, glyph.coverage, style->halo_width, style->halo);
        else
            fg_canvas_mask(canvas, area, glyph.coverage, style->colour);
    }
    return x;
}

int fg_draw_text(struct fg_canvas canvas, int x, int y, const struct fg_text_style *style, const char *text,
                 size_t length)
{
    if (style->halo.alpha)
        draw_run(canvas, x, y, style, text, text + length, true);
    return draw_run(canvas, x, y, style, text, text + length, false);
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
    const float share = value / trace->top;

    return (share > 1 ? 1 : share < 0 ? 0 : share) * (float)(trace->area.height - 1); /* NaN stays NaN */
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
