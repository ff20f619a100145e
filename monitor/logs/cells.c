#include "monitor/logs/cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { STRIDE = 32, NUMBER_SIZE = 64 };

/* A bit for each of the next STRIDE bytes that is `wanted`. */
static uint32_t find_all(const char *at, char wanted)
{
#ifdef __SSE2__
    const __m128i pattern = _mm_set1_epi8(wanted);
    const __m128i low = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)at), pattern);
    const __m128i high = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(at + 16)), pattern);

    return (uint32_t)_mm_movemask_epi8(low) | (uint32_t)_mm_movemask_epi8(high) << 16;
#else
    uint32_t found = 0;

    for (unsigned i = 0; i < STRIDE; i++)
        found |= (uint32_t)(at[i] == wanted) << i;
    return found;
#endif
}

/* Copies a quoted cell's text, from its first quote, and returns where the cell goes on. */
static const char *unquote(const char *at, const char *end, char **out)
{
    for (at++; at < end; *(*out)++ = *at++)
        if (*at == '"' && (++at == end || *at != '"'))
            break;
    return at;
}

static void split_quoted(struct fg_csv_cells *cells, struct fg_csv_text line, char separator)
{
    char *out = cells->unquoted + FG_CSV_SLACK;
    const char *at = line.start;

    cells->count = 0;
    do {
        const char *first = at;
        cells->starts[cells->count++] = out;
        while (first < line.end && *first == ' ')
            first++;
        if (first < line.end && *first == '"')
            at = unquote(first, line.end, &out);
        while (at < line.end && *at != separator)
            *out++ = *at++;
        *out++ = '\n';
    } while (at++ < line.end && cells->count <= FG_CSV_COLUMN_LIMIT);
    cells->starts[cells->count] = out;
}

void fg_csv_split(struct fg_csv_cells *cells, struct fg_csv_text line, char separator, bool has_quote)
{
    size_t count = 1;

    if (has_quote) {
        split_quoted(cells, line, separator);
        return;
    }
    cells->starts[0] = line.start;
    for (const char *at = line.start; at < line.end && count <= FG_CSV_COLUMN_LIMIT; at += STRIDE) {
        uint32_t found = find_all(at, separator);
        if (line.end - at < STRIDE)
            found &= (UINT32_C(1) << (line.end - at)) - 1;
        for (; found; found &= found - 1)
            cells->starts[count++] = at + 1 + (unsigned)__builtin_ctz(found);
    }
    cells->starts[count] = line.end + 1;
    cells->count = (unsigned)FG_MIN(count, FG_CSV_COLUMN_LIMIT + 1);
}

static bool starts(struct fg_csv_text text, const char *start)
{
    return fg_csv_length(text) >= strlen(start) && !memcmp(text.start, start, strlen(start));
}

struct fg_csv_text fg_csv_trim(struct fg_csv_text text)
{
    static const char spaces[][4] = {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf", "\x1a"};

    for (size_t i = 0, length = fg_csv_length(text); i < FG_COUNT(spaces) && text.start < text.end;) {
        const size_t size = strlen(spaces[i]);
        if (starts(text, spaces[i]))
            text.start += size;
        if (fg_csv_length(text) >= size && !memcmp(text.end - size, spaces[i], size))
            text.end -= size;
        i = length == fg_csv_length(text) ? i + 1 : 0;
        length = fg_csv_length(text);
    }
    return text;
}

unsigned fg_csv_count_filled(const struct fg_csv_cells *cells)
{
    unsigned count = cells->count;

    while (count && !fg_csv_length(fg_csv_trim(fg_csv_cell(cells, count - 1))))
        count--;
    return count;
}

bool fg_csv_is(struct fg_csv_text text, const char *word)
{
    if (text.start < text.end && !(isgraph((unsigned char)*text.start) && isgraph((unsigned char)text.end[-1])))
        text = fg_csv_trim(text);
    return fg_csv_length(text) == strlen(word) && !strncasecmp(text.start, word, strlen(word));
}

char fg_csv_decimal_mark(struct fg_csv_text text)
{
    const char *first = nullptr;
    const char *last = nullptr;

    text = fg_csv_trim(text);
    text.start += starts(text, "-");
    for (const char *at = text.start; at < text.end; at++) {
        if (*at == '.' || *at == ',') {
            first = first ? first : at;
            last = at;
        }
    }
    if (!last)
        return 0;
    if (first != last && *first == *last)
        return *last == '.' ? ',' : '.';
    const bool may_group = first == last && last > text.start && last - text.start <= 3 && *text.start != '0' &&
                           text.end - last == 4 && isdigit((unsigned char)last[2]);
    if (may_group)
        return 0;
    return *last;
}

/* The length of the separator of thousands that the text starts with, or 0. */
static size_t group_length(struct fg_csv_text text, char mark)
{
    static const char groups[][4] = {".", ",", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};

    for (size_t i = 0; i < FG_COUNT(groups); i++)
        if (*groups[i] != mark && starts(text, groups[i]))
            return strlen(groups[i]);
    return 0;
}

/* Copies the digits before the decimal mark, whose groups must be of three. nullptr if they are not. */
static char *copy_whole_part(struct fg_csv_text *text, char mark, char *out)
{
    for (bool is_first = true;; is_first = false) {
        const char *start = text->start;
        while (text->start < text->end && isdigit((unsigned char)*text->start))
            *out++ = *text->start++;
        const ptrdiff_t digits = text->start - start;
        const size_t group = group_length(*text, mark);
        if (is_first ? group && (!digits || digits > 3 || *start == '0') : digits != 3)
            return nullptr;
        if (!group)
            return out;
        text->start += group;
    }
}

static bool is_missing(struct fg_csv_text text)
{
    static const char words[][6] = {"NA", "", "N/A", "#N/A", "null", "NaN", "-NaN", "-"};

    for (size_t i = 0; i < FG_COUNT(words); i++)
        if (fg_csv_length(text) == strlen(words[i]) && !strncasecmp(text.start, words[i], fg_csv_length(text)))
            return true;
    return false;
}

bool fg_csv_number(struct fg_csv_text text, char mark, double *number)
{
    char plain[NUMBER_SIZE];
    char *out = plain;

    *number = (double)NAN;
    if (is_missing(text) || is_missing(text = fg_csv_trim(text)))
        return true;
    if (fg_csv_length(text) >= sizeof plain)
        return false;
    if (starts(text, "-") || starts(text, "+"))
        *out++ = *text.start++;
    if (!(out = copy_whole_part(&text, mark, out)))
        return false;
    for (; text.start < text.end; text.start++) {
        if (*text.start != mark && strchr(".xX", *text.start))
            return false;
        *out++ = *text.start == mark ? '.' : *text.start;
    }
    *out = 0;
    char *end;
    *number = strtod(plain, &end);
    return end == out;
}
