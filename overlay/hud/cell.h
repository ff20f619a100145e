/* One cell of a HUD as it is measured and painted, and the widgets that do so. The font's thread. */
#pragma once

#include "overlay/hud/pen.h"

enum { FG_ROW_HEIGHT = 22, FG_ROW_LINE = 17 };

struct fg_counter_history;

/* What lasts from picture to picture. Zeroed storage is new. */
struct fg_cell_past {
    struct fg_history *histories[2];     /* nullptr until they have a sample */
    struct fg_counter_history *counters; /* the same */
    bool was_filled;                     /* for the list of CPUs, with their clocks */
    int widest; /* of its figure or its words, in the picture's pixels; for a list, its lines */
};

/* Widths are in the picture's pixels. */
struct fg_shape {
    int label;
    int figure, unit; /* 0 if it has no figure */
    int body;         /* the least that the rest needs: words, a bar or a graph */
};

struct fg_item {
    const struct fg_cell *cell;
    struct fg_cell_past past;

    /* For this picture. */
    bool is_shown, is_first, is_last; /* among the shown cells of its row */
    bool repeats;                     /* the cell before it has the same figure */
    const char *label;
    struct fg_pixel label_ink;
    struct fg_shape shape;
    int x, figure_x, figure_end, body_x, end; /* from the panel's left edge, in the picture's pixels */
    int top, height;                          /* of its row, in the design's */
};

/* All but `paint` may be nullptr. The pen is placed at the item's body. */
struct fg_widget {
    int width, height; /* in the design's pixels; what `measure` and `height_in` start from */
    void (*sample)(struct fg_item *item, const struct fg_hud_input *input);
    bool (*is_filled)(const struct fg_item *item, const struct fg_hud_input *input); /* this machine has it */
    void (*measure)(const struct fg_pen *pen, struct fg_item *item);

    /* For one whose height varies: that of as much as fits into `room`, or 0. */
    int (*height_in)(const struct fg_pen *pen, const struct fg_item *item, int room);
    void (*paint)(const struct fg_pen *pen, const struct fg_item *item);
};

extern const struct fg_widget fg_number_widget, fg_words_widget, fg_hitch_widget, fg_frames_widget, fg_cores_widget,
    fg_threads_widget, fg_fps_widget, fg_time_widget, fg_cpu_widget, fg_ram_widget, fg_gpu_widget, fg_counters_widget;

/* The line that its label and its words stand on. */
static inline int fg_item_line(const struct fg_item *item)
{
    return FG_MIN(item->height, FG_ROW_HEIGHT) - (FG_ROW_HEIGHT - FG_ROW_LINE);
}

void fg_item_remember(struct fg_item *item, int which, const struct fg_value *value);

/* Empty if there is none. */
const struct fg_history *fg_item_history(const struct fg_item *item, int which);

/* A width that never shrinks, so that the panel stands still. */
int fg_item_widen(struct fg_item *item, int width);

/* The cell's own colour, or else that of its subject. */
struct fg_pixel fg_item_ink(const struct fg_pen *pen, const struct fg_item *item);

/* The colour that the cell's `warn` gives a number; `usual` if it gives none. */
struct fg_pixel fg_item_level_ink(const struct fg_pen *pen, const struct fg_item *item, double number,
                                  struct fg_pixel usual);

/* What a row's first cell is called if it has no label of its own. */
const char *fg_cell_usual_label(const struct fg_cell *cell);

/* The FG_GPU_METRIC_COUNT values of the GPU that a cell is of; all missing if there is none. */
const struct fg_value *fg_cell_gpu_values(const struct fg_cell *cell, const struct fg_hud_input *input);

/* A GPU's name without the details that drivers add, in brackets or after a slash. */
struct fg_words fg_plain_gpu_name(const char *name);

struct fg_pixel fg_bound_ink(const struct fg_pen *pen);

/*
 * A bar for each online CPU, dimmed if the game may not use it; returns the width taken, which in the default HUD's
 * part is at the right of `area`. Neighbours in the topology stand together, and each group has a shade of its own.
 * Many CPUs take several rows, and past that one bar shows the busiest of some neighbours.
 */
int fg_draw_cpu_bars(const struct fg_pen *pen, const struct fg_item *item, struct fg_rect area);

/* With the kind of core that it ran on last. */
void fg_paint_thread_name(const struct fg_pen *pen, int x, int right, int line, const struct fg_game_thread *thread);

/* Accepts nullptr. */
void fg_counter_history_destroy(struct fg_counter_history *history);
