#include "monitor/tui/plot.h"

#include <math.h>

enum { BRAILLE = 0x2800, DOTS_HIGH = 4, EIGHTHS = 8 };

unsigned fg_plot_capacity(int width)
{
    return FG_MIN((unsigned)FG_MAX(width, 0) * (fg_canvas.glyphs == FG_GLYPHS_BRAILLE ? 2 : 1), FG_PLOT_LIMIT);
}

/* How many of `steps` a share fills. */
static int steps_of(double share, int steps)
{
    if (isnan(share))
        return 0;
    return FG_MAX((int)(FG_CLAMP(share, 0, 1) * steps + 0.5), 1);
}

static void paint_block(int x, int y, enum fg_ink ink, int eighths)
{
    const wchar_t *blocks = fg_canvas.plain_lines ? L" __▄▄▄███" : L" ▁▂▃▄▅▆▇█";

    fg_paint_cell(x, y, ink, (uint32_t)blocks[eighths], " __..::##"[eighths]);
}

/* That of the cell in `row`, whose values reach up to `share`. */
static enum fg_ink shade_at(enum fg_ink ink, int row, int rows, double share)
{
    return fg_ink_shade(ink, rows > 1 ? (row + 0.5) / rows : share);
}

static void paint_blocks(struct fg_area column, enum fg_ink ink, double share)
{
    const int eighths = steps_of(share, column.height * EIGHTHS);

    for (int row = 0; row < column.height && row * EIGHTHS < eighths; row++)
        paint_block(column.x, column.y + column.height - 1 - row, shade_at(ink, row, column.height, share),
                    FG_MIN(eighths - row * EIGHTHS, EIGHTHS));
}

void fg_paint_bar(struct fg_area column, enum fg_ink ink, double share)
{
    if (column.width > 0)
        paint_blocks(column, ink, share);
}

static void paint_dots(struct fg_area column, enum fg_ink ink, double older, double newer)
{
    static const uint32_t dots[2][DOTS_HIGH + 1] = {{0, 0x40, 0x44, 0x46, 0x47}, {0, 0x80, 0xa0, 0xb0, 0xb8}};
    int left = steps_of(older, column.height * DOTS_HIGH);
    int right = steps_of(newer, column.height * DOTS_HIGH);

    for (int row = 0; row < column.height && (left > 0 || right > 0); row++, left -= DOTS_HIGH, right -= DOTS_HIGH)
        fg_paint_cell(column.x, column.y + column.height - 1 - row,
                      shade_at(ink, row, column.height, older > newer || isnan(newer) ? older : newer),
                      BRAILLE | dots[0][FG_CLAMP(left, 0, DOTS_HIGH)] | dots[1][FG_CLAMP(right, 0, DOTS_HIGH)], '#');
}

void fg_paint_plot(struct fg_area area, const struct fg_plot *plot)
{
    const int step = (int)fg_plot_capacity(1);

    for (int x = area.x + area.width - 1, newer = (int)plot->count - 1; x >= area.x && newer >= 0; x--, newer -= step) {
        const struct fg_area column = {x, area.y, 1, area.height};
        const int older = newer + 1 - step;
        enum fg_ink ink = plot->ink;
        for (int i = FG_MAX(older, 0); i <= newer && plot->marks; i++)
            ink = plot->marks[i] ? plot->marks[i] : ink;
        if (step == 1)
            paint_blocks(column, ink, plot->values[newer] / plot->top);
        else
            paint_dots(column, ink, older < 0 ? NAN : plot->values[older] / plot->top, plot->values[newer] / plot->top);
    }
}

float fg_plot_top(const float *values, unsigned count, float least)
{
    static const double steps[] = {1, 2, 3, 5};
    double power = 1; /* pow would bring in more of libm's pages than all else here */
    float most = least;

    for (unsigned i = 0; i < count; i++)
        most = values[i] > most && isfinite(values[i]) ? values[i] : most;
    for (size_t i = 0;; i++) {
        power *= i && i % FG_COUNT(steps) == 0 ? 10 : 1;
        const float top = (float)(steps[i % FG_COUNT(steps)] * power / 1000);
        if (top >= most)
            return top;
    }
}
