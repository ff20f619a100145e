/* Lines and tables on stdout, for a terminal or as Markdown. Any text stays text. Main thread only. */
#pragma once

#include "collector/util.h"

enum { FG_MARKUP_COLUMNS = 10, FG_CELL_SIZE = 64 };

enum fg_tone { FG_TONE_PLAIN, FG_TONE_GOOD, FG_TONE_BAD, FG_TONE_WARY, FG_TONE_QUIET };

struct fg_markup_row {
    char cells[FG_MARKUP_COLUMNS][FG_CELL_SIZE];
    enum fg_tone tone;
};

/* The first row is the head. `alignments` has an 'l' or an 'r' for each column. */
void fg_markup_table(bool is_markdown, const char *alignments, const struct fg_markup_row *rows, unsigned count);

/* In Markdown, an item of a list or else a paragraph. */
void fg_markup_line(bool is_markdown, bool is_item, enum fg_tone tone, const char *format, ...) FG_PRINTF(4, 5);
