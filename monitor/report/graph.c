/* Frame times over time. A column is the longest of the frames that overlap it, so no spike is lost. */
#include "collector/text.h"
#include "monitor/report/entry.h"
#include "monitor/report/sheet.h"
#include "monitor/statistics/ranks.h"
#include "monitor/tui/figures.h"
#include "monitor/tui/plot.h"

enum { AXIS_WIDTH = 12, COLUMNS = FG_SHEET_WIDTH - AXIS_WIDTH, ROWS = 6 };

struct columns {
    float longest_ms[COLUMNS];
    uint8_t inks[COLUMNS]; /* of that frame's cause, if it is a hitch */
};

/* Frames follow each other. A sampled log's rows are an interval apart, but for the hitches between them. */
static double step_of(const struct fg_run *run, size_t frame, bool is_hitch)
{
    if (run->kind == FG_PER_FRAME)
        return run->frame_ms[frame];
    return is_hitch && run->hitch_count < run->frame_count ? 0 : 1;
}

static void gather(const struct fg_run *run, struct columns *columns)
{
    double total = 0;
    double at = 0;

    for (size_t frame = 0, hitch = 0; frame < run->frame_count; frame++) {
        const bool is_hitch = hitch < run->hitch_count && run->hitches[hitch].frame == frame;
        total += step_of(run, frame, is_hitch);
        hitch += is_hitch;
    }
    const double scale = (double)COLUMNS / total;
    for (size_t frame = 0, hitch = 0; frame < run->frame_count; frame++) {
        const bool is_hitch = hitch < run->hitch_count && run->hitches[hitch].frame == frame;
        int column = FG_MIN((int)(at * scale), COLUMNS - 1);
        at += step_of(run, frame, is_hitch);
        do {
            if (run->frame_ms[frame] > columns->longest_ms[column]) {
                columns->longest_ms[column] = run->frame_ms[frame];
                columns->inks[column] = is_hitch ? (uint8_t)fg_ink_of_cause(run->hitches[hitch].blame.cause) : 0;
            }
        } while (++column < COLUMNS && column < at * scale);
        hitch += is_hitch;
    }
}

/* The longest column, unless it would flatten nine tenths of them. */
static float top_of(const struct columns *columns)
{
    enum { LONGEST, HIGH };
    const size_t ranks[FG_RANKS] = {[LONGEST] = COLUMNS - 1, [HIGH] = COLUMNS * 9 / 10};
    float ms[FG_RANKS];

    fg_select_ranks(columns->longest_ms, COLUMNS, ranks, ms);
    return ms[HIGH] > 0 && ms[LONGEST] > 6 * ms[HIGH] ? 4 * ms[HIGH] : ms[LONGEST];
}

/* Returns whether any column is off the scale. */
static bool mark_tall(struct fg_area area, const struct fg_plot *plot)
{
    bool any = false;

    for (int i = 0; i < COLUMNS; i++) {
        if (plot->values[i] > plot->top) {
            fg_paint_cell(area.x + i, area.y, plot->marks[i] ? plot->marks[i] : plot->ink, L'▲', '^');
            any = true;
        }
    }
    return any;
}

static void paint_axis(struct fg_area axis, float top_ms)
{
    for (int row = 0; row < ROWS; row++) {
        struct fg_area line = fg_take_lines(&axis, 1);
        const bool has_label = !row || row == ROWS - 1;
        fg_paint_cell(AXIS_WIDTH - 1, line.y, FG_INK_FAINT, has_label ? L'┤' : L'│', has_label ? '+' : '|');
        if (has_label)
            fg_paint_right(&line, AXIS_WIDTH - 2, FG_INK_DIM,
                           row ? "0" : fg_quantity_text(top_ms, "ms", (top_ms < 1) + (top_ms < 100)).text);
    }
}

void fg_report_print_graph(const struct fg_run *run)
{
    struct columns columns = {};
    char what[COLUMNS];

    gather(run, &columns);
    const struct fg_plot plot = {columns.longest_ms, COLUMNS, top_of(&columns), FG_INK_FRAMES, columns.inks};
    struct fg_area area = fg_sheet_lines(1 + ROWS + 1);
    fg_take_lines(&area, 1);
    struct fg_area times = fg_take_bottom(&area, 1);
    paint_axis(fg_take_left(&area, AXIS_WIDTH), plot.top);
    fg_paint_plot(area, &plot);
    fg_format(what, sizeof what, "each column's longest %s%s", run->kind == FG_PER_FRAME ? "frame" : "sample",
              mark_tall(area, &plot) ? fg_glyph("; ▲ is off the scale", "; ^ is off the scale") : "");
    fg_take_left(&times, AXIS_WIDTH);
    fg_paint_text(&times, FG_INK_DIM, fg_quantity_text(run->whole.start_s, "s", 1).text);
    fg_paint_at_end(&times, FG_INK_DIM, fg_quantity_text(run->whole.end_s, "s", 1).text);
    fg_take_left(&times, (times.width - fg_text_cells(what)) / 2);
    fg_paint_text(&times, FG_INK_FAINT, what);
}
