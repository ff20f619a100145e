/* The text of a log: RFC 4180 CSV with LF line ends. No state; the thread's locale must be C. */
#pragma once

#include "collector/frames/frame.h"
#include "collector/snapshot.h"

#include <stdint.h>

enum {
    FG_LOG_FORMAT = 1,
    FG_LOG_CELLS_SIZE = FG_METRIC_COUNT * (FG_VALUE_TEXT_SIZE + 1) + 2,
    FG_LOG_ROW_SIZE = 192 + FG_LOG_CELLS_SIZE, /* holds any row, and the header */
};

/* The sampled metrics of a row, which stay the same from one sample to the next. */
struct fg_log_cells {
    size_t length;
    char text[FG_LOG_CELLS_SIZE];
};

void fg_log_format_cells(struct fg_log_cells *cells, const struct fg_snapshot *snapshot);

/* These write one line with no terminator, and return its length. */
size_t fg_log_format_header(char out[FG_LOG_ROW_SIZE]);
size_t fg_log_format_row(char out[FG_LOG_ROW_SIZE], const struct fg_frame *frame, const struct fg_log_cells *cells);
