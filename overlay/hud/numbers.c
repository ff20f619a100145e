/* The widget of a metric or an event: its figure, and after that its bar or graph. */
#include "collector/text.h"
#include "collector/wholes.h"
#include "overlay/hud/cell.h"

#include <string.h>

enum { GAUGE_WIDTH = 64, BAR_HEIGHT = 8, GRAPH_HEIGHT = 17 };

#define GIB_FROM_MIB 999.5

struct reading {
    struct fg_words figure;
    const char *unit;
    const char *wide_figure, *wide_unit; /* what there must be room for */
};

static const struct fg_value *value_of_metric(const struct fg_cell *cell, enum fg_metric_id id,
                                              const struct fg_hud_input *input)
{
    if (id == FG_HITCH_COUNT)
        return &input->hitch_count;
    if (fg_metrics[id].source == FG_SOURCE_GPU)
        return &fg_cell_gpu_values(cell, input)[(int)id - FG_FIRST_GPU_METRIC];
    return fg_metrics[id].source == FG_SOURCE_FRAMES ? &input->frame_values[id] : &input->snapshot->values[id];
}

/* Intel's and the SoC drivers count no load of the whole GPU, but they do count the game's. */
static bool shows_games_share(const struct fg_cell *cell, const struct fg_hud_input *input)
{
    return cell->kind == FG_CELL_METRIC && cell->metric == FG_GPU_LOAD_PCT &&
           value_of_metric(cell, FG_GPU_LOAD_PCT, input)->status == FG_UNSUPPORTED &&
           value_of_metric(cell, FG_GAME_GPU_LOAD_PCT, input)->status != FG_UNSUPPORTED;
}

static struct fg_value value_of(const struct fg_cell *cell, const struct fg_hud_input *input)
{
    if (cell->kind == FG_CELL_METRIC)
        return *value_of_metric(cell, shows_games_share(cell, input) ? FG_GAME_GPU_LOAD_PCT : cell->metric, input);
    const struct fg_named *named = fg_named_find(&input->snapshot->named[cell->named_kind], cell->text);
    const bool is_ours = input->is_main || cell->named_kind == FG_NAMED_CPU;
    return named && is_ours ? fg_named_value(named, cell->named_part) : (struct fg_value){};
}

static const char *unit_of(const struct fg_cell *cell)
{
    static const char *const named[FG_NAMED_KINDS][FG_NAMED_PARTS] = {{"/s", "%", ""}, {"/frame", "%", ""}};

    return cell->kind == FG_CELL_METRIC ? fg_metrics[cell->metric].unit : named[cell->named_kind][cell->named_part];
}

static struct reading read_out(const struct fg_cell *cell, const struct fg_value *value)
{
    const char *unit = unit_of(cell);
    const int decimals = cell->kind == FG_CELL_METRIC ? fg_metrics[cell->metric].decimals : 2;

    if (!strcmp(unit, "FPS"))
        return (struct reading){fg_figure_rate(value), unit, "888", unit};
    if (!strcmp(unit, "%"))
        return (struct reading){fg_figure(value, 1, cell->metric == FG_OWN_CPU_PCT ? 1 : 0), unit, "888", unit};
    if (!strcmp(unit, "C"))
        return (struct reading){fg_figure(value, 1, 0), FG_DEGREES "C", "888", FG_DEGREES "C"};
    if (!strcmp(unit, "MiB") && fg_value_ok(value) && value->number >= GIB_FROM_MIB)
        return (struct reading){fg_figure(value, 1024, 1), "GiB", "88.8", unit};
    if (!strcmp(unit, "MiB"))
        return (struct reading){fg_figure(value, 1, 0), unit, "88.8", unit};
    if (!*unit || *unit == '/')
        return (struct reading){fg_figure_count(value), unit, *unit || cell->kind == FG_CELL_NAMED ? "88.8M" : "888",
                                unit};
    const int most = !strcmp(unit, "W") || !strcmp(unit, "MiB/s") ? 1 : 2;
    return (struct reading){fg_figure(value, 1, FG_MIN(decimals, most)), unit, decimals ? "88.8" : "8888", unit};
}

/* A unit that the label has said is left out, as in "FPS 60". */
static struct reading reading_of(const struct fg_item *item, const struct fg_hud_input *input,
                                 const struct fg_value *value)
{
    struct reading reading = read_out(item->cell, value);

    if (shows_games_share(item->cell, input))
        reading.unit = reading.wide_unit = "% game";
    else if (!strcmp(reading.unit, "FPS") && fg_has_word(item->label, ' ', reading.unit))
        reading.unit = "";
    return reading;
}

/* The value at which a bar is full; 0 if there is no natural one. */
static double full_of(const struct fg_cell *cell, const struct fg_hud_input *input)
{
    const enum fg_metric_id id = cell->kind == FG_CELL_METRIC ? fg_metric_whole(cell->metric) : cell->metric;
    const struct fg_value *whole = id == cell->metric ? nullptr : value_of_metric(cell, id, input);

    if (cell->max > 0)
        return cell->max;
    if (whole && fg_value_ok(whole))
        return whole->number;
    return (!strcmp(unit_of(cell), "%") && !fg_metric_is_of_one_cpu(cell->metric)) || !strcmp(unit_of(cell), "C") ? 100
                                                                                                                  : 0;
}

static void sample(struct fg_item *item, const struct fg_hud_input *input)
{
    if (item->cell->form == FG_AS_NUMBER)
        return;
    const struct fg_value value = value_of(item->cell, input);
    fg_item_remember(item, 0, &value);
}

/* Frame statistics are missing only until there are frames. A stale value may yet turn out to be unsupported. */
static bool is_filled(const struct fg_item *item, const struct fg_hud_input *input)
{
    const struct fg_cell *cell = item->cell;
    const struct fg_value value = value_of(cell, input);

    if (cell->kind == FG_CELL_METRIC && cell->metric <= FG_MAX_FRAME_MS)
        return true;
    if (cell->metric == FG_SWAP_USED_MIB)
        return full_of(cell, input) > 0;
    return fg_value_ok(&value) || value.status == FG_ASLEEP;
}

static void measure(const struct fg_pen *pen, struct fg_item *item)
{
    const struct fg_value value = value_of(item->cell, pen->input);
    const struct reading reading = reading_of(item, pen->input, &value);

    item->shape.body = item->cell->form == FG_AS_NUMBER ? 0 : fg_pen_px(pen, GAUGE_WIDTH);
    if (item->repeats)
        return;
    fg_item_widen(item, fg_pen_width(pen, FG_HUD_VALUE_SIZE, reading.wide_figure));
    item->shape.figure = fg_item_widen(item, fg_pen_width(pen, FG_HUD_VALUE_SIZE, reading.figure.characters));
    if (*reading.unit)
        item->shape.unit = fg_pen_px(pen, FG_HUD_UNIT_GAP) + fg_pen_width(pen, FG_HUD_CAPTION_SIZE, reading.wide_unit);
}

static void paint_figure(const struct fg_pen *pen, const struct fg_item *item, const struct fg_value *value)
{
    const struct reading reading = reading_of(item, pen->input, value);
    const struct fg_pixel plain = pen->inks[FG_COLOUR_TEXT];
    const int width = fg_pen_width(pen, FG_HUD_VALUE_SIZE, reading.figure.characters);
    const int x = pen->input->design->has_parts ? item->figure_x : item->figure_end - width;

    fg_pen_put(pen, x, FG_ROW_LINE, FG_HUD_VALUE_SIZE,
               fg_value_ok(value) ? fg_item_level_ink(pen, item, value->number, plain) : plain,
               reading.figure.characters);
    fg_pen_put(pen, x + width + fg_pen_px(pen, FG_HUD_UNIT_GAP), FG_ROW_LINE, FG_HUD_CAPTION_SIZE,
               pen->inks[FG_COLOUR_LABEL], reading.unit);
}

static void paint(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_value value = value_of(item->cell, pen->input);
    const struct fg_history *history = fg_item_history(item, 0);

    if (item->shape.figure)
        paint_figure(pen, item, &value);
    if (item->cell->form == FG_AS_NUMBER)
        return;

    const double full = full_of(item->cell, pen->input);
    const struct fg_pixel own = fg_item_ink(pen, item);
    const struct fg_pixel ink = fg_value_ok(&value) ? fg_item_level_ink(pen, item, value.number, own) : own;
    if (item->cell->form == FG_AS_GRAPH) {
        fg_pen_history(pen, fg_pen_strip(pen, 3, GRAPH_HEIGHT), history, (float)full, ink);
        return;
    }
    const struct fg_rect track = fg_pen_strip(pen, FG_ROW_LINE - BAR_HEIGHT - 1, BAR_HEIGHT);
    fg_pen_track(pen, track);
    if (fg_value_ok(&value))
        fg_pen_share(pen, track, value.number, full > 0 ? full : fg_history_top(history, FG_HISTORY_LENGTH), ink);
}

const struct fg_widget fg_number_widget = {
    .height = FG_ROW_HEIGHT, .sample = sample, .is_filled = is_filled, .measure = measure, .paint = paint};
