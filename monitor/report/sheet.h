/*
 * The report's paper: lines of 80 cells that are painted as the monitor's are, and then printed to stdout. Main thread
 * only.
 */
#pragma once

#include "monitor/tui/paint.h"

static constexpr int FG_SHEET_WIDTH = 80;

/* Takes the characters from the locale, and colours if stdout is a terminal. False if memory ran out. */
bool fg_sheet_open(void);
void fg_sheet_close(void);

/* Prints what has been painted, less empty lines at its end. */
void fg_sheet_flush(void);

/* Each does that first. The area is blank, and good until the next call. */
struct fg_area fg_sheet_lines(int count);
struct fg_area fg_sheet_indented(void);

/* An empty line, and a line with that heading, whose rest is returned. */
struct fg_area fg_sheet_heading(const char *heading);

/* An indented label in a column of that width, and text that wraps beside it. */
void fg_sheet_paragraph(const char *label, int label_width, enum fg_ink ink, const char *text);
