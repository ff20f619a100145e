#include "overlay/hud/counters.h"

#include "collector/gpu/answer.h"
#include "collector/perf/answer.h"
#include "collector/text.h"

#include <stdlib.h>

enum { ROW_HEIGHT = 21, FIRST_LINE = 13, END_HEIGHT = 4, GRAPH_X = 128, GRAPH_WIDTH = 50, GRAPH_HEIGHT = 14 };

static const enum fg_metric_id gpu_metrics[] = {
    FG_VERTICES_PER_FRAME,    FG_PRIMITIVES_PER_FRAME,       FG_FRAGMENTS_PER_FRAME,
    FG_OVERDRAW_RATIO,        FG_COMPUTE_PER_FRAME,          FG_SUBMITS_PER_FRAME,
    FG_BUILD_COUNT,           FG_GPU_SM_ACTIVE_PCT,          FG_GPU_SM_OCCUPANCY_PCT,
    FG_GPU_DRAM_PCT,          FG_GPU_PCIE_RECEIVE_MIB_PER_S, FG_GPU_PCIE_SEND_MIB_PER_S,
    FG_GAME_GPU_GRAPHICS_PCT, FG_GAME_GPU_COMPUTE_PCT,       FG_GAME_GPU_COPY_PCT,
    FG_GAME_GPU_VIDEO_PCT,
};

_Static_assert(FG_COUNT(gpu_metrics) + FG_NAMED_KINDS * FG_NAMED_LIMIT == FG_COUNTER_ROW_LIMIT, "each has a history");

struct row {
    const struct fg_value *value; /* NULL if the row is not shown */
    const char *label, *unit;
    struct fg_pixel colour;
    double counted_pct;
};

static bool is_possible(const struct fg_value *value)
{
    return value->status != FG_UNSUPPORTED && value->status != FG_DENIED;
}

/* What was asked for by name comes first, and is shown even if it is missing. */
static struct row row_at(const struct fg_counter_history *history, const struct fg_snapshot *snapshot, unsigned index)
{
    const unsigned kind = index / FG_NAMED_LIMIT;

    if (kind >= FG_NAMED_KINDS) {
        const enum fg_metric_id id = gpu_metrics[index - FG_NAMED_KINDS * FG_NAMED_LIMIT];
        const bool shown = history->shows_gpu && is_possible(&snapshot->values[id]);
        return (struct row){shown ? &snapshot->values[id] : NULL, fg_metrics[id].label, fg_metrics[id].unit,
                            FG_GPU_COLOUR, 100};
    }
    if (index % FG_NAMED_LIMIT >= snapshot->named[kind].count)
        return (struct row){0};
    const struct fg_named *named = &snapshot->named[kind].items[index % FG_NAMED_LIMIT];
    return (struct row){&named->value, named->name, kind == FG_NAMED_CPU ? "/s" : "/frame",
                        kind == FG_NAMED_CPU ? FG_CPU_COLOUR : FG_GPU_COLOUR, named->counted_pct};
}

void fg_counter_history_add(struct fg_counter_history *history, const struct fg_snapshot *snapshot)
{
    static const struct fg_value missing;

    for (unsigned i = 0; i < FG_COUNTER_ROW_LIMIT; i++) {
        const struct fg_value *value = row_at(history, snapshot, i).value;
        if (value && fg_value_ok(value) && !history->rows[i])
            history->rows[i] = calloc(1, sizeof *history->rows[i]);
        if (history->rows[i])
            fg_history_add(history->rows[i], value ? value : &missing);
    }
}

void fg_counter_history_finish(struct fg_counter_history *history)
{
    for (unsigned i = 0; i < FG_COUNTER_ROW_LIMIT; i++)
        free(history->rows[i]);
    *history = (struct fg_counter_history){0};
}

static bool shows_cpu(const struct fg_hud_input *input)
{
    return is_possible(&input->snapshot->values[FG_GAME_IPC]);
}

/* Its row stays while there is no answer, so that the panel keeps its size. */
static bool shows_gpu_answer(const struct fg_hud_input *input)
{
    return input->counters->shows_gpu && is_possible(&input->snapshot->values[FG_GPU_DRAM_PCT]);
}

int fg_counters_height(const struct fg_hud_input *input, int room)
{
    if (!input->counters)
        return 0;
    int rows = 2 * shows_cpu(input) + shows_gpu_answer(input);

    for (unsigned i = 0; i < FG_COUNTER_ROW_LIMIT; i++)
        rows += row_at(input->counters, input->snapshot, i).value != NULL;
    rows = FG_MIN(rows, (room - END_HEIGHT) / ROW_HEIGHT);
    return rows > 0 ? rows * ROW_HEIGHT + END_HEIGHT : 0;
}

static int right_edge(const struct fg_pen *pen)
{
    return fg_pen_px(pen, FG_HUD_WIDTH - FG_HUD_PADDING);
}

static void paint_ipc(const struct fg_pen *pen, int line)
{
    const struct fg_value *values = pen->input->snapshot->values;
    const enum fg_cpu_answer answer = fg_cpu_answer_of(values, FG_SOURCE_GAME_PERF);

    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, line, "IPC", FG_CPU_COLOUR,
                   fg_figure(&values[FG_GAME_IPC], 1, 2), "");
    if (answer)
        fg_pen_put_right(pen, right_edge(pen), line, FG_HUD_CAPTION_SIZE, FG_WHITE, fg_cpu_answer_text(answer));
    else
        fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, line, "Clock", FG_MUTED,
                       fg_figure(&values[FG_GAME_EFFECTIVE_MHZ], 1000, 2), "GHz");
}

static void paint_misses(const struct fg_pen *pen, int line)
{
    const struct fg_value *values = pen->input->snapshot->values;

    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, line, "Cache", FG_CPU_COLOUR,
                   fg_figure(&values[FG_GAME_CACHE_MPKI], 1, 1), "MPKI");
    fg_pen_reading(pen, FG_HUD_GAME_X - 7, FG_HUD_GAME_VALUE_X - 3, line, "Branch", FG_MUTED,
                   fg_figure(&values[FG_GAME_BRANCH_MPKI], 1, 1), "MPKI");
}

static void paint_gpu_answer(const struct fg_pen *pen, int line)
{
    const char *answer = fg_gpu_answer(pen->input->snapshot->values + FG_FIRST_GPU_METRIC);

    fg_pen_put(pen, fg_pen_px(pen, FG_HUD_PADDING), line, FG_HUD_CAPTION_SIZE, FG_GPU_COLOUR, "GPU");
    fg_pen_put_right(pen, right_edge(pen), line, FG_HUD_CAPTION_SIZE, FG_WHITE, answer ? answer : FG_DASH);
}

/* A count that was scaled up says from what share of the time. */
static void paint_row(const struct fg_pen *pen, int line, const struct row *row, const struct fg_history *history)
{
    const struct fg_rect area = {fg_pen_px(pen, GRAPH_X), fg_pen_px(pen, line - GRAPH_HEIGHT + 2),
                                 fg_pen_px(pen, GRAPH_WIDTH), fg_pen_px(pen, GRAPH_HEIGHT)};
    const int step = FG_MAX(fg_pen_px(pen, 2), 1);
    const int gap = fg_pen_px(pen, 3);
    int label_end = area.x - gap;
    struct fg_words share;

    if (fg_value_ok(row->value) && row->counted_pct < 99.5) {
        fg_format(share.characters, sizeof share.characters, "%.0f%%", row->counted_pct);
        label_end = fg_pen_put_right(pen, label_end, line, FG_HUD_SMALL_SIZE, FG_MUTED, share.characters) - gap;
    }
    fg_pen_put_fitted(pen, fg_pen_px(pen, FG_HUD_PADDING), label_end, line, row->colour, row->label);
    fg_pen_well(pen, area);
    if (history) {
        const float top = 1.15F * fg_history_top(history, (unsigned)(area.width / step + 1));
        fg_draw_history(pen->canvas, &(struct fg_trace){area, step, top > 0 ? top : 1}, history,
                        fg_fade(row->colour, 0.2F), row->colour);
    }
    const int unit_x = fg_pen_put_right(pen, right_edge(pen), line, FG_HUD_SMALL_SIZE, FG_MUTED, row->unit);
    fg_pen_put_right(pen, unit_x - (*row->unit ? gap : 0), line, FG_HUD_CAPTION_SIZE, FG_WHITE,
                     fg_figure_count(row->value).characters);
}

void fg_counters_paint(const struct fg_pen *pen, int top, int height)
{
    const struct fg_hud_input *input = pen->input;
    const int end = top + height - END_HEIGHT;
    int line = top + FIRST_LINE;

    if (!height)
        return;
    for (int part = 0; part < 2 && shows_cpu(input) && line < end; part++, line += ROW_HEIGHT)
        (part ? paint_misses : paint_ipc)(pen, line);
    for (unsigned i = 0; i < FG_COUNTER_ROW_LIMIT && line < end; i++) {
        const struct row row = row_at(input->counters, input->snapshot, i);
        if (row.value) {
            paint_row(pen, line, &row, input->counters->rows[i]);
            line += ROW_HEIGHT;
        }
    }
    if (shows_gpu_answer(input) && line < end)
        paint_gpu_answer(pen, line);
}
