/* From a row's cells to its numbers. */
#include "collector/text.h"
#include "monitor/logs/number.h"
#include "monitor/logs/reader.h"
#include "monitor/logs/words.h"

#include <inttypes.h>

#define LARGEST 1e30    /* of any value, so that it is a float and sums stay finite */
#define LONGEST_MS 1e11 /* three years, which MangoHud's first frame can be */
#define LARGEST_COUNT 0x1p53
#define MISREAD "a spreadsheet has taken decimal points for separators of thousands; import the log as English"

struct rows {
    struct fg_log_reader *reader;
    unsigned frame_column, order_column;
    double s_per_order;   /* NaN if that column is no time */
    unsigned needed;      /* cells, up to the last that every row has something in */
    uint32_t has_columns; /* a bit for each per-frame column in the log */
    bool has_details, has_tracks;
    bool may_be_misread; /* a spreadsheet saved it, with decimal points */
    bool keeps_zeros;
    unsigned earlier_count; /* of the row before */
    size_t earlier_last_length;

    /* The longest stretch of sampled columns, which mostly repeats the row before's. */
    unsigned first, end; /* among the sampled */
    size_t stretch_length;
    char stretch[FG_CSV_LINE_LIMIT];

    size_t bound_length; /* of the name of the row before's */
    unsigned lacking;    /* the column that the cut line has nothing in */
};

FG_COLD static bool refuse_cell(struct fg_log_reader *reader, unsigned column, const char *why)
{
    const struct fg_csv_text text = fg_csv_trim(fg_csv_cell(&reader->cells, column));
    const char other_mark = reader->header.mark == '.' ? ',' : '.';
    double number;

    if (fg_log_starts_again(&reader->cells))
        return fg_csv_refuse_line(&reader->lines, "another log starts here; give each as a file of its own");
    if (!fg_csv_number(text, reader->header.mark, &number) && fg_csv_number(text, other_mark, &number))
        why = other_mark == ',' ? "but other numbers have a decimal point; a spreadsheet may have misread them"
                                : "but other numbers have a decimal comma; a spreadsheet may have misread them";
    return fg_csv_refuse_line(&reader->lines, "%s is '%.*s', %s", reader->header.names[column], FG_CSV_QUOTE(text),
                              why);
}

[[gnu::noinline]] static bool read_any_number(struct fg_log_reader *reader, unsigned column, double *number)
{
    if (!fg_csv_number(fg_csv_cell(&reader->cells, column), reader->header.mark, number))
        return refuse_cell(reader, column, "which is not a number");
    return !(fabs(*number) > LARGEST) || refuse_cell(reader, column, "which is infinite or far too large");
}

[[gnu::always_inline]] static inline bool read_number(struct fg_log_reader *reader, unsigned column, double *number)
{
    return fg_csv_plain_number(fg_csv_cell(&reader->cells, column), reader->header.mark, number) ||
           read_any_number(reader, column, number);
}

/*
 * A spreadsheet that expects decimal commas takes 61.500 for 61500, and leaves other decimals as text. So our log was
 * misread if it has lost the point where we write three decimals, and yet has kept the 0 of 12.0.
 */
FG_COLD static bool check_points(struct rows *rows, unsigned first, unsigned end)
{
    struct fg_log_reader *reader = rows->reader;
    unsigned pointless = FG_NO_COLUMN;

    for (unsigned i = first; i < end; i++) {
        const struct fg_sampled_column *sampled = &reader->header.sampled[i];
        const struct fg_csv_text cell = fg_csv_cell(&reader->cells, sampled->column);
        const int written = sampled->metric < 0 ? 0 : fg_metrics[sampled->metric].decimals;
        const unsigned decimals = fg_log_count_decimals(cell, '.');
        rows->keeps_zeros |= written == 1 && decimals == 1 && cell.end[-1] == '0';
        if (written == 3 && !decimals && reader->values[i] > 0)
            pointless = sampled->column;
    }
    return !rows->keeps_zeros || pointless == FG_NO_COLUMN ||
           refuse_cell(reader, pointless, "with no decimals: " MISREAD);
}

static bool read_sampled(struct rows *rows, unsigned first, unsigned end)
{
    struct fg_log_reader *reader = rows->reader;

    for (unsigned i = first; i < end; i++) {
        const struct fg_sampled_column *sampled = &reader->header.sampled[i];
        double value;
        if (!read_number(reader, sampled->column, &value))
            return false;
        reader->values[i] = value == 0 && sampled->zero == FG_ZERO_IS_MISSING ? (double)NAN : value * sampled->scale;
    }
    reader->sample_count++;
    return !rows->may_be_misread || reader->header.format != FG_FORMAT_FRAMEGLASS || check_points(rows, first, end);
}

static bool read_samples(struct rows *rows)
{
    struct fg_log_reader *reader = rows->reader;
    const struct fg_log_header *header = &reader->header;
    const struct fg_csv_cells *cells = &reader->cells;

    if (rows->end - rows->first < header->sampled_count &&
        !(read_sampled(rows, 0, rows->first) && read_sampled(rows, rows->end, header->sampled_count)))
        return false;
    const char *start = cells->starts[FG_MIN(header->sampled[rows->first].column, cells->count)];
    const char *end = cells->starts[FG_MIN(header->sampled[rows->end - 1].column + 1, cells->count)];
    const size_t length = end > start ? (size_t)(end - start - 1) : 0;
    if (length == rows->stretch_length && !memcmp(start, rows->stretch, length))
        return true;
    memcpy(rows->stretch, start, rows->stretch_length = length);
    return read_sampled(rows, rows->first, rows->end);
}

/* In MangoHud's log, that misreading shows as a frame time and a rate that are 1000 times apart. */
FG_COLD static bool check_rate(struct fg_log_reader *reader, double frame_ms)
{
    const unsigned *columns = reader->header.columns;
    double fps;

    if (columns[FG_ROLE_LENGTH] == FG_NO_COLUMN ||
        !fg_csv_number(fg_csv_cell(&reader->cells, columns[FG_ROLE_RATE]), reader->header.mark, &fps))
        return true;
    const double factor = fps * frame_ms / 1000;
    if (fabs(factor / 1e3 - 1) < 0.01 || fabs(factor / 1e6 - 1) < 0.01)
        return refuse_cell(reader, columns[fps >= 1000 ? FG_ROLE_RATE : FG_ROLE_LENGTH],
                           "so fps and frametime disagree: " MISREAD);
    return true;
}

static bool read_length(const struct rows *rows, double *frame_ms)
{
    struct fg_log_reader *reader = rows->reader;

    if (!read_number(reader, rows->frame_column, frame_ms))
        return false;
    if (reader->header.format == FG_FORMAT_MANGOHUD) {
        const double length_ms = *frame_ms * reader->header.ms_per_length;
        *frame_ms = *frame_ms == 0                                ? (double)NAN
                    : fg_log_has(&reader->header, FG_ROLE_LENGTH) ? length_ms
                                                                  : 1000 / *frame_ms;
        if ((rows->may_be_misread || *frame_ms >= 1000) && !check_rate(reader, *frame_ms))
            return false;
    }
    if (*frame_ms < 0)
        return refuse_cell(reader, rows->frame_column, "and a frame's time cannot be negative");
    return !(*frame_ms > LONGEST_MS) || refuse_cell(reader, rows->frame_column, "and no frame is that long");
}

/* For a cell that has none of its column's words. */
static bool may_be_missing(struct fg_log_reader *reader, enum fg_role role)
{
    const unsigned column = reader->header.columns[role];
    double number;

    return (fg_csv_number(fg_csv_cell(&reader->cells, column), '.', &number) && isnan(number)) ||
           (reader->lines.is_open && column == reader->cells.count - 1) ||
           refuse_cell(reader, column, "which this Frameglass does not know");
}

static bool read_bound(struct rows *rows, struct fg_csv_text cell, enum fg_bound *bound)
{
    if (fg_csv_length(cell) == rows->bound_length &&
        !memcmp(cell.start, fg_bound_words[*bound].name, rows->bound_length))
        return true;
    for (*bound = FG_BOUND_COUNT - 1; *bound && !fg_csv_is(cell, fg_bound_words[*bound].name);)
        --*bound;
    rows->bound_length = strlen(fg_bound_words[*bound].name);
    return *bound || may_be_missing(rows->reader, FG_ROLE_BOUND);
}

FG_COLD static bool read_blame(struct fg_log_reader *reader, struct fg_csv_text cause, struct fg_blame *blame)
{
    const unsigned *columns = reader->header.columns;
    float *const parts[] = {&blame->running_ms, &blame->waiting_ms, &blame->blocked_ms};
    double number;

    for (blame->cause = FG_CAUSE_COUNT - 1; blame->cause && !fg_csv_is(cause, fg_cause_words[blame->cause].name);)
        blame->cause--;
    if (!blame->cause)
        return may_be_missing(reader, FG_ROLE_CAUSE);
    for (unsigned i = 0; i < FG_COUNT(parts); i++) {
        if (!read_number(reader, columns[FG_ROLE_RUNNING + i], &number))
            return false;
        *parts[i] = number >= 0 ? (float)number : -1;
    }
    char *culprit = fg_run_text(fg_csv_trim(fg_csv_cell(&reader->cells, columns[FG_ROLE_CULPRIT])));
    fg_run_unguard(culprit);
    size_t length = strnlen(culprit, sizeof blame->culprit - 1);
    while ((culprit[length] & 0xc0) == 0x80) /* within a character */
        length--;
    fg_format(blame->culprit, sizeof blame->culprit, "%.*s", (int)length, culprit);
    free(culprit);
    return true;
}

static bool read_details(struct rows *rows, struct fg_log_row *row)
{
    struct fg_log_reader *reader = rows->reader;
    const unsigned *columns = reader->header.columns;
    const struct fg_csv_text cause = fg_csv_cell(&reader->cells, columns[FG_ROLE_CAUSE]);
    const struct fg_csv_text marker = fg_csv_cell(&reader->cells, columns[FG_ROLE_MARKER]);

    row->strand.has = 0;
    for (uint32_t left = rows->has_columns; left; left &= left - 1) {
        const int index = __builtin_ctz(left);
        double value;
        if (!read_number(reader, columns[FG_ROLE_COLUMNS + index], &value))
            return false;
        row->strand.columns[index] = (float)value;
        row->strand.has |= (uint32_t)(value >= 0) << index;
    }
    if (columns[FG_ROLE_BOUND] != FG_NO_COLUMN &&
        !read_bound(rows, fg_csv_cell(&reader->cells, columns[FG_ROLE_BOUND]), &row->strand.bound))
        return false;
    row->blame.cause = FG_NO_HITCH;
    return (!fg_csv_length(cause) || read_blame(reader, cause, &row->blame)) &&
           (!fg_csv_length(marker) || fg_log_add_marks(reader, marker)) &&
           (!reader->header.sampled_count || read_samples(rows));
}

/* Whether the row's frame time is, to a microsecond, what has passed since the row before. */
static bool fills_its_time(const struct rows *rows)
{
    const struct fg_log_reader *reader = rows->reader;
    const struct fg_log_header *header = &reader->header;
    double order;
    double length;

    return fg_csv_number(fg_csv_cell(&reader->cells, rows->order_column), header->mark, &order) &&
           fg_csv_number(fg_csv_cell(&reader->cells, rows->frame_column), header->mark, &length) &&
           fabs(order * rows->s_per_order - (reader->track ? reader->track->end_s : 0) -
                length * header->ms_per_length / 1000) < 1.1e-6;
}

/*
 * A last line with no line end may have been cut anywhere, or only have lost that. Its last cell is trusted if it is as
 * long as such cells are. Otherwise the row can do without it, unless it tells which frame this is or how long.
 */
static bool is_whole(struct rows *rows)
{
    struct fg_csv_cells *cells = &rows->reader->cells;
    const struct fg_log_header *header = &rows->reader->header;
    const unsigned last = cells->count - 1;
    const struct fg_csv_text cell = fg_csv_cell(cells, last);

    if (cells->count == header->count && last == rows->frame_column && fills_its_time(rows))
        return true;
    if (!rows->reader->track) /* there is no row to compare with */
        return false;
    if (cells->count < FG_MIN(rows->earlier_count, header->count) &&
        (header->format != FG_FORMAT_OCAT || last <= rows->frame_column))
        return false;
    if (last == rows->frame_column)
        return header->length_decimals && fg_log_count_decimals(cell, header->mark) >= header->length_decimals;
    if (fg_csv_length(cell) >= rows->earlier_last_length)
        return true;
    for (enum fg_role role = FG_ROLE_ORDER; role <= FG_ROLE_STREAM; role++)
        if (header->columns[role] == last)
            return false;
    if (header->columns[FG_ROLE_MARKER] != last && header->columns[FG_ROLE_CAUSE] != last)
        cells->count--;
    return true;
}

/* For a row that lacks what all have in that column: nothing may follow it but empty rows. */
FG_COLD static bool set_aside(struct rows *rows, unsigned column)
{
    struct fg_log_reader *reader = rows->reader;

    if (!fg_csv_count_filled(&reader->cells))
        return true;
    if (reader->cut_line)
        return fg_csv_refuse(&reader->lines, "line %" PRIu64 " is not a whole row: it has no %s, and more rows follow",
                             reader->cut_line, reader->header.names[rows->lacking]);
    if (fg_log_starts_again(&reader->cells))
        return refuse_cell(reader, 0, "");
    reader->cut_line = reader->lines.number;
    rows->lacking = column;
    return true;
}

/* A frame time alone may be empty. */
static inline bool is_short(const struct rows *rows)
{
    const struct fg_csv_cells *cells = &rows->reader->cells;
    const struct fg_csv_text last = fg_csv_cell(cells, rows->needed - 1);

    return (last.start == last.end || *last.start == ' ') &&
           fg_csv_count_filled(cells) < rows->needed - (rows->needed - 1 == rows->frame_column);
}

static bool has_room(struct fg_log_reader *reader)
{
    const unsigned count = fg_csv_count_filled(&reader->cells);

    if (reader->cells.count > FG_CSV_COLUMN_LIMIT)
        return fg_csv_refuse_line(&reader->lines, "it has more columns than the limit of %d", FG_CSV_COLUMN_LIMIT);
    /* OCAT leaves the commas in its first row's comment unquoted. */
    if (count <= reader->header.count || (reader->header.format == FG_FORMAT_OCAT && !reader->track))
        return true;
    if (fg_log_starts_again(&reader->cells))
        return refuse_cell(reader, 0, "");
    return fg_csv_refuse_line(&reader->lines,
                              "it has %u cells and the header has %u; two rows may have run together, or decimal "
                              "commas lack their quotes",
                              count, reader->header.count);
}

static bool read_row(struct rows *rows, struct fg_log_row *row)
{
    struct fg_log_reader *reader = rows->reader;
    const struct fg_csv_cells *cells = &reader->cells;
    const unsigned *columns = reader->header.columns;

    if (cells->count > reader->header.count && !has_room(reader))
        return false;
    if (reader->cut_line || (reader->lines.is_open && !is_whole(rows)) || (!reader->lines.is_open && is_short(rows)))
        return set_aside(rows, rows->needed - 1 - (rows->needed > 1 && rows->needed - 1 == rows->frame_column));
    rows->earlier_count = cells->count;
    rows->earlier_last_length = fg_csv_length(fg_csv_cell(cells, cells->count - 1));

    if (!read_number(reader, columns[FG_ROLE_FRAME], &row->frame) ||
        !read_number(reader, rows->order_column, &row->order) || !read_length(rows, &row->frame_ms))
        return false;
    row->time_s = row->order * rows->s_per_order;
    if (isnan(row->order) && !reader->lines.is_open &&
        (rows->order_column != FG_NO_COLUMN || (isnan(row->frame_ms) && !fg_csv_count_filled(cells))))
        return set_aside(rows, rows->order_column);
    if (row->frame < 0 || row->frame > LARGEST_COUNT)
        return refuse_cell(reader, columns[FG_ROLE_FRAME], "which is no frame's number");
    return (!rows->has_details || read_details(rows, row)) &&
           ((reader->track && !rows->has_tracks) || fg_log_find_track(reader)) && fg_log_add_row(reader, row);
}

static void plan(struct rows *rows)
{
    const struct fg_log_header *header = &rows->reader->header;

    rows->frame_column = fg_log_frame_column(header);
    rows->order_column = header->columns[fg_log_has(header, FG_ROLE_TIME) ? FG_ROLE_TIME : FG_ROLE_ORDER];
    rows->s_per_order = fg_log_has(header, FG_ROLE_TIME) ? header->s_per_time : (double)NAN;
    rows->may_be_misread = header->separator != ',' && header->mark == '.';
    rows->stretch_length = SIZE_MAX;
    for (enum fg_role role = 0; role <= FG_ROLE_STREAM; role++)
        if (fg_log_has(header, role) && (role != FG_ROLE_ORDER || !fg_log_has(header, FG_ROLE_TIME)))
            rows->needed = FG_MAX(rows->needed, header->columns[role] + 1);
    rows->has_details = header->sampled_count;
    for (enum fg_role role = FG_ROLE_PROGRAM; role < FG_ROLE_FACTS; role++)
        *(role <= FG_ROLE_STREAM ? &rows->has_tracks : &rows->has_details) |= fg_log_has(header, role);
    for (int i = 0; i < FG_RUN_COLUMNS; i++)
        rows->has_columns |= (uint32_t)fg_log_has(header, (enum fg_role)(FG_ROLE_COLUMNS + i)) << i;
    for (unsigned first = 0, end = 1; end <= header->sampled_count; end++) {
        if (header->sampled[end - 1].column - header->sampled[first].column != end - 1 - first)
            first = end - 1;
        if (end - first > rows->end - rows->first) {
            rows->first = first;
            rows->end = end;
        }
    }
}

bool fg_log_read_rows(struct fg_log_reader *reader)
{
    struct rows *rows = fg_run_allocate(sizeof *rows);
    struct fg_log_row row = {};
    struct fg_csv_text line;

    rows->reader = reader;
    plan(rows);
    while (fg_csv_next(&reader->lines, &line)) {
        fg_csv_split(&reader->cells, line, reader->header.separator, reader->lines.has_quote);
        if (!read_row(rows, &row))
            break;
    }
    free(rows);
    return !reader->lines.has_failed;
}
