/* Gives each cell its place: in the columns of a table, or along a bar. The font's thread. */
#pragma once

#include "overlay/hud/cell.h"

enum { FG_ROW_GAP_IN_BAR = 21 };

/* Widths are in the picture's pixels, and heights in the design's. */
struct fg_extent {
    int width, height;
};

const struct fg_widget *fg_widget_of(const struct fg_cell *cell);

/*
 * `items` are one for each of the design's cells. Places those that fit into `room`, starting from the pen's left and
 * top, hides the rest, and returns what they take: at least `least_width`. The first cell is placed whatever the room.
 */
struct fg_extent fg_table_arrange(const struct fg_pen *pen, struct fg_item *items, struct fg_extent room,
                                  int least_width);
