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
    char unquoted[FG_CSV_LINE_LIMIT + FG_CSV_SLACK + 1];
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

/* '.' or ',' if a number's spelling tells which is its decimal mark, and else 0. */
char fg_csv_decimal_mark(struct fg_csv_text text);

/* fg_csv_number for any spelling. */
bool fg_csv_any_number(struct fg_csv_text text, char mark, double *number);

static inline const char *fg_csv_add_digits(const char *at, const char *end, uint64_t *digits)
{
    for (unsigned digit; at < end && (digit = (unsigned)*at - '0') < 10; at++)
        *digits = *digits * 10 + digit;
    return at;
}

/* False if it is no number. An empty cell, NA and their like are NaN. `mark` is the decimal mark. */
[[gnu::always_inline]] static inline bool fg_csv_number(struct fg_csv_text text, char mark, double *number)
{
    static const double powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    uint64_t digits = 0;

    if (text.start == text.end) {
        *number = (double)NAN;
        return true;
    }
    if (fg_csv_length(text) < FG_COUNT(powers)) {
        const char *point = fg_csv_add_digits(text.start, text.end, &digits);
        if (point == text.end) {
            *number = (double)(int64_t)digits;
            return true;
        }
        if (point > text.start && *point == mark && fg_csv_add_digits(point + 1, text.end, &digits) == text.end) {
            *number = (double)(int64_t)digits / powers[text.end - point - 1];
            return true;
        }
    }
    return fg_csv_any_number(text, mark, number);
}
