/* The text of a log: RFC 4180 CSV with LF line ends. No state; any thread, in any locale. */
#pragma once

#include "collector/frames/frame.h"
#include "collector/log/columns.h"
#include "collector/log/markers.h"

enum {
    FG_LOG_FORMAT = 1,
    FG_LOG_CELLS_SIZE = FG_READING_COUNT * 22 + 1,
    FG_LOG_FRAME_SIZE = 512, /* holds a row without its sampled cells and its marker */
    FG_LOG_MARKER_SIZE = 2 * FG_MARKERS_SIZE,
};

/* The sampled metrics of a row, which stay the same from one sample to the next. */
struct fg_log_cells {
    size_t length;
    char text[FG_LOG_CELLS_SIZE];
};

/* Those of one of a frame's counts in a log, where all but a ratio are whole. */
static inline int fg_work_decimals(unsigned index)
{
    return FG_FIRST_WORK_METRIC + index == FG_OVERDRAW_RATIO ? 2 : 0;
}

void fg_log_format_cells(struct fg_log_cells *cells, const struct fg_columns *columns,
                         const struct fg_readings *readings);

/* A terminated line, which the caller frees. nullptr if out of memory. */
char *fg_log_format_header(const struct fg_columns *columns);

/*
 * Writes one line with no terminator, and returns its length: at most the cells', FG_LOG_FRAME_SIZE, and with a marker
 * FG_LOG_MARKER_SIZE. A log of samples takes only the frame's time.
 */
size_t fg_log_format_row(char *out, const struct fg_columns *columns, const struct fg_frame *frame,
                         const struct fg_log_cells *cells);
