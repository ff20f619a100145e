#include "monitor/compare/markup.h"

#include "monitor/cli.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void switch_tone(bool is_markdown, enum fg_tone tone, bool is_on)
{
    static const char colours[][4] = {"", "32", "31", "33", "2"};

    if (is_markdown && (tone == FG_TONE_GOOD || tone == FG_TONE_BAD))
        fputs("**", stdout);
    else if (!is_markdown && tone && fg_wants_colour())
        printf("\033[%sm", is_on ? colours[tone] : "");
}

static void put_markdown(const char *text)
{
    for (const char *at = text; *at; at++) {
        const bool is_in_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (strchr("\\`*[]<>&|~$#", *at) || (*at == '_' && !is_in_word))
            putchar('\\');
        putchar(*at);
        /* A forge makes a mention, a reference or a link of these, escaped or not. */
        if (*at == '@' || *at == '#' || !strncmp(at, "://", 3) || !strncmp(at, "www.", 4))
            fputs("&#8203;", stdout);
    }
}

static int width_of(const char *text)
{
    int width = 0;

    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void put_markdown_row(const char *alignments, const struct fg_markup_row *row, bool is_head)
{
    for (size_t column = 0; alignments[column]; column++) {
        const enum fg_tone tone = *row->cells[column] ? row->tone : FG_TONE_PLAIN;
        fputs("| ", stdout);
        switch_tone(true, tone, true);
        put_markdown(row->cells[column]);
        switch_tone(true, tone, false);
        putchar(' ');
    }
    puts("|");
    for (const char *at = alignments; *at && is_head; at++)
        printf("|%s%s", *at == 'r' ? "--:" : "---", at[1] ? "" : "|\n");
}

static void put_plain_row(const char *alignments, const int *widths, const struct fg_markup_row *row)
{
    int owed = 0; /* spaces, which no line ends in */

    switch_tone(false, row->tone, true);
    for (size_t column = 0; alignments[column]; column++) {
        const char *cell = row->cells[column];
        const int slack = widths[column] - width_of(cell);
        owed += alignments[column] == 'r' ? slack : 0;
        if (*cell) {
            printf("%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += 2 + (alignments[column] == 'r' ? 0 : slack);
    }
    switch_tone(false, row->tone, false);
    putchar('\n');
}

void fg_markup_table(bool is_markdown, const char *alignments, const struct fg_markup_row *rows, unsigned count)
{
    int widths[FG_MARKUP_COLUMNS] = {};

    for (unsigned i = 0; i < count; i++)
        for (size_t column = 0; alignments[column]; column++)
            widths[column] = FG_MAX(widths[column], width_of(rows[i].cells[column]));
    for (unsigned i = 0; i < count; i++) {
        if (is_markdown)
            put_markdown_row(alignments, &rows[i], !i);
        else
            put_plain_row(alignments, widths, &rows[i]);
    }
}

void fg_markup_line(bool is_markdown, bool is_item, enum fg_tone tone, const char *format, ...)
{
    char text[4 * PATH_MAX];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs(is_item && is_markdown ? "- " : "", stdout);
    switch_tone(is_markdown, tone, true);
    if (is_markdown)
        put_markdown(text);
    else
        fputs(text, stdout);
    switch_tone(is_markdown, tone, false);
    putchar('\n');
}
