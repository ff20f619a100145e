#include "overlay/hud/cell.h"

#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

void fg_item_remember(struct fg_item *item, int which, const struct fg_value *value)
{
    struct fg_history **history = &item->past.histories[which];

    if (!*history)
        *history = calloc(1, sizeof **history);
    if (*history)
        fg_history_add(*history, value);
}

const struct fg_history *fg_item_history(const struct fg_item *item, int which)
{
    static const struct fg_history empty;
    return item->past.histories[which] ? item->past.histories[which] : &empty;
}

int fg_item_widen(struct fg_item *item, int width)
{
    return item->past.widest = FG_MAX(item->past.widest, width);
}

static enum fg_colour_role role_of_metric(const struct fg_metric *metric)
{
    static const struct {
        const char *part;
        enum fg_colour_role role;
    } roles[] = {
        {"vram_", FG_COLOUR_VRAM}, {"gpu_mem_", FG_COLOUR_VRAM}, {"gpu_", FG_COLOUR_GPU}, {"ram_", FG_COLOUR_RAM},
        {"swap_", FG_COLOUR_RAM},  {"_faults_", FG_COLOUR_RAM},  {"cpu_", FG_COLOUR_CPU}, {"thread_", FG_COLOUR_CPU},
    };

    for (size_t i = 0; i < FG_COUNT(roles); i++)
        if (strstr(metric->name, roles[i].part))
            return roles[i].role;
    if (metric->source == FG_SOURCE_PROCESS || metric->source == FG_SOURCE_GAME_PERF)
        return FG_COLOUR_CPU;
    return metric->source == FG_SOURCE_FRAMES ? FG_COLOUR_FRAME : FG_COLOUR_LABEL;
}

static enum fg_colour_role role_of(const struct fg_cell *cell)
{
    switch (cell->kind) {
    case FG_CELL_METRIC:
        return role_of_metric(&fg_metrics[cell->metric]);
    case FG_CELL_NAMED:
        return cell->named_kind == FG_NAMED_CPU ? FG_COLOUR_CPU : FG_COLOUR_GPU;
    case FG_CELL_DEVICE:
    case FG_CELL_THROTTLING:
        return FG_COLOUR_GPU;
    case FG_CELL_CORES:
    case FG_CELL_THREADS:
        return FG_COLOUR_CPU;
    case FG_CELL_FRAMES:
        return FG_COLOUR_FRAME;
    default:
        return FG_COLOUR_LABEL;
    }
}

struct fg_pixel fg_item_ink(const struct fg_pen *pen, const struct fg_item *item)
{
    return item->cell->has_colour ? fg_pen_ink(pen, item->cell->colour) : pen->inks[role_of(item->cell)];
}

struct fg_pixel fg_item_level_ink(const struct fg_pen *pen, const struct fg_item *item, double number,
                                  struct fg_pixel usual)
{
    const enum fg_level level = fg_cell_level(item->cell, number);

    if (item->cell->has_colours)
        return fg_pen_ink(pen, item->cell->colours[level]);
    return level == FG_LEVEL_OK ? usual : pen->inks[level == FG_LEVEL_WARNING ? FG_COLOUR_WARNING : FG_COLOUR_CRITICAL];
}

const char *fg_cell_usual_label(const struct fg_cell *cell)
{
    static const char *const labels[FG_CELL_KINDS] = {
        [FG_CELL_CLOCK] = "Time",      [FG_CELL_RESOLUTION] = "Resolution",
        [FG_CELL_API] = "API",         [FG_CELL_ENGINE] = "Engine",
        [FG_CELL_DEVICE] = "Device",   [FG_CELL_DRIVER] = "Driver",
        [FG_CELL_WINE] = "Wine",       [FG_CELL_PRESENT_MODE] = "Present mode",
        [FG_CELL_ARCH] = "Arch",       [FG_CELL_PROGRAM] = "Program",
        [FG_CELL_BOUND] = "Bound",     [FG_CELL_THROTTLING] = "Throttling",
        [FG_CELL_ANSWER] = "Counters",
    };

    if (cell->kind == FG_CELL_METRIC)
        return fg_metrics[cell->metric].label;
    if (cell->kind == FG_CELL_NAMED)
        return cell->text;
    return labels[cell->kind] ? labels[cell->kind] : "";
}

const struct fg_value *fg_cell_gpu_values(const struct fg_cell *cell, const struct fg_hud_input *input)
{
    static const struct fg_value none[FG_GPU_METRIC_COUNT];
    const struct fg_snapshot *snapshot = input->snapshot;

    if (cell->gpu >= 0)
        return (unsigned)cell->gpu < snapshot->gpu_count ? snapshot->gpus[cell->gpu].values : none;
    return input->gpu_name ? snapshot->values + FG_FIRST_GPU_METRIC : none;
}

struct fg_words fg_plain_gpu_name(const char *name)
{
    const char *bracket = strstr(name, " (");
    struct fg_words plain;

    fg_format(plain.characters, sizeof plain.characters, "%.*s",
              (int)(bracket ? (size_t)(bracket - name) : strcspn(name, "/")), name);
    return plain;
}

struct fg_pixel fg_bound_ink(const struct fg_pen *pen)
{
    static const enum fg_colour_role roles[FG_BOUND_COUNT] = {FG_COLOUR_LABEL, FG_COLOUR_CPU, FG_COLOUR_GPU,
                                                              FG_COLOUR_FRAME, FG_COLOUR_WARNING};
    return pen->inks[roles[pen->input->bound]];
}
