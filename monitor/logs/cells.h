/* A line's cells, and the numbers in them, as tools and spreadsheets write them. No state; any thread. */
#pragma once

#include "monitor/logs/lines.h"

#include <math.h>
#include <string.h>

enum { FG_CSV_COLUMN_LIMIT = 1024 };

/* Borrows from the line. */
struct fg_csv_cells {
    unsigned count; /* one over the limit if there are more */
    const char *starts[FG_CSV_COLUMN_LIMIT + FG_CSV_SLACK + 2];
    char unquoted[FG_CSV_LINE_LIMIT + 2 * FG_CSV_SLACK + 1];
};

/* `has_quote` may be false only if the line has none. */
void fg_csv_split(struct fg_csv_cells *cells, struct fg_csv_text line, char separator, bool has_quote);

/* Empty if the row has no such column. */
static inline struct fg_csv_text fg_csv_cell(const struct fg_csv_cells *cells, unsigned column)
{
    if (column >= cells->count)
        return (struct fg_csv_text){cells->unquoted, cells->unquoted};
    return (struct fg_csv_text){cells->starts[column], cells->starts[column + 1] - 1};
}

/* Without the spaces around it. */
struct fg_csv_text fg_csv_trim(struct fg_csv_text text);

/* The number of cells up to the last that has something in it. */
unsigned fg_csv_count_filled(const struct fg_csv_cells *cells);

/* In any letter case, and with any spaces around it. */
bool fg_csv_is(struct fg_csv_text text, const char *word);

/* False if it is no number. An empty cell, NA and their like are NaN. `mark` is the decimal mark. */
bool fg_csv_number(struct fg_csv_text text, char mark, double *number);

/* '.' or ',' if a number's spelling tells which is its decimal mark, and else 0. */
char fg_csv_decimal_mark(struct fg_csv_text text);
