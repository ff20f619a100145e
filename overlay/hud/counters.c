/* The widget of the CPU's and the GPU's counters, which takes room only where there are any. */
#include "collector/gpu/answer.h"
#include "collector/perf/answer.h"
#include "collector/text.h"
#include "overlay/hud/cell.h"

#include <stdlib.h>

enum { ROW_HEIGHT = 21, FIRST_LINE = 19, END_HEIGHT = 4, GRAPH_FROM_RIGHT = 132, GRAPH_WIDTH = 50, GRAPH_HEIGHT = 14 };

static const enum fg_metric_id gpu_metrics[] = {
    FG_VERTICES_PER_FRAME,    FG_PRIMITIVES_PER_FRAME,       FG_FRAGMENTS_PER_FRAME,
    FG_OVERDRAW_RATIO,        FG_COMPUTE_PER_FRAME,          FG_SUBMITS_PER_FRAME,
    FG_BUILD_COUNT,           FG_GPU_SM_ACTIVE_PCT,          FG_GPU_SM_OCCUPANCY_PCT,
    FG_GPU_DRAM_PCT,          FG_GPU_PCIE_RECEIVE_MIB_PER_S, FG_GPU_PCIE_SEND_MIB_PER_S,
    FG_GAME_GPU_GRAPHICS_PCT, FG_GAME_GPU_COMPUTE_PCT,       FG_GAME_GPU_COPY_PCT,
    FG_GAME_GPU_VIDEO_PCT,
};

enum { ROW_LIMIT = (int)FG_COUNT(gpu_metrics) + FG_NAMED_KINDS * FG_NAMED_LIMIT };

struct fg_counter_history {
    struct fg_history *rows[ROW_LIMIT]; /* nullptr until the row has a value */
    bool had[FG_METRIC_COUNT];
};

struct row {
    const struct fg_value *value; /* nullptr if the row is not shown */
    const char *label, *unit;
    enum fg_colour_role role;
    double counted_pct;
};

/* A stale value does not tell whether the machine has the metric, so the panel then stays as it was. */
static bool has(const struct fg_item *item, const struct fg_hud_input *input, enum fg_metric_id id)
{
    const enum fg_status status = input->snapshot->values[id].status;

    if (status == FG_STALE)
        return item->past.counters && item->past.counters->had[id];
    return status == FG_OK || status == FG_ASLEEP;
}

/* What was asked for by name comes first, and is shown even if it is missing. */
static struct row row_at(const struct fg_item *item, const struct fg_hud_input *input, unsigned index)
{
    const struct fg_snapshot *snapshot = input->snapshot;
    const unsigned kind = index / FG_NAMED_LIMIT;

    if (kind >= FG_NAMED_KINDS) {
        const enum fg_metric_id id = gpu_metrics[index - FG_NAMED_KINDS * FG_NAMED_LIMIT];
        const bool shown = input->design->counts_gpu && has(item, input, id);
        return (struct row){shown ? &snapshot->values[id] : nullptr, fg_metrics[id].label, fg_metrics[id].unit,
                            FG_COLOUR_GPU, 100};
    }
    if (index % FG_NAMED_LIMIT >= snapshot->named[kind].count)
        return (struct row){};
    const struct fg_named *named = &snapshot->named[kind].items[index % FG_NAMED_LIMIT];
    return (struct row){&named->value, named->name, kind == FG_NAMED_CPU ? "/s" : "/frame",
                        kind == FG_NAMED_CPU ? FG_COLOUR_CPU : FG_COLOUR_GPU, named->counted_pct};
}

static void sample(struct fg_item *item, const struct fg_hud_input *input)
{
    static const struct fg_value missing;

    if (!item->past.counters)
        item->past.counters = calloc(1, sizeof *item->past.counters);
    if (!item->past.counters)
        return;
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        item->past.counters->had[id] = has(item, input, (enum fg_metric_id)id);
    for (unsigned i = 0; i < ROW_LIMIT; i++) {
        struct fg_history **history = &item->past.counters->rows[i];
        const struct fg_value *value = row_at(item, input, i).value;
        if (value && fg_value_ok(value) && !*history)
            *history = calloc(1, sizeof **history);
        if (*history)
            fg_history_add(*history, value ? value : &missing);
    }
}

void fg_counter_history_destroy(struct fg_counter_history *history)
{
    for (unsigned i = 0; i < ROW_LIMIT && history; i++)
        free(history->rows[i]);
    free(history);
}

/* Its row stays while there is no answer, so that the panel keeps its size. */
static bool shows_gpu_answer(const struct fg_item *item, const struct fg_hud_input *input)
{
    return input->design->counts_gpu && has(item, input, FG_GPU_DRAM_PCT);
}

static int height_in(const struct fg_pen *pen, const struct fg_item *item, int room)
{
    const struct fg_hud_input *input = pen->input;

    if (!input->is_main)
        return 0;
    int rows = 2 * has(item, input, FG_GAME_IPC) + shows_gpu_answer(item, input);

    for (unsigned i = 0; i < ROW_LIMIT; i++)
        rows += row_at(item, input, i).value != nullptr;
    rows = FG_MIN(rows, (room - END_HEIGHT) / ROW_HEIGHT);
    return rows > 0 ? rows * ROW_HEIGHT + END_HEIGHT : 0;
}

static void paint_ipc(const struct fg_pen *pen, int line)
{
    const struct fg_value *values = pen->input->snapshot->values;
    const enum fg_cpu_answer answer = fg_cpu_answer_of(values, FG_SOURCE_GAME_PERF);

    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, line, "IPC", FG_COLOUR_CPU, fg_figure(&values[FG_GAME_IPC], 1, 2), "");
    if (answer)
        fg_pen_put_right(pen, pen->right, line, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_TEXT],
                         fg_cpu_answer_text(answer));
    else
        fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, line, "Clock", FG_COLOUR_LABEL,
                       fg_figure(&values[FG_GAME_EFFECTIVE_MHZ], 1000, 2), "GHz");
}

static void paint_misses(const struct fg_pen *pen, int line)
{
    const struct fg_value *values = pen->input->snapshot->values;

    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, line, "Cache", FG_COLOUR_CPU, fg_figure(&values[FG_GAME_CACHE_MPKI], 1, 1),
                   "MPKI");
    fg_pen_reading(pen, FG_HUD_GAME_X - 7, FG_HUD_GAME_VALUE_X - 3, line, "Branch", FG_COLOUR_LABEL,
                   fg_figure(&values[FG_GAME_BRANCH_MPKI], 1, 1), "MPKI");
}

static void paint_gpu_answer(const struct fg_pen *pen, int line)
{
    const char *answer = fg_gpu_answer(pen->input->snapshot->values + FG_FIRST_GPU_METRIC);

    fg_pen_put(pen, pen->left, line, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_GPU], "GPU");
    fg_pen_put_right(pen, pen->right, line, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_TEXT], answer ? answer : FG_DASH);
}

/* A count that was scaled up says from what share of the time. */
static void paint_row(const struct fg_pen *pen, int line, const struct row *row, const struct fg_history *history)
{
    const struct fg_rect area = {pen->right - fg_pen_px(pen, GRAPH_FROM_RIGHT),
                                 fg_pen_px(pen, pen->top + line - GRAPH_HEIGHT + 2), fg_pen_px(pen, GRAPH_WIDTH),
                                 fg_pen_px(pen, GRAPH_HEIGHT)};
    const int gap = fg_pen_px(pen, 3);
    int label_end = area.x - gap;
    struct fg_words share;

    if (fg_value_ok(row->value) && row->counted_pct < 99.5) {
        fg_format(share.characters, sizeof share.characters, "%.0f%%", row->counted_pct);
        label_end =
            fg_pen_put_right(pen, label_end, line, FG_HUD_SMALL_SIZE, pen->inks[FG_COLOUR_LABEL], share.characters) -
            gap;
    }
    fg_pen_put_fitted(pen, pen->left, label_end, line, pen->inks[row->role], row->label);
    fg_pen_history(pen, area, history, 0, pen->inks[row->role]);
    const int unit_x =
        fg_pen_put_right(pen, pen->right, line, FG_HUD_SMALL_SIZE, pen->inks[FG_COLOUR_LABEL], row->unit);
    fg_pen_put_right(pen, unit_x - (*row->unit ? gap : 0), line, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_TEXT],
                     fg_figure_count(row->value).characters);
}

static void paint(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_hud_input *input = pen->input;
    const int end = item->height;
    int line = FIRST_LINE;

    for (int part = 0; part < 2 && has(item, input, FG_GAME_IPC) && line < end; part++, line += ROW_HEIGHT)
        (part ? paint_misses : paint_ipc)(pen, line);
    for (unsigned i = 0; i < ROW_LIMIT && line < end; i++) {
        const struct row row = row_at(item, input, i);
        if (row.value) {
            const struct fg_history *history = item->past.counters ? item->past.counters->rows[i] : nullptr;
            paint_row(pen, line, &row, history ? history : fg_item_history(item, 0));
            line += ROW_HEIGHT;
        }
    }
    if (shows_gpu_answer(item, input) && line < end)
        paint_gpu_answer(pen, line);
}

const struct fg_widget fg_counters_widget = {
    .width = FG_HUD_INNER_WIDTH, .sample = sample, .height_in = height_in, .paint = paint};
