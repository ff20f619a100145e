/* Draws rows of processes under their headings. Main thread only. */
#pragma once

#include "monitor/processes/rows.h"
#include "monitor/tui/paint.h"

struct fg_listing {
    const struct fg_arrangement *how;
    const struct fg_view *view;
    bool shows_commands; /* in place of names */
    int widths[FG_COLUMN_COUNT];
};

void fg_listing_draw_headings(const struct fg_listing *listing, struct fg_area line);
void fg_listing_draw_row(const struct fg_listing *listing, struct fg_area line, const struct fg_row *row);

/* The width at which a row's name is whole. */
int fg_listing_name_width(const struct fg_row *row);

/* The column that is `x` cells from the left, or FG_COLUMN_COUNT. */
enum fg_column_id fg_listing_column_at(const struct fg_listing *listing, int x);

/* What the shown columns need read. */
unsigned fg_listing_details(const struct fg_listing *listing);

/* Says why the list is empty, if it has been read and is. */
void fg_listing_draw_lack(struct fg_area area, const struct fg_process_list *list, const struct fg_scope *scope);
