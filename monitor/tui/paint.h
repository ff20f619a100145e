/* The screen as cells, and clipped text, boxes and meters on it. Main thread only; sizes are in cells. */
#pragma once

#include "collector/util.h"
#include "monitor/tui/ink.h"

#include <stddef.h>

struct fg_area {
    int x, y, width, height;
};

/* Each cuts up to that much off one side of the area, and returns it. */
struct fg_area fg_take_lines(struct fg_area *area, int height);
struct fg_area fg_take_bottom(struct fg_area *area, int height);
struct fg_area fg_take_left(struct fg_area *area, int width);
struct fg_area fg_take_right(struct fg_area *area, int width);

bool fg_area_has(struct fg_area area, int x, int y);

/* What graphs are drawn with. The first two need UTF-8, and with the last all else is ASCII too. */
enum fg_glyphs { FG_GLYPHS_BRAILLE, FG_GLYPHS_BLOCKS, FG_GLYPHS_ASCII, FG_GLYPHS_COUNT };

extern const char *const fg_glyphs_names[FG_GLYPHS_COUNT];

struct fg_cell {
    uint32_t character; /* 0 in the second cell of a wide one */
    uint16_t ink, backdrop;
};

struct fg_canvas {
    int width, height;
    struct fg_cell *cells; /* line by line */
    enum fg_glyphs glyphs;
    bool plain_lines; /* the font has no round corners, heavy lines or eighths of blocks */
};

extern struct fg_canvas fg_canvas;

/* Gives it that size, and spaces in every cell. False if it has no cells: 0 frees them, and memory may run out. */
bool fg_canvas_blank(struct fg_canvas *canvas, int width, int height);

/* `unicode`, or `ascii` where that is all there is. */
const char *fg_glyph(const char *unicode, const char *ascii);

/* One character that is one cell wide. */
void fg_paint_cell(int x, int y, enum fg_ink ink, uint32_t unicode, char ascii);

/*
 * Writes on the first line of the area, which then starts after the text. All text goes through here: whatever is not
 * a printable character becomes '?'.
 */
void fg_paint_text(struct fg_area *line, enum fg_ink ink, const char *text);
void fg_paint_format(struct fg_area *line, enum fg_ink ink, const char *format, ...) FG_PRINTF(3, 4);

/* The cells that fg_paint_text would take. */
int fg_text_cells(const char *text);

/* A column of a table: each takes `width` cells off the line's left. Text that is cut ends in an ellipsis. */
void fg_paint_left(struct fg_area *line, int width, enum fg_ink ink, const char *text);
void fg_paint_right(struct fg_area *line, int width, enum fg_ink ink, const char *text);

/* Writes at the line's right end if all of it fits, and cuts that off the line. */
void fg_paint_at_end(struct fg_area *line, enum fg_ink ink, const char *text);

/* Breaks text at spaces, and uses up lines from the top of the area. */
void fg_paint_wrapped(struct fg_area *area, enum fg_ink ink, const char *text);

void fg_paint_clear(struct fg_area area);

/* Goes behind what is painted there, before or after. */
void fg_paint_backdrop(struct fg_area area, enum fg_backdrop backdrop);

/*
 * Draws a border with a name, and returns what is inside. `title`, unless nullptr, receives the rest of the top border.
 * An area that is too small gets no border.
 */
struct fg_area fg_paint_box(struct fg_area area, enum fg_ink ink, const char *name, struct fg_area *title);

/* One line, filled to `share`, from 0 to 1; NaN for unknown. */
void fg_paint_meter(struct fg_area line, enum fg_ink ink, double share);

/* On the column at `x`, if not all of `count` rows fit the area's height. */
void fg_paint_scrollbar(struct fg_area rows, int x, int first, int count);
