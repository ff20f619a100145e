#include "monitor/report/sheet.h"

#include "monitor/cli.h"
#include "monitor/tui/terminal.h"

#include <locale.h>
#include <stdio.h>

enum { HEIGHT = 32, INDENT = 2 };

static bool is_coloured;

bool fg_sheet_open(void)
{
    setlocale(LC_CTYPE, "");
    fg_canvas.glyphs = fg_terminal_has_unicode() ? FG_GLYPHS_BLOCKS : FG_GLYPHS_ASCII;
    is_coloured = fg_wants_colour();
    return fg_canvas_blank(&fg_canvas, FG_SHEET_WIDTH, HEIGHT);
}

void fg_sheet_close(void)
{
    fg_sheet_flush();
    fg_canvas_blank(&fg_canvas, 0, 0);
}

/* The basic colours are the user's own, and so suit the background. */
static void change_ink(enum fg_ink ink)
{
    const struct fg_look look = fg_ink_look(ink, FG_BACKDROP_NONE, 8, FG_BACKGROUND_UNKNOWN);

    printf("\033[0%s%s", look.bold ? ";1" : "", look.dim ? ";2" : "");
    if (look.colour != FG_DEFAULT_COLOUR)
        printf(";3%d", look.colour);
    putchar('m');
}

static int used_width(int y)
{
    int width = FG_SHEET_WIDTH;

    while (width && fg_canvas.cells[y * FG_SHEET_WIDTH + width - 1].character == ' ')
        width--;
    return width;
}

static void print_line(int y)
{
    const struct fg_cell *cells = &fg_canvas.cells[(ptrdiff_t)y * FG_SHEET_WIDTH];
    enum fg_ink ink = FG_INK_PLAIN;

    for (int x = 0, width = used_width(y); x < width; x++) {
        if (is_coloured && cells[x].character != ' ' && cells[x].ink != ink)
            change_ink(ink = cells[x].ink);
        if (cells[x].character)
            printf("%lc", cells[x].character);
    }
    if (ink != FG_INK_PLAIN)
        change_ink(FG_INK_PLAIN);
    putchar('\n');
}

void fg_sheet_flush(void)
{
    int height = HEIGHT;

    while (height && !used_width(height - 1))
        height--;
    for (int y = 0; y < height; y++)
        print_line(y);
    fg_canvas_blank(&fg_canvas, FG_SHEET_WIDTH, HEIGHT);
}

struct fg_area fg_sheet_lines(int count)
{
    fg_sheet_flush();
    return (struct fg_area){0, 0, FG_SHEET_WIDTH, FG_MIN(count, HEIGHT)};
}

struct fg_area fg_sheet_indented(void)
{
    struct fg_area line = fg_sheet_lines(1);

    fg_take_left(&line, INDENT);
    return line;
}

struct fg_area fg_sheet_heading(const char *heading)
{
    struct fg_area area = fg_sheet_lines(2);

    fg_take_lines(&area, 1);
    fg_paint_text(&area, FG_INK_KEY, heading);
    return area;
}

void fg_sheet_paragraph(const char *label, int label_width, enum fg_ink ink, const char *text)
{
    struct fg_area area = fg_sheet_indented();

    fg_paint_left(&area, label_width, FG_INK_DIM, label);
    area.height = HEIGHT;
    fg_paint_wrapped(&area, ink, text);
}
