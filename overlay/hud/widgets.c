#include "overlay/hud/widgets.h"

enum { EN_DASH = 0x2013, LESS_OR_EQUAL = 0x2264, LEAST_BAR_PITCH = 3, BAR_ROW_LIMIT = 4 };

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

struct bar {
    float load_pct; /* negative if not known */
    bool allowed;
};

/* Folds the next `count` online CPUs, from `*id` on, into one bar. */
static struct bar next_bar(const struct fg_snapshot *snapshot, unsigned *id, int count)
{
    struct bar bar = {-1, false};

    for (; count && *id < snapshot->cpu_span; ++*id) {
        const struct fg_cpu *cpu = &snapshot->cpus[*id];
        if (!cpu->online)
            continue;
        if (cpu->has_load)
            bar.load_pct = FG_MAX(bar.load_pct, cpu->load_pct);
        bar.allowed |= !fg_snapshot_cpu_barred(snapshot, *id);
        count--;
    }
    return bar;
}

static void draw_bar(struct fg_canvas canvas, struct fg_rect track, struct bar bar, struct fg_pixel colour)
{
    const int radius = track.width / 4;

    fg_canvas_box(canvas, track, radius, fg_fade(FG_RGB(0xffffff), bar.allowed ? 0.12F : 0.04F));
    if (bar.load_pct < 0)
        return;
    const int height = FG_MAX((int)(bar.load_pct / 100 * (float)track.height + 0.5F), 1);
    fg_canvas_box(canvas, (struct fg_rect){track.x, track.y + track.height - height, track.width, height}, radius,
                  bar.allowed ? colour : fg_fade(FG_RGB(0xffffff), 0.2F));
}

static int divided_up(int amount, int parts)
{
    return (amount + parts - 1) / parts;
}

int fg_draw_cpu_bars(struct fg_canvas canvas, struct fg_rect area, const struct fg_snapshot *snapshot,
                     struct fg_pixel colour)
{
    const int column_limit = area.width / LEAST_BAR_PITCH;
    const int cpus = fg_snapshot_online_cpus(snapshot);

    if (!cpus || !column_limit)
        return 0;

    const int cpus_per_bar = divided_up(cpus, column_limit * BAR_ROW_LIMIT);
    const int bars = divided_up(cpus, cpus_per_bar);
    const int rows = divided_up(bars, column_limit);
    const int columns = divided_up(bars, rows);
    const int pitch = FG_MIN(area.width / columns, area.height * 2 / 5);
    const int gap = FG_MAX(pitch / 4, 1);
    const int row_pitch = (area.height + gap) / rows;
    const int width = columns * pitch - gap;
    unsigned id = 0;

    for (int i = 0; i < bars; i++) {
        const struct fg_rect track = {area.x + area.width - width + i % columns * pitch,
                                      area.y + i / columns * row_pitch, pitch - gap, row_pitch - gap};
        draw_bar(canvas, track, next_bar(snapshot, &id, cpus_per_bar), colour);
    }
    return width;
}
