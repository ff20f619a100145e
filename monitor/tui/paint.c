#include "monitor/tui/paint.h"

#include "collector/util.h"

#include <curses.h>
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { BRAILLE = 0x2800, DOTS_HIGH = 4 };

static attr_t attributes[FG_INKS] = {[FG_INK_STRONG] = A_BOLD, [FG_INK_DIM] = A_DIM};
static bool unicode;

void fg_paint_init(void)
{
    /* The basic colours follow the user's theme, so they suit a light background as well as a dark one. */
    static const short colours[FG_INKS] = {[FG_INK_FRAMES] = COLOR_GREEN,
                                           [FG_INK_SLOW] = COLOR_YELLOW,
                                           [FG_INK_CPU] = COLOR_CYAN,
                                           [FG_INK_RAM] = COLOR_MAGENTA};
    const char *no_colour = getenv("NO_COLOR");

    unicode = !strcmp(nl_langinfo(CODESET), "UTF-8");
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR || use_default_colors() == ERR)
        return;
    for (int ink = FG_INK_FRAMES; ink < FG_INKS; ink++)
        if (init_pair((short)ink, colours[ink], -1) == OK)
            attributes[ink] = COLOR_PAIR(ink);
}

static void put(int x, int y, enum fg_ink ink, wchar_t wide, char ascii)
{
    const wchar_t character = unicode ? wide : (wchar_t)ascii;

    attrset((int)attributes[ink]);
    mvaddnwstr(y, x, &character, 1);
}

void fg_paint_text(struct fg_area *line, enum fg_ink ink, const char *text)
{
    for (size_t left = strlen(text); left && line->height > 0;) {
        wchar_t character = L'?';
        size_t bytes = mbrtowc(&character, text, left, &(mbstate_t){0});
        if (bytes > left || wcwidth(character) < 1) {
            character = L'?';
            bytes = bytes > left ? 1 : bytes;
        }
        const int cells = wcwidth(character);
        if (cells > line->width)
            return;
        put(line->x, line->y, ink, character, (char)(character < 0x7f ? character : L'?'));
        line->x += cells;
        line->width -= cells;
        text += bytes;
        left -= bytes;
    }
}

struct fg_area fg_paint_box(struct fg_area area, struct fg_area *title)
{
    const int right = area.x + area.width - 1;
    const int bottom = area.y + area.height - 1;

    if (area.height < 3 || area.width < 20) { /* a border would take more than it leaves */
        *title = (struct fg_area){0};
        return area;
    }
    for (int x = area.x + 1; x < right; x++) {
        put(x, area.y, FG_INK_DIM, L'─', '-');
        put(x, bottom, FG_INK_DIM, L'─', '-');
    }
    for (int y = area.y + 1; y < bottom; y++) {
        put(area.x, y, FG_INK_DIM, L'│', '|');
        put(right, y, FG_INK_DIM, L'│', '|');
    }
    put(area.x, area.y, FG_INK_DIM, L'╭', '+');
    put(right, area.y, FG_INK_DIM, L'╮', '+');
    put(area.x, bottom, FG_INK_DIM, L'╰', '+');
    put(right, bottom, FG_INK_DIM, L'╯', '+');
    *title = (struct fg_area){area.x + 1, area.y, area.width - 3, 1};
    return (struct fg_area){area.x + 2, area.y + 1, area.width - 4, area.height - 2};
}

void fg_paint_meter(struct fg_area line, enum fg_ink ink, double share)
{
    for (int i = 0; i < line.width && line.height > 0; i++) {
        if (share * line.width > i + 0.5)
            put(line.x + i, line.y, ink, L'━', '#');
        else
            put(line.x + i, line.y, FG_INK_DIM, L'─', '.');
    }
}

unsigned fg_plot_capacity(int width)
{
    return (unsigned)FG_MAX(width, 0) * (unicode ? 2 : 1);
}

/* The value that lies `back` places before the newest. */
static float value_at(const struct fg_plot *plot, unsigned back)
{
    return back < plot->count ? plot->values[plot->count - 1 - back] : NAN;
}

/* How many dots of the cell in `row`, counted from the bottom, a value fills. Even 0 shows one, to differ from a gap.
 */
static int dots_in_cell(const struct fg_plot *plot, float value, int rows, int row)
{
    if (isnan(value))
        return 0;
    const int dots = (int)lroundf(fminf(value / plot->top, 1) * (float)(rows * DOTS_HIGH));
    return FG_CLAMP(FG_MAX(dots, 1) - row * DOTS_HIGH, 0, DOTS_HIGH);
}

void fg_paint_plot(struct fg_area area, const struct fg_plot *plot)
{
    static const int left_dots[] = {0, 0x40, 0x44, 0x46, 0x47};
    static const int right_dots[] = {0, 0x80, 0xa0, 0xb0, 0xb8};

    for (int back = 0; back < area.width; back++) {
        const float newer = value_at(plot, fg_plot_capacity(back));
        const float older = value_at(plot, fg_plot_capacity(back + 1) - 1);
        const enum fg_ink ink = fmaxf(older, newer) > plot->slow ? FG_INK_SLOW : plot->ink;
        for (int row = 0; row < area.height; row++) {
            const int left = dots_in_cell(plot, older, area.height, row);
            const int right = dots_in_cell(plot, newer, area.height, row);
            if (left || right)
                put(area.x + area.width - 1 - back, area.y + area.height - 1 - row, ink,
                    BRAILLE | left_dots[left] | right_dots[right], " _.:#"[right]);
        }
    }
}
