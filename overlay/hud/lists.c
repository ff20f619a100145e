/* The widgets that list the CPUs and the game's threads. */
#include "collector/text.h"
#include "overlay/hud/cell.h"

#include <string.h>

static constexpr int LINE_HEIGHT = 16;
static constexpr int FIRST_LINE = 15;
static constexpr int END_HEIGHT = 4;
static constexpr int BAR_HEIGHT = 5;
static constexpr int CORE_WIDTH = 74;
static constexpr int CLOCK_WIDTH = 44;
static constexpr int CORE_GAP = 12;
static constexpr int BARS_HEIGHT = 17;
static constexpr int USUAL_THREADS = 5;
static constexpr int MOST_THREADS = 32;

static int height_of(int lines, int room)
{
    lines = FG_MIN(lines, (room - END_HEIGHT) / LINE_HEIGHT);
    return lines > 0 ? lines * LINE_HEIGHT + END_HEIGHT : 0;
}

/* A bar from `x`, and a percentage that ends at `right`. A negative load is missing. */
static void paint_load(const struct fg_pen *pen, const struct fg_item *item, int x, int right, int line, float load_pct,
                       float strength)
{
    const struct fg_value load = {load_pct, load_pct < 0 ? FG_STALE : FG_OK, ""};
    const struct fg_pixel plain = pen->inks[FG_COLOUR_TEXT];
    const int figure_end = fg_pen_put_right(pen, right, line, FG_HUD_SMALL_SIZE, pen->inks[FG_COLOUR_LABEL], "%") - 1;
    struct fg_rect track = fg_pen_strip(pen, line - BAR_HEIGHT - 2, BAR_HEIGHT);

    fg_pen_put_right(pen, figure_end, line, FG_HUD_CAPTION_SIZE,
                     fg_fade(load_pct < 0 ? plain : fg_item_level_ink(pen, item, load_pct, plain), strength),
                     fg_figure(&load, 1, 0).characters);
    track.x = x;
    track.width = figure_end - fg_pen_width(pen, FG_HUD_CAPTION_SIZE, "888") - fg_pen_px(pen, 2) - x;
    fg_pen_track(pen, track);
    fg_pen_share(pen, track, load_pct, 100,
                 fg_fade(fg_item_level_ink(pen, item, load_pct, fg_item_ink(pen, item)), strength));
}

static int core_columns(const struct fg_pen *pen, const struct fg_item *item)
{
    const int pitch = fg_pen_px(pen, CORE_WIDTH + item->past.was_filled * CLOCK_WIDTH + CORE_GAP - 2);
    const int cpus = (int)pen->input->snapshot->topology.cpus;

    return FG_MAX(FG_MIN((pen->right - pen->left + fg_pen_px(pen, CORE_GAP)) / pitch, cpus), 1);
}

static void measure_cores(const struct fg_pen *pen, struct fg_item *item)
{
    const int cpus = (int)pen->input->snapshot->topology.cpus;

    item->past.was_filled |= fg_value_ok(&pen->input->snapshot->values[FG_CPU_CLOCK_MHZ]);
    item->shape.body = fg_pen_px(pen, item->cell->form == FG_AS_BAR ? FG_CLAMP(cpus * 6, 24, 160) : FG_HUD_INNER_WIDTH);
}

static int cores_height(const struct fg_pen *pen, const struct fg_item *item, int room)
{
    const int columns = core_columns(pen, item);

    if (item->cell->form == FG_AS_BAR)
        return FG_ROW_HEIGHT;
    return height_of(FG_MAX(((int)pen->input->snapshot->topology.cpus + columns - 1) / columns, 1), room);
}

static void paint_core(const struct fg_pen *pen, const struct fg_item *item, unsigned id, int x, int right, int line)
{
    const struct fg_snapshot *snapshot = pen->input->snapshot;
    const struct fg_cpu *cpu = &snapshot->cpus[id];
    const struct fg_value clock = {cpu->clock_mhz, cpu->clock_mhz > 0 ? FG_OK : FG_STALE, ""};
    const int name_end = x + fg_pen_width(pen, FG_HUD_SMALL_SIZE, snapshot->cpu_span > 100 ? "888" : "88");
    struct fg_words text;

    fg_format(text.characters, sizeof text.characters, "%u", id);
    fg_pen_put_right(pen, name_end, line, FG_HUD_SMALL_SIZE, fg_item_ink(pen, item), text.characters);
    if (item->past.was_filled) {
        fg_format(text.characters, sizeof text.characters, "%s GHz", fg_figure(&clock, 1000, 1).characters);
        fg_pen_put_right(pen, right, line, FG_HUD_SMALL_SIZE, pen->inks[FG_COLOUR_LABEL], text.characters);
        right -= fg_pen_width(pen, FG_HUD_SMALL_SIZE, "8.8 GHz") + fg_pen_px(pen, 5);
    }
    paint_load(pen, item, name_end + fg_pen_px(pen, 4), right, line, cpu->has_load ? cpu->load_pct : -1,
               fg_snapshot_cpu_barred(snapshot, id) ? 0.4F : 1);
}

static void paint_cores(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_snapshot *snapshot = pen->input->snapshot;
    const int columns = core_columns(pen, item);
    const int gap = fg_pen_px(pen, CORE_GAP);
    const int pitch = (pen->right - pen->left + gap) / columns;
    const int most = (item->height - END_HEIGHT) / LINE_HEIGHT * columns;
    int shown = 0;

    if (!snapshot->topology.cpus) {
        fg_pen_put(pen, pen->left, FIRST_LINE, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_TEXT], FG_DASH);
        return;
    }
    if (item->cell->form == FG_AS_BAR) {
        fg_draw_cpu_bars(pen, item, fg_pen_strip(pen, 3, BARS_HEIGHT));
        return;
    }
    for (unsigned id = 0; id < snapshot->cpu_span && shown < most; id++) {
        if (!snapshot->cpus[id].online)
            continue;
        const int x = pen->left + shown % columns * pitch;
        paint_core(pen, item, id, x, x + pitch - gap, FIRST_LINE + shown++ / columns * LINE_HEIGHT);
    }
}

const struct fg_widget fg_cores_widget = {.measure = measure_cores, .height_in = cores_height, .paint = paint_cores};

void fg_paint_thread_name(const struct fg_pen *pen, int x, int right, int line, const struct fg_game_thread *thread)
{
    const char *kind = fg_topology_kind_of(&pen->input->snapshot->topology, thread->last_cpu);
    const int gap = fg_pen_px(pen, 6);
    struct fg_words core;

    fg_format(core.characters, sizeof core.characters, "%s%s", kind, strlen(kind) == 1 ? "-core" : "");
    right -= *kind ? fg_pen_width(pen, FG_HUD_CAPTION_SIZE, core.characters) + gap : 0;
    x = fg_pen_put_fitted(pen, x, right, line, pen->inks[FG_COLOUR_TEXT], thread->name);
    fg_pen_put(pen, x + gap, line, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_CPU], core.characters);
}

/* Lines that the game has no threads for yet take no room, and none is given back. */
static void measure_threads(const struct fg_pen *pen, struct fg_item *item)
{
    const int wanted = item->cell->max > 0 ? (int)FG_CLAMP(item->cell->max, 1, MOST_THREADS) : USUAL_THREADS;

    fg_item_widen(item, FG_CLAMP((int)pen->input->snapshot->thread_count, 1, wanted));
}

static int threads_height(const struct fg_pen *, const struct fg_item *item, int room)
{
    return height_of(item->past.widest, room);
}

static void paint_threads(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_snapshot *snapshot = pen->input->snapshot;
    const int lines = FG_MIN((item->height - END_HEIGHT) / LINE_HEIGHT, item->past.widest);
    const int bar_x = FG_MIN(fg_pen_x(pen, FG_HUD_GAME_X), pen->right - fg_pen_px(pen, 60));

    if (!snapshot->thread_count)
        fg_pen_put(pen, pen->left, FIRST_LINE, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_TEXT], FG_DASH);
    for (int i = 0; i < FG_MIN(lines, (int)snapshot->thread_count); i++) {
        const int line = FIRST_LINE + i * LINE_HEIGHT;
        fg_paint_thread_name(pen, pen->left, bar_x - fg_pen_px(pen, 5), line, &snapshot->threads[i]);
        paint_load(pen, item, bar_x, pen->right, line, snapshot->threads[i].cpu_pct, 1);
    }
}

const struct fg_widget fg_threads_widget = {
    .width = 220, .measure = measure_threads, .height_in = threads_height, .paint = paint_threads};
