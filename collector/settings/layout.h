/* The rows of a HUD, as the setting `row` writes them; docs/layout.md has the grammar. No state; any thread. */
#pragma once

#include "collector/named.h"

enum {
    FG_ROW_CELL_LIMIT = 16,
    FG_CELL_TEXT_SIZE = 256, /* holds a text, a path or a clock's format */
    FG_CELL_LABEL_SIZE = 64,
};

enum fg_cell_kind {
    FG_CELL_METRIC,
    FG_CELL_NAMED,
    FG_CELL_TEXT,
    FG_CELL_FILE,

    /* Each of the rest is a word. */
    FG_CELL_CLOCK,
    FG_CELL_RESOLUTION,
    FG_CELL_API,
    FG_CELL_ENGINE,
    FG_CELL_DEVICE,
    FG_CELL_DRIVER,
    FG_CELL_PRESENT_MODE,
    FG_CELL_WINE,
    FG_CELL_ARCH,
    FG_CELL_PROGRAM,
    FG_CELL_THROTTLING,
    FG_CELL_BOUND,
    FG_CELL_HITCH,
    FG_CELL_ANSWER,
    FG_CELL_CORES,
    FG_CELL_THREADS,
    FG_CELL_FRAMES,

    /* The parts of the default HUD. */
    FG_CELL_FPS_PART,
    FG_CELL_TIME_PART,
    FG_CELL_CPU_PART,
    FG_CELL_RAM_PART,
    FG_CELL_GPU_PART,
    FG_CELL_COUNTERS,
    FG_CELL_KINDS
};

enum fg_cell_form { FG_AS_NUMBER, FG_AS_BAR, FG_AS_GRAPH };

enum fg_level { FG_LEVEL_OK, FG_LEVEL_WARNING, FG_LEVEL_CRITICAL, FG_LEVELS };

/* Colours are 0xRRGGBB. Texts are printable. */
struct fg_cell {
    enum fg_cell_kind kind;
    enum fg_cell_form form;
    enum fg_metric_id metric;
    enum fg_named_kind named_kind;
    enum fg_named_part named_part;
    int gpu; /* -1 for the game's own */
    bool has_label, has_colour, has_warn, has_colours;
    uint32_t colour, colours[FG_LEVELS];
    double warn[2]; /* they differ */
    double max;     /* 0 if none was given */
    char label[FG_CELL_LABEL_SIZE];
    char text[FG_CELL_TEXT_SIZE]; /* the text, the path (from / or ~/), the clock's format, or the event's name */
};

/*
 * Reads a row, which ends at a newline or the terminator. Returns how many cells it has, or 0 with the reason in
 * `error`. Within double quotes, \" is a quote and \\ a backslash. LC_NUMERIC must be C.
 */
unsigned fg_layout_parse_row(const char *row, struct fg_cell cells[FG_ROW_CELL_LIMIT], char *error, size_t size);

bool fg_layout_check_row(const char *row, char *error, size_t size);

/* Adds the events that cells of these rows, one a line, show to the list `names`, as far as it has room. */
void fg_layout_add_named(const char *rows, enum fg_named_kind kind, char names[FG_NAMED_LIST_SIZE]);

/* How far a number has gone by a cell's `warn`. */
enum fg_level fg_cell_level(const struct fg_cell *cell, double number);
