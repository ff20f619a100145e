#include "collector/log/rows.h"

#include <stdlib.h>
#include <string.h>

#define FRAME_COLUMNS                                                                                                  \
    "frame,time_s,frame_ms,stream,cpu_ms,present_ms,limiter_ms,gpu_ms,gpu_span_ms,bound,"                              \
    "cause,culprit,running_ms,waiting_ms,blocked_ms,marker"

char *fg_log_format_header(const struct fg_columns *columns)
{
    char *header = malloc(sizeof FRAME_COLUMNS + (size_t)(FG_WORK_COUNT + columns->count) * FG_NAMED_METRIC_SIZE + 1);
    if (!header)
        return nullptr;

    char *at = stpcpy(header, columns->of_frames ? FRAME_COLUMNS : "time_s");
    for (unsigned i = 0; i < FG_WORK_COUNT; i++)
        if (columns->work >> i & 1)
            at = stpcpy(stpcpy(at, ","), fg_metrics[FG_FIRST_WORK_METRIC + i].name);
    for (unsigned i = 0; i < columns->count; i++) {
        at = stpcpy(at, ",");
        fg_reading_name(columns->readings[i], columns->names, at);
        at += strlen(at);
    }
    stpcpy(at, "\n");
    return header;
}

/* Writes `units` with a point before its last `decimals` digits. Rows come too fast for printf. */
static char *put_fixed(char *out, uint64_t units, int decimals)
{
    char digits[24];
    int count = 0;

    for (; units || count <= decimals; units /= 10)
        digits[count++] = (char)('0' + units % 10);
    while (count--) {
        *out++ = digits[count];
        if (count == decimals && count)
            *out++ = '.';
    }
    return out;
}

/* A cell that is empty if the number is negative. */
static char *put_known(char *out, int64_t units, int decimals)
{
    *out++ = ',';
    return units < 0 ? out : put_fixed(out, (uint64_t)units, decimals);
}

static char *put_number(char *out, double number, int decimals)
{
    return put_known(out, number >= 0 ? fg_to_units(number, decimals) : -1, decimals);
}

void fg_log_format_cells(struct fg_log_cells *cells, const struct fg_columns *columns,
                         const struct fg_readings *readings)
{
    char *at = cells->text;

    for (unsigned i = 0; i < columns->count; i++) {
        const int64_t units = readings->units[columns->readings[i]];
        *at++ = ',';
        if (units == FG_NO_READING)
            continue;
        if (units < 0)
            *at++ = '-';
        at = put_fixed(at, (uint64_t)llabs(units), fg_reading_decimals(columns->readings[i]));
    }
    *at++ = '\n';
    cells->length = (size_t)(at - cells->text);
}

/* The length of the printable UTF-8 character there, or 0. The kernel cuts names short in the middle of one. */
static size_t character_length(const unsigned char *text, size_t room)
{
    static const uint32_t least[] = {UINT32_MAX, ' ', 0xa0, 0x800, 0x10000};
    const size_t length = *text < 0x7f ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    /* The mask keeps the bit after the length's, so a lead byte past 0xf7 is out of range. */
    uint32_t code = length > 1 ? *text & (0xffU >> length) : *text;

    for (size_t i = 1; i < length; i++) {
        if (i == room || text[i] >> 6 != 2)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

/* An apostrophe keeps a spreadsheet from taking the text for a formula. Some split cells at semicolons. */
static char *put_foreign(char *out, const char *text, size_t size)
{
    const size_t length = strnlen(text, size);
    const bool quoted = memchr(text, ',', length) || memchr(text, '"', length) || memchr(text, ';', length);
    bool starts_cell = true;

    if (quoted)
        *out++ = '"';
    for (size_t at = 0, step; at < length; at += FG_MAX(step, 1)) {
        step = character_length((const unsigned char *)text + at, length - at);
        if (starts_cell && strchr("=+-@", text[at]))
            *out++ = '\'';
        if (text[at] == '"')
            *out++ = '"';
        out = step ? mempcpy(out, text + at, step) : stpcpy(out, "?");
        starts_cell = text[at] == ';' || (starts_cell && text[at] == ' ');
    }
    if (quoted)
        *out++ = '"';
    return out;
}

static char *put_blame(char *out, const struct fg_blame *blame)
{
    if (!blame->cause)
        return stpcpy(out, ",,,,,");
    out = stpcpy(stpcpy(stpcpy(out, ","), fg_cause_words[blame->cause].name), ",");
    out = put_foreign(out, blame->culprit, sizeof blame->culprit);
    out = put_number(out, blame->running_ms, 3);
    out = put_number(out, blame->waiting_ms, 3);
    return put_number(out, blame->blocked_ms, 3);
}

static char *put_time(char *out, const struct fg_frame *frame)
{
    return put_fixed(out, ((uint64_t)frame->time_ns + 500) / 1000, 6);
}

static char *put_frame(char *out, const struct fg_frame *frame, uint32_t work)
{
    out = put_fixed(out, frame->number, 0);
    *out++ = ',';
    out = put_time(out, frame);
    out = put_known(out, frame->frame_ns, 6);
    out = put_known(out, frame->stream, 0);
    out = put_known(out, frame->cpu_ns, 6);
    out = put_known(out, frame->present_ns, 6);
    out = put_known(out, frame->limiter_ns, 6);
    out = put_known(out, frame->gpu_ns, 6);
    out = put_known(out, frame->gpu_span_ns, 6);
    *out++ = ',';
    out = put_blame(stpcpy(out, fg_bound_words[frame->bound].name), &frame->blame);
    *out++ = ',';
    if (frame->marker)
        out = put_foreign(out, frame->marker, FG_MARKERS_SIZE - 1);
    for (; work; work &= work - 1) {
        const unsigned index = (unsigned)__builtin_ctz(work);
        out = put_number(out, frame->work[index], fg_work_decimals(index));
    }
    return out;
}

size_t fg_log_format_row(char *out, const struct fg_columns *columns, const struct fg_frame *frame,
                         const struct fg_log_cells *cells)
{
    char *at = columns->of_frames ? put_frame(out, frame, columns->work) : put_time(out, frame);

    return (size_t)((char *)mempcpy(at, cells->text, cells->length) - out);
}
