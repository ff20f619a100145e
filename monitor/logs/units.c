#include "monitor/logs/header.h"

#include <ctype.h>

enum { ROWS = 200 };

struct first_rows {
    const struct fg_csv_lines *lines;
    const char *cursor;
    unsigned count;
};

static bool next_row(struct first_rows *rows, const struct fg_log_header *header, struct fg_csv_cells *cells)
{
    struct fg_csv_text line;

    if (rows->count++ == ROWS || !fg_csv_peek(rows->lines, &rows->cursor, &line))
        return false;
    fg_csv_split(cells, line, header->separator, true);
    return true;
}

unsigned fg_log_count_decimals(struct fg_csv_text text, char mark)
{
    const char *at = memchr(text.start, mark, fg_csv_length(text));
    unsigned count = 0;

    while (at && ++at < text.end && isdigit((unsigned char)*at))
        count++;
    return count;
}

/*
 * The first number that tells settles it, and a later one that disagrees is refused. If all are like 16,667, a frame
 * time's mark is the decimal one, since those frames would otherwise each take over a second.
 */
static char find_mark(const struct fg_log_header *header, const struct fg_csv_lines *lines, struct fg_csv_cells *cells)
{
    const unsigned columns[] = {fg_log_frame_column(header), header->columns[FG_ROLE_TIME],
                                header->columns[FG_ROLE_RATE]};
    char likely = '.';

    for (struct first_rows rows = {lines, lines->at, 0}; next_row(&rows, header, cells);) {
        for (size_t i = 0; i < FG_COUNT(columns) + header->sampled_count; i++) {
            const struct fg_csv_text text =
                fg_csv_cell(cells, i < FG_COUNT(columns) ? columns[i] : header->sampled[i - FG_COUNT(columns)].column);
            const char mark = fg_csv_decimal_mark(text);
            double number;
            if (mark && fg_csv_number(text, mark, &number))
                return mark;
            if (!i && fg_log_count_decimals(text, ','))
                likely = ',';
        }
    }
    return likely;
}

static double read_role(const struct fg_log_header *header, const struct fg_csv_cells *cells, enum fg_role role)
{
    double number;

    return fg_csv_number(fg_csv_cell(cells, header->columns[role]), header->mark, &number) ? number : (double)NAN;
}

bool fg_log_find_units(struct fg_log_header *header, struct fg_csv_lines *lines, struct fg_csv_cells *cells)
{
    const bool is_mangohud = header->format == FG_FORMAT_MANGOHUD;
    double earlier_ns = (double)NAN;
    unsigned for_ms = 0;
    unsigned for_us = 0;
    unsigned lengths = 0;

    header->mark = find_mark(header, lines, cells);
    header->s_per_time = is_mangohud ? 1e-9 : 1;
    header->ms_per_length = 1;
    for (struct first_rows rows = {lines, lines->at, 0}; next_row(&rows, header, cells);) {
        const unsigned decimals = fg_log_count_decimals(fg_csv_cell(cells, fg_log_frame_column(header)), header->mark);
        const double length = read_role(header, cells, FG_ROLE_LENGTH);
        const double rate = read_role(header, cells, FG_ROLE_RATE);
        const double per_second = length * rate;
        const double time_ns = read_role(header, cells, FG_ROLE_TIME);
        header->length_decimals = FG_MAX(header->length_decimals, decimals);
        lengths += length > 0;
        if (per_second > 0) {
            /* A rate that has lost its decimal point does not make microseconds of a frame time that has one. */
            const bool is_misread = length != floor(length) && rate >= 1000 && rate == floor(rate);
            for_ms += is_misread || (per_second > 1e2 && per_second < 1e4);
            for_us += !is_misread && per_second > 1e5 && per_second < 1e7;
        } else if (length > 0) {
            /* Microseconds were whole, and a frame is not many times longer than the time between rows. */
            for_ms += length != floor(length) || fabs((time_ns - earlier_ns) / length / 1e6 - 1) < 0.1;
            for_us += length == floor(length) && time_ns - earlier_ns < length * 1e5;
        }
        earlier_ns = time_ns;
    }
    if (!is_mangohud || !lengths || for_ms > for_us)
        return true;
    header->ms_per_length = 1e-3;
    return for_us > for_ms || fg_csv_refuse(lines, "whether frametime is in milliseconds or microseconds cannot be "
                                                   "told, since the column fps is missing or does not agree with it");
}
