/* The columns of the process list. Main thread only. */
#pragma once

#include "collector/process/table.h"
#include "monitor/tui/figures.h"
#include "monitor/tui/ink.h"
#include "monitor/view.h"

/* From left to right. */
enum fg_column_id {
    FG_COLUMN_PID,
    FG_COLUMN_USER,
    FG_COLUMN_NAME,
    FG_COLUMN_STATE,
    FG_COLUMN_RECENT,
    FG_COLUMN_CPU,
    FG_COLUMN_WAIT,
    FG_COLUMN_MEMORY,
    FG_COLUMN_READ,
    FG_COLUMN_WRITE,
    FG_COLUMN_GPU,
    FG_COLUMN_VRAM,
    FG_COLUMN_FPS,
    FG_COLUMN_THREADS,
    FG_COLUMN_NICE,
    FG_COLUMN_TIME,
    FG_COLUMN_AFFINITY,
    FG_COLUMN_COMMAND,
    FG_COLUMN_COUNT
};

struct fg_column {
    const char *heading;
    int width;
    unsigned details; /* that it needs read */
    enum fg_ink ink;
    bool is_text; /* it stands at the left */
    bool is_load; /* the largest come first */
};

extern const struct fg_column fg_columns[FG_COLUMN_COUNT];

/* What a column sorts by. NaN if it is missing, and 0 if it has text for that. `view` may be nullptr. */
double fg_column_number(enum fg_column_id id, const struct fg_process *process, const struct fg_view *view);

/* nullptr for a column that sorts by number. */
const char *fg_column_words(enum fg_column_id id, const struct fg_process *process);

struct fg_column_cell {
    struct fg_figure figure;
    enum fg_ink ink;
};

/* For any column but those of the name, the command and the recent load. */
struct fg_column_cell fg_column_cell(enum fg_column_id id, const struct fg_process *process,
                                     const struct fg_view *view);

/* Those of GPUs have none where there is no GPU, nor that of FPS where no game runs. */
bool fg_column_has_use(enum fg_column_id id, const struct fg_view *view);

struct fg_column_needs {
    int width, name_width; /* the name gets less if there is no room */
    enum fg_column_id sort;
    pid_t highest_id;
    uint32_t left_out; /* a bit for each */
};

/* Chooses the columns that fit, with a space between them; the others get a width of 0. */
void fg_columns_fit(const struct fg_column_needs *needs, const struct fg_view *view, int widths[FG_COLUMN_COUNT]);
