/* The widgets of the default HUD: its parts, and the place of the frame graph. */
#include "collector/text.h"
#include "overlay/hud/cell.h"

#include <string.h>

/* In the design's pixels, from the top of each part. */
enum {
    CAPTION_LINE = 16,
    FIGURE_LINE = 47,
    FRAME_TIME_X = 98,
    LOW_X = 192,
    HERO_SIZE = 35,
    FIGURE_SIZE = 23,
    FPS_HEIGHT = 52,

    GRAPH_WIDTH = 180,
    SMALL_GRAPH_WIDTH = 118,
    FRAMES_HEIGHT = 50,

    TIME_LINE = 19,
    TIME_TOP = 26,
    TIME_GRAPH_HEIGHT = 24,
    BOUND_WIDTH = 100,
    TIME_HEIGHT = 54,

    CPU_LINE = 18,
    CPU_TOP = 25,
    CPU_GRAPH_HEIGHT = 18,
    TEMP_X = 94,
    THREAD_LINE = 63,
    THREAD_NAME_X = 50,
    CPU_HEIGHT = 68,

    BAR_BELOW_LINE = 7,
    BAR_HEIGHT = 5,
    RAM_HEIGHT = 34,

    GPU_NAME_LINE = 16,
    GPU_LINE = 38,
    GPU_CLOCK_LINE = 60,
    VRAM_LINE = 82,
    GPU_HEIGHT = 99,
};

static void paint_figures(const struct fg_pen *pen, const struct fg_item *)
{
    const struct fg_value *values = pen->input->frame_values;
    const struct fg_pixel plain = pen->inks[FG_COLOUR_TEXT];
    const struct fg_pixel muted = pen->inks[FG_COLOUR_LABEL];
    const int spare = pen->right - fg_pen_x(pen, FG_HUD_INNER_WIDTH);
    const int middle = fg_pen_x(pen, FRAME_TIME_X) + spare / 2;
    const int right = fg_pen_x(pen, LOW_X) + spare;

    fg_pen_put(pen, pen->left, CAPTION_LINE, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_FRAME], fg_metrics[FG_FPS].unit);
    fg_pen_put(pen, fg_pen_x(pen, -1), FIGURE_LINE, HERO_SIZE, plain, fg_figure_rate(&values[FG_FPS]).characters);

    fg_pen_put(pen, middle, CAPTION_LINE, FG_HUD_CAPTION_SIZE, muted, fg_metrics[FG_FRAME_MS].label);
    int end =
        fg_pen_put(pen, middle, FIGURE_LINE, FIGURE_SIZE, plain, fg_figure(&values[FG_FRAME_MS], 1, 2).characters);
    fg_pen_put(pen, end + fg_pen_px(pen, 4), FIGURE_LINE, FG_HUD_CAPTION_SIZE, muted, fg_metrics[FG_FRAME_MS].unit);

    fg_pen_put(pen, right, CAPTION_LINE, FG_HUD_CAPTION_SIZE, muted, fg_metrics[FG_LOW_1PCT_FPS].label);
    fg_pen_put(pen, right, FIGURE_LINE, FIGURE_SIZE, plain, fg_figure_rate(&values[FG_LOW_1PCT_FPS]).characters);
}

const struct fg_widget fg_fps_widget = {.width = FG_HUD_INNER_WIDTH, .height = FPS_HEIGHT, .paint = paint_figures};

/* The graph is as low as a line of text unless it has a row of a panel to itself. */
static bool is_tall(const struct fg_pen *pen, const struct fg_item *item)
{
    return item->is_first && item->is_last && !pen->input->design->look.horizontal;
}

static void measure_frames(const struct fg_pen *pen, struct fg_item *item)
{
    item->shape.body = fg_pen_px(pen, is_tall(pen, item) ? GRAPH_WIDTH : SMALL_GRAPH_WIDTH);
}

static int frames_height(const struct fg_pen *pen, const struct fg_item *item, int room)
{
    return is_tall(pen, item) && room >= FRAMES_HEIGHT ? FRAMES_HEIGHT : FG_ROW_HEIGHT;
}

static void paint_frames(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_look *look = &pen->input->design->look;
    const struct fg_cell *cell = item->cell;
    const bool tall = item->height >= FRAMES_HEIGHT;
    const struct fg_rect area = tall ? fg_pen_strip(pen, 4, item->height - 6) : fg_pen_strip(pen, 1, item->height - 2);
    const float top_ms = cell->max > 0 ? (float)cell->max : pen->input->frame_scale.top_ms;
    struct fg_words top;

    if (area.width <= 0)
        return;
    fg_pen_well(pen, area);
    *pen->graph = (struct fg_graph){area,
                                    top_ms,
                                    pen->input->frame_scale.slow_ms,
                                    1.5F * pen->scale,
                                    FG_RGB(cell->has_colour ? cell->colour : look->colours[FG_COLOUR_FRAME]),
                                    FG_RGB(look->colours[FG_COLOUR_WARNING]),
                                    (float)look->text_opacity};
    if (!tall)
        return;
    fg_canvas_box(pen->canvas, (struct fg_rect){area.x, area.y + area.height / 2, area.width, 1}, 0,
                  fg_fade(pen->inks[FG_COLOUR_TEXT], 0.07F));
    fg_format(top.characters, sizeof top.characters, "%g %s", (double)top_ms, fg_metrics[FG_FRAME_MS].unit);
    fg_pen_put(pen, fg_pen_x(pen, 5), FG_ROW_LINE, FG_HUD_SMALL_SIZE, pen->inks[FG_COLOUR_LABEL], top.characters);
}

const struct fg_widget fg_frames_widget = {
    .measure = measure_frames, .height_in = frames_height, .paint = paint_frames};

static void paint_bound(const struct fg_pen *pen, struct fg_rect area)
{
    const enum fg_bound bound = pen->input->bound;
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, fg_bound_ink(pen));
    struct fg_words text;

    fg_format(text.characters, sizeof text.characters, "%s%s", fg_bound_words[bound].label, bound ? "" : " " FG_DASH);
    fg_canvas_box(pen->canvas, area, fg_pen_px(pen, 5), fg_fade(style.colour, bound ? 0.16F : 0.06F));
    fg_draw_text(pen->canvas, area.x + (area.width - fg_text_width(&style, text.characters)) / 2,
                 area.y + (area.height + style.size * 3 / 4) / 2, &style, text.characters, strlen(text.characters));
}

static void sample_times(struct fg_item *item, const struct fg_hud_input *input)
{
    fg_item_remember(item, 0, &input->frame_values[FG_CPU_MS]);
    fg_item_remember(item, 1, &input->frame_values[fg_hud_gpu_time(input)]);
}

static void paint_times(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_value *values = pen->input->frame_values;
    const enum fg_metric_id gpu_time = fg_hud_gpu_time(pen->input);
    const struct fg_history *cpu_ms = fg_item_history(item, 0);
    const struct fg_history *gpu_ms = fg_item_history(item, 1);
    const int step = FG_MAX(fg_pen_px(pen, 3), 1);
    struct fg_rect area = fg_pen_strip(pen, TIME_TOP, TIME_GRAPH_HEIGHT);
    const int bound_width = fg_pen_px(pen, BOUND_WIDTH);

    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, TIME_LINE, "CPU", FG_COLOUR_CPU, fg_figure(&values[FG_CPU_MS], 1, 1),
                   fg_metrics[FG_CPU_MS].unit);
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, TIME_LINE,
                   gpu_time == FG_GPU_MS ? "GPU" : "GPU " FG_AT_MOST, FG_COLOUR_GPU, fg_figure(&values[gpu_time], 1, 1),
                   fg_metrics[gpu_time].unit);
    paint_bound(pen, (struct fg_rect){area.x + area.width - bound_width, area.y, bound_width, area.height});

    area.width = FG_MAX(area.width - bound_width - fg_pen_px(pen, 6), 0);
    const unsigned shown = (unsigned)(area.width / step + 1);
    const float top_ms = 1.15F * FG_MAX(fg_history_top(cpu_ms, shown), fg_history_top(gpu_ms, shown));
    const struct fg_trace trace = {area, step, FG_MAX(top_ms, 0.01F)};
    fg_pen_well(pen, area);
    fg_draw_history(pen->canvas, &trace, cpu_ms, fg_fade(pen->inks[FG_COLOUR_CPU], 0.14F), pen->inks[FG_COLOUR_CPU]);
    fg_draw_history(pen->canvas, &trace, gpu_ms, fg_fade(pen->inks[FG_COLOUR_GPU], 0.14F), pen->inks[FG_COLOUR_GPU]);
}

const struct fg_widget fg_time_widget = {
    .width = FG_HUD_INNER_WIDTH, .height = TIME_HEIGHT, .sample = sample_times, .paint = paint_times};

static void sample_cpu(struct fg_item *item, const struct fg_hud_input *input)
{
    fg_item_remember(item, 0, &input->snapshot->values[FG_CPU_LOAD_PCT]);
    fg_item_remember(item, 1, &input->snapshot->values[FG_GAME_LOAD_PCT]);
}

static void paint_cpu(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_snapshot *snapshot = pen->input->snapshot;
    const struct fg_value *values = snapshot->values;
    const struct fg_pixel ink = pen->inks[FG_COLOUR_CPU];
    struct fg_rect area = fg_pen_strip(pen, CPU_TOP, CPU_GRAPH_HEIGHT);

    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, CPU_LINE, "Load", FG_COLOUR_CPU, fg_figure(&values[FG_CPU_LOAD_PCT], 1, 0),
                   "%");
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, CPU_LINE, "Game", FG_COLOUR_LABEL,
                   fg_figure(&values[FG_GAME_LOAD_PCT], 1, 0), "%");
    if (values[FG_CPU_TEMP_C].status != FG_UNSUPPORTED) /* many machines have no such sensor */
        fg_pen_reading(pen, 0, TEMP_X, CPU_LINE, "", FG_COLOUR_LABEL, fg_figure(&values[FG_CPU_TEMP_C], 1, 0),
                       FG_DEGREES "C");

    const struct fg_rect bars = {area.x + area.width / 2, area.y, area.width - area.width / 2, area.height};
    const int bars_width = fg_draw_cpu_bars(pen, item, bars);
    area.width -= bars_width ? bars_width + fg_pen_px(pen, 6) : 0;
    fg_pen_well(pen, area);
    const struct fg_trace trace = {area, FG_MAX(fg_pen_px(pen, 3), 1), 100};
    fg_draw_history(pen->canvas, &trace, fg_item_history(item, 1), fg_fade(ink, 0.3F), (struct fg_pixel){});
    fg_draw_history(pen->canvas, &trace, fg_item_history(item, 0), fg_fade(ink, 0.18F), ink);

    fg_pen_reading(pen, 0, FG_HUD_GAME_VALUE_X, THREAD_LINE, "Thread", FG_COLOUR_CPU,
                   fg_figure(&values[FG_BUSIEST_THREAD_PCT], 1, 0), "%");
    if (fg_value_ok(&values[FG_BUSIEST_THREAD_PCT]) && snapshot->thread_count)
        fg_paint_thread_name(pen, fg_pen_x(pen, THREAD_NAME_X), fg_pen_x(pen, FG_HUD_GAME_VALUE_X - 5), THREAD_LINE,
                             snapshot->threads);
}

const struct fg_widget fg_cpu_widget = {
    .width = FG_HUD_INNER_WIDTH, .height = CPU_HEIGHT, .sample = sample_cpu, .paint = paint_cpu};

/* `ids` are what is used, the total and the game's part. */
static void paint_memory(const struct fg_pen *pen, int line, const char *label, enum fg_colour_role role,
                         const enum fg_metric_id ids[3])
{
    const struct fg_value *values = pen->input->snapshot->values;
    const struct fg_value *used = &values[ids[0]];
    const struct fg_value *total = &values[ids[1]];
    const struct fg_value *game = &values[ids[2]];
    const struct fg_rect track = fg_pen_strip(pen, line + BAR_BELOW_LINE, BAR_HEIGHT);
    const bool small_game = game->number < 999.5;
    struct fg_words of_total;

    fg_format(of_total.characters, sizeof of_total.characters, "/ %s GiB",
              fg_figure(total, 1024, total->number < 9.95 * 1024).characters);
    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, line, label, role, fg_figure(used, 1024, 1), of_total.characters);
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, line, "Game", FG_COLOUR_LABEL,
                   small_game ? fg_figure(game, 1, 0) : fg_figure(game, 1024, 2), small_game ? "MiB" : "GiB");

    fg_pen_track(pen, track);
    if (fg_value_ok(total) && fg_value_ok(used))
        fg_pen_share(pen, track, used->number, total->number, fg_fade(pen->inks[role], 0.5F));
    if (fg_value_ok(total) && fg_value_ok(game))
        fg_pen_share(pen, track, game->number, total->number, pen->inks[role]);
}

static void paint_ram(const struct fg_pen *pen, const struct fg_item *)
{
    paint_memory(pen, FG_ROW_LINE, "RAM", FG_COLOUR_RAM,
                 (enum fg_metric_id[]){FG_RAM_USED_MIB, FG_RAM_TOTAL_MIB, FG_GAME_RAM_MIB});
}

const struct fg_widget fg_ram_widget = {.width = FG_HUD_INNER_WIDTH, .height = RAM_HEIGHT, .paint = paint_ram};

static int gpu_height(const struct fg_pen *pen, const struct fg_item *, int)
{
    return pen->input->snapshot->main_gpu && pen->input->gpu_name ? GPU_HEIGHT : 0;
}

static void paint_gpu(const struct fg_pen *pen, const struct fg_item *)
{
    const struct fg_value *values = pen->input->snapshot->values;
    const char *limit = fg_gpu_throttling(values + FG_FIRST_GPU_METRIC);
    const int limit_x = fg_pen_put_right(pen, pen->right, GPU_NAME_LINE, FG_HUD_CAPTION_SIZE,
                                         pen->inks[FG_COLOUR_WARNING], limit ? limit : "");

    fg_pen_put_fitted(pen, pen->left, limit_x - fg_pen_px(pen, limit ? 6 : 0), GPU_NAME_LINE, pen->inks[FG_COLOUR_GPU],
                      fg_plain_gpu_name(pen->input->gpu_name).characters);
    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, GPU_LINE, "Load", FG_COLOUR_GPU, fg_figure(&values[FG_GPU_LOAD_PCT], 1, 0),
                   "%");
    fg_pen_reading(pen, 0, TEMP_X, GPU_LINE, "", FG_COLOUR_LABEL, fg_figure(&values[FG_GPU_TEMP_C], 1, 0),
                   FG_DEGREES "C");
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, GPU_LINE, "Game", FG_COLOUR_LABEL,
                   fg_figure(&values[FG_GAME_GPU_LOAD_PCT], 1, 0), "%");
    fg_pen_reading(pen, 0, FG_HUD_VALUE_X, GPU_CLOCK_LINE, "Clock", FG_COLOUR_GPU,
                   fg_figure(&values[FG_GPU_CLOCK_MHZ], 1, 0), "MHz");
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, GPU_CLOCK_LINE, "Power", FG_COLOUR_LABEL,
                   fg_figure(&values[FG_GPU_POWER_W], 1, 0), "W");
    paint_memory(pen, VRAM_LINE, "VRAM", FG_COLOUR_VRAM,
                 (enum fg_metric_id[]){FG_VRAM_USED_MIB, FG_VRAM_TOTAL_MIB, FG_GAME_VRAM_MIB});
}

const struct fg_widget fg_gpu_widget = {.width = FG_HUD_INNER_WIDTH, .height_in = gpu_height, .paint = paint_gpu};
