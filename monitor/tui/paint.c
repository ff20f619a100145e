#include "monitor/tui/paint.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

const char *const fg_glyphs_names[FG_GLYPHS_COUNT] = {"braille", "blocks", "ascii"};

struct fg_canvas fg_canvas;

struct fg_area fg_take_lines(struct fg_area *area, int height)
{
    const struct fg_area taken = {area->x, area->y, area->width, FG_MAX(FG_MIN(height, area->height), 0)};

    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

struct fg_area fg_take_bottom(struct fg_area *area, int height)
{
    height = FG_MAX(FG_MIN(height, area->height), 0);
    area->height -= height;
    return (struct fg_area){area->x, area->y + area->height, area->width, height};
}

struct fg_area fg_take_left(struct fg_area *area, int width)
{
    const struct fg_area taken = {area->x, area->y, FG_MAX(FG_MIN(width, area->width), 0), area->height};

    area->x += taken.width;
    area->width -= taken.width;
    return taken;
}

struct fg_area fg_take_right(struct fg_area *area, int width)
{
    width = FG_MAX(FG_MIN(width, area->width), 0);
    area->width -= width;
    return (struct fg_area){area->x + area->width, area->y, width, area->height};
}

bool fg_area_has(struct fg_area area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

bool fg_canvas_blank(struct fg_canvas *canvas, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;

    if (width != canvas->width || height != canvas->height) {
        free(canvas->cells);
        canvas->cells = count ? malloc(count * sizeof *canvas->cells) : nullptr;
        canvas->width = canvas->cells ? width : 0;
        canvas->height = canvas->cells ? height : 0;
    }
    if (!canvas->cells)
        return false;
    for (int x = 0; x < width; x++)
        canvas->cells[x] = (struct fg_cell){' ', 0, 0};
    for (size_t at = (size_t)width; at < count; at += (size_t)width)
        memcpy(canvas->cells + at, canvas->cells, (size_t)width * sizeof *canvas->cells);
    return true;
}

const char *fg_glyph(const char *unicode, const char *ascii)
{
    return fg_canvas.glyphs == FG_GLYPHS_ASCII ? ascii : unicode;
}

static struct fg_cell *cell_at(int x, int y)
{
    const bool inside = x >= 0 && y >= 0 && x < fg_canvas.width && y < fg_canvas.height;

    return inside ? &fg_canvas.cells[(size_t)y * (size_t)fg_canvas.width + (size_t)x] : nullptr;
}

/* Leaves no half of a wide character behind. */
static void put(int x, int y, enum fg_ink ink, uint32_t character)
{
    struct fg_cell *cell = cell_at(x, y);

    if (!cell)
        return;
    if (!cell->character && x)
        cell[-1].character = ' ';
    if (x + 1 < fg_canvas.width && !cell[1].character)
        cell[1].character = ' ';
    cell->character = character;
    cell->ink = character == ' ' ? FG_INK_PLAIN : (uint16_t)ink;
}

void fg_paint_cell(int x, int y, enum fg_ink ink, uint32_t unicode, char ascii)
{
    put(x, y, ink, fg_canvas.glyphs == FG_GLYPHS_ASCII ? (uint32_t)ascii : unicode);
}

/* Moves past the next character, and returns its width. Marks that combine or steer have none, and are left out. */
static int next_character(const char **text, uint32_t *character)
{
    const unsigned char first = (unsigned char)**text;
    wchar_t wide = 0;

    *character = first >= ' ' && first < 0x7f ? first : '?';
    if (first < 0x80) {
        ++*text;
        return 1;
    }
    const size_t left = strnlen(*text, 4);
    const size_t bytes = mbrtowc(&wide, *text, left, &(mbstate_t){0});
    *text += bytes > left ? 1 : bytes;
    const int width = bytes > left ? -1 : wcwidth(wide);
    if (width < 0 || fg_canvas.glyphs == FG_GLYPHS_ASCII)
        return 1;
    *character = (uint32_t)wide;
    return width;
}

static void paint_until(struct fg_area *line, enum fg_ink ink, const char *text, const char *end)
{
    while (*text && text != end && line->height > 0) {
        uint32_t character;
        const int width = next_character(&text, &character);
        if (width > line->width || !cell_at(line->x + FG_MAX(width, 1) - 1, line->y) || line->x < 0)
            return;
        if (width == 2)
            put(line->x + 1, line->y, ink, ' ');
        if (width)
            put(line->x, line->y, ink, character);
        if (width == 2)
            cell_at(line->x + 1, line->y)->character = 0;
        line->x += width;
        line->width -= width;
    }
}

void fg_paint_text(struct fg_area *line, enum fg_ink ink, const char *text)
{
    paint_until(line, ink, text, nullptr);
}

void fg_paint_format(struct fg_area *line, enum fg_ink ink, const char *format, ...)
{
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fg_paint_text(line, ink, text);
}

int fg_text_cells(const char *text)
{
    int width = 0;

    for (uint32_t character; *text;)
        width += next_character(&text, &character);
    return width;
}

void fg_paint_left(struct fg_area *line, int width, enum fg_ink ink, const char *text)
{
    struct fg_area cell = fg_take_left(line, width);
    const bool cut = cell.width > 1 && cell.height > 0 && fg_text_cells(text) > cell.width;

    cell.width -= cut;
    fg_paint_text(&cell, ink, text);
    if (cut)
        fg_paint_cell(cell.x, cell.y, ink, fg_canvas.plain_lines ? '~' : L'…', '~');
}

void fg_paint_right(struct fg_area *line, int width, enum fg_ink ink, const char *text)
{
    struct fg_area cell = fg_take_left(line, width);

    fg_take_left(&cell, cell.width - fg_text_cells(text));
    fg_paint_left(&cell, cell.width, ink, text);
}

void fg_paint_at_end(struct fg_area *line, enum fg_ink ink, const char *text)
{
    const int width = fg_text_cells(text);

    if (width <= line->width) {
        struct fg_area end = fg_take_right(line, width);
        fg_paint_text(&end, ink, text);
    }
}

void fg_paint_wrapped(struct fg_area *area, enum fg_ink ink, const char *text)
{
    while (*text && area->height > 0 && area->width > 1) {
        struct fg_area line = fg_take_lines(area, 1);
        const char *space = nullptr;
        const char *end = text;
        for (int width = 0; *end;) {
            const char *next = end;
            uint32_t character;
            space = *end == ' ' ? end : space;
            width += next_character(&next, &character);
            if (width > line.width)
                break;
            end = next;
        }
        end = *end && space ? space : end;
        paint_until(&line, ink, text, end);
        text = end + strspn(end, " ");
    }
}

void fg_paint_clear(struct fg_area area)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            put(x, y, FG_INK_PLAIN, ' ');
    fg_paint_backdrop(area, FG_BACKDROP_NONE);
}

void fg_paint_backdrop(struct fg_area area, enum fg_backdrop backdrop)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            if (cell_at(x, y))
                cell_at(x, y)->backdrop = (uint16_t)backdrop;
}

struct fg_area fg_paint_box(struct fg_area area, enum fg_ink ink, const char *name, struct fg_area *title)
{
    const wchar_t *corners = fg_canvas.plain_lines ? L"┌┐└┘" : L"╭╮╰╯";
    const int right = area.x + area.width - 1;
    const int bottom = area.y + area.height - 1;
    struct fg_area top = {area.x + 1, area.y, area.width - 2, 1};

    if (title)
        *title = (struct fg_area){};
    if (area.height < 3 || area.width < 14)
        return area;
    for (int x = area.x + 1; x < right; x++) {
        fg_paint_cell(x, area.y, FG_INK_FAINT, L'─', '-');
        fg_paint_cell(x, bottom, FG_INK_FAINT, L'─', '-');
    }
    for (int y = area.y + 1; y < bottom; y++) {
        fg_paint_cell(area.x, y, FG_INK_FAINT, L'│', '|');
        fg_paint_cell(right, y, FG_INK_FAINT, L'│', '|');
    }
    for (int i = 0; i < 4; i++)
        fg_paint_cell(i % 2 ? right : area.x, i / 2 ? bottom : area.y, FG_INK_FAINT, (uint32_t)corners[i], '+');
    if (*name) {
        fg_paint_text(&top, ink, " ");
        fg_paint_left(&top, FG_MIN(fg_text_cells(name), top.width - 1), ink, name);
        fg_paint_text(&top, ink, " ");
    }
    if (title)
        *title = top;
    return (struct fg_area){area.x + 2, area.y + 1, area.width - 4, area.height - 2};
}

void fg_paint_meter(struct fg_area line, enum fg_ink ink, double share)
{
    const double filled = share * line.width;

    for (int i = 0; i < line.width && line.height > 0; i++) {
        if (filled > i + 0.5 || (!i && share >= 0.005))
            fg_paint_cell(line.x + i, line.y, fg_ink_shade(ink, (i + 0.5) / line.width), L'■', '#');
        else
            fg_paint_cell(line.x + i, line.y, FG_INK_FAINT, L'·', '.');
    }
}

void fg_paint_scrollbar(struct fg_area rows, int x, int first, int count)
{
    if (count <= rows.height || rows.height < 2)
        return;
    const int length = FG_MAX(rows.height * rows.height / count, 1);
    const int start =
        (int)((int64_t)(rows.height - length) * FG_MIN(first, count - rows.height) / (count - rows.height));
    for (int i = start; i < start + length; i++)
        fg_paint_cell(x, rows.y + i, FG_INK_DIM, fg_canvas.plain_lines ? L'█' : L'┃', '#');
}
