#include "overlay/hud/layout.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "overlay/hud/counters.h"
#include "overlay/hud/graph.h"

#include <stdlib.h>
#include <string.h>

/* The design, in pixels at scale 1. Heights count from the panel's top; text stands on its line. */
enum {
    MARGIN = 10,
    RADIUS = 10,
    CAPTION_LINE = 22,
    FIGURE_LINE = 53,
    FRAME_TIME_X = 110,
    LOW_X = 204,
    GRAPH_TOP = 62,
    GRAPH_HEIGHT = 44,
    HITCH_LINE = 123,
    SHORT_HEIGHT = 134, /* where the panel ends in a window too low for the rest */
    TIME_LINE = 147,
    TIME_TOP = 154,
    TIME_HEIGHT = 24,
    BOUND_WIDTH = 100,
    CPU_LINE = 200,
    CPU_TOP = 207,
    CPU_HEIGHT = 18,
    TEMP_X = 106,
    THREAD_LINE = 245,
    THREAD_NAME_X = 62,
    RAM_LINE = 267,
    BAR_BELOW_LINE = 7,
    BAR_HEIGHT = 5,
    HEIGHT = 290,
    GPU_NAME_LINE = 300,
    GPU_LINE = 322,
    GPU_CLOCK_LINE = 344,
    VRAM_LINE = 366,
    HEIGHT_WITH_GPU = 389,
    HERO_SIZE = 35,
    FIGURE_SIZE = 23,
};

#define BACKGROUND fg_fade(FG_RGB(0x0c1018), 0.9F)
static void paint_figures(const struct fg_pen *pen)
{
    const struct fg_value *values = pen->input->frame_values;
    const int left = fg_pen_px(pen, FG_HUD_PADDING);
    const int middle = fg_pen_px(pen, FRAME_TIME_X);
    const int right = fg_pen_px(pen, LOW_X);

    fg_pen_put(pen, left, CAPTION_LINE, FG_HUD_CAPTION_SIZE, FG_FRAME_COLOUR, fg_metrics[FG_FPS].unit);
    fg_pen_put(pen, left - fg_pen_px(pen, 1), FIGURE_LINE, HERO_SIZE, FG_WHITE,
               fg_figure_rate(&values[FG_FPS]).characters);

    fg_pen_put(pen, middle, CAPTION_LINE, FG_HUD_CAPTION_SIZE, FG_MUTED, fg_metrics[FG_FRAME_MS].label);
    int end =
        fg_pen_put(pen, middle, FIGURE_LINE, FIGURE_SIZE, FG_WHITE, fg_figure(&values[FG_FRAME_MS], 1, 2).characters);
    fg_pen_put(pen, end + fg_pen_px(pen, 4), FIGURE_LINE, FG_HUD_CAPTION_SIZE, FG_MUTED, fg_metrics[FG_FRAME_MS].unit);

    fg_pen_put(pen, right, CAPTION_LINE, FG_HUD_CAPTION_SIZE, FG_MUTED, fg_metrics[FG_LOW_1PCT_FPS].label);
    fg_pen_put(pen, right, FIGURE_LINE, FIGURE_SIZE, FG_WHITE, fg_figure_rate(&values[FG_LOW_1PCT_FPS]).characters);
}

static struct fg_graph paint_graph_frame(const struct fg_pen *pen)
{
    const struct fg_frame_scale scale = pen->input->frame_scale;
    const struct fg_rect area = fg_pen_strip(pen, GRAPH_TOP, GRAPH_HEIGHT);
    struct fg_words top;

    fg_pen_well(pen, area);
    fg_canvas_box(pen->canvas, (struct fg_rect){area.x, area.y + area.height / 2, area.width, 1}, 0,
                  fg_fade(FG_WHITE, 0.07F));
    fg_format(top.characters, sizeof top.characters, "%g %s", (double)scale.top_ms, fg_metrics[FG_FRAME_MS].unit);
    fg_pen_put(pen, area.x + fg_pen_px(pen, 5), GRAPH_TOP + 13, FG_HUD_SMALL_SIZE, FG_MUTED, top.characters);
    return (struct fg_graph){area, scale.top_ms, scale.slow_ms, 1.5F * pen->scale};
}

static struct fg_words age_of(int64_t ns)
{
    const int seconds = (int)(ns / FG_SECOND);
    struct fg_words text;

    fg_format(text.characters, sizeof text.characters, "%d %s ago", seconds < 100 ? seconds : seconds / 60,
              seconds < 100 ? "s" : "min");
    return text;
}

/* It fades once it is old news. */
static void paint_hitch(const struct fg_pen *pen)
{
    const struct fg_hitch *hitch = pen->input->hitch;
    const int left = fg_pen_px(pen, FG_HUD_PADDING);
    struct fg_words text;

    if (!hitch) {
        fg_pen_put(pen, left, HITCH_LINE, FG_HUD_CAPTION_SIZE, fg_fade(FG_MUTED, 0.6F), "No hitches");
        return;
    }
    fg_hitch_describe(hitch, text.characters, sizeof text.characters);
    const int right = fg_pen_put_right(pen, fg_pen_px(pen, FG_HUD_WIDTH - FG_HUD_PADDING), HITCH_LINE,
                                       FG_HUD_SMALL_SIZE, FG_MUTED, age_of(pen->input->hitch_age_ns).characters);
    fg_pen_put_fitted(pen, left, right - fg_pen_px(pen, 5), HITCH_LINE,
                      fg_fade(FG_RGB(fg_cause_words[hitch->blame.cause].colour),
                              pen->input->hitch_age_ns < 10 * FG_SECOND ? 1 : 0.65F),
                      text.characters);
}

static void paint_bound(const struct fg_pen *pen, struct fg_rect area)
{
    const enum fg_bound bound = pen->input->bound;
    const struct fg_pixel colours[FG_BOUND_COUNT] = {FG_MUTED, FG_CPU_COLOUR, FG_GPU_COLOUR, FG_FRAME_COLOUR,
                                                     FG_SLOW_COLOUR};
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, colours[bound]);
    struct fg_words text;

    fg_format(text.characters, sizeof text.characters, "%s%s", fg_bound_words[bound].label, bound ? "" : " " FG_DASH);
    fg_canvas_box(pen->canvas, area, fg_pen_px(pen, 5), fg_fade(colours[bound], bound ? 0.16F : 0.06F));
    fg_draw_text(pen->canvas, area.x + (area.width - fg_text_width(&style, text.characters)) / 2,
                 area.y + (area.height + style.size * 3 / 4) / 2, &style, text.characters);
}

static void paint_times(const struct fg_pen *pen)
{
    const struct fg_hud_input *input = pen->input;
    const struct fg_time_history *times = input->times;
    const int step = FG_MAX(fg_pen_px(pen, 3), 1);
    struct fg_rect area = fg_pen_strip(pen, TIME_TOP, TIME_HEIGHT);
    const int bound_width = fg_pen_px(pen, BOUND_WIDTH);

    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, TIME_LINE, "CPU", FG_CPU_COLOUR,
                   fg_figure(&input->frame_values[FG_CPU_MS], 1, 1), fg_metrics[FG_CPU_MS].unit);
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, TIME_LINE,
                   input->gpu_time == FG_GPU_MS ? "GPU" : "GPU " FG_AT_MOST, FG_GPU_COLOUR,
                   fg_figure(&input->frame_values[input->gpu_time], 1, 1), fg_metrics[input->gpu_time].unit);
    paint_bound(pen, (struct fg_rect){area.x + area.width - bound_width, area.y, bound_width, area.height});

    area.width -= bound_width + fg_pen_px(pen, 6);
    const unsigned shown = (unsigned)(area.width / step + 1);
    const float top_ms = 1.15F * FG_MAX(fg_history_top(&times->cpu_ms, shown), fg_history_top(&times->gpu_ms, shown));
    const struct fg_trace trace = {area, step, FG_MAX(top_ms, 0.01F)};
    fg_pen_well(pen, area);
    fg_draw_history(pen->canvas, &trace, &times->cpu_ms, fg_fade(FG_CPU_COLOUR, 0.14F), FG_CPU_COLOUR);
    fg_draw_history(pen->canvas, &trace, &times->gpu_ms, fg_fade(FG_GPU_COLOUR, 0.14F), FG_GPU_COLOUR);
}

static void paint_cpu(const struct fg_pen *pen)
{
    const struct fg_hud_input *input = pen->input;
    const struct fg_value *values = input->snapshot->values;
    const int step = FG_MAX(fg_pen_px(pen, 3), 1);
    struct fg_rect area = fg_pen_strip(pen, CPU_TOP, CPU_HEIGHT);

    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, CPU_LINE, "Load", FG_CPU_COLOUR,
                   fg_figure(&values[FG_CPU_LOAD_PCT], 1, 0), "%");
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, CPU_LINE, "Game", FG_MUTED,
                   fg_figure(&values[FG_GAME_LOAD_PCT], 1, 0), "%");

    if (values[FG_CPU_TEMP_C].status != FG_UNSUPPORTED) /* many machines have no such sensor */
        fg_pen_reading(pen, TEMP_X, TEMP_X, CPU_LINE, "", FG_MUTED, fg_figure(&values[FG_CPU_TEMP_C], 1, 0),
                       FG_DEGREES "C");

    const struct fg_rect bars = {area.x + area.width / 2, area.y, area.width - area.width / 2, area.height};
    const int bars_width = fg_draw_cpu_bars(pen->canvas, bars, input->snapshot, FG_CPU_COLOUR);
    area.width -= bars_width ? bars_width + fg_pen_px(pen, 6) : 0;
    fg_pen_well(pen, area);
    const struct fg_trace trace = {area, step, 100};
    fg_draw_history(pen->canvas, &trace, input->game_load, fg_fade(FG_CPU_COLOUR, 0.3F), (struct fg_pixel){0});
    fg_draw_history(pen->canvas, &trace, input->cpu_load, fg_fade(FG_CPU_COLOUR, 0.18F), FG_CPU_COLOUR);
}

/* Its name, the kind of core that it ran on last, and its share of one CPU. */
static void paint_thread(const struct fg_pen *pen)
{
    const struct fg_snapshot *snapshot = pen->input->snapshot;
    const struct fg_value *load = &snapshot->values[FG_BUSIEST_THREAD_PCT];
    const bool known = fg_value_ok(load) && snapshot->thread_count;
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, FG_WHITE);
    const char *kind = known ? fg_topology_kind_of(&snapshot->topology, snapshot->threads->last_cpu) : "";
    const int left = fg_pen_px(pen, THREAD_NAME_X);
    struct fg_words name;
    struct fg_words core;

    fg_format(core.characters, sizeof core.characters, "%s%s", kind, strlen(kind) == 1 ? "-core" : "");
    const int kind_width = *kind ? fg_text_width(&style, core.characters) + fg_pen_px(pen, 6) : 0;
    fg_format(name.characters, sizeof name.characters, "%s", known ? snapshot->threads->name : "");
    fg_text_fit(&style, name.characters, fg_pen_px(pen, FG_HUD_GAME_VALUE_X - 5) - left - kind_width);
    const int end = fg_pen_put(pen, left, THREAD_LINE, FG_HUD_CAPTION_SIZE, FG_WHITE, name.characters);
    fg_pen_put(pen, end + fg_pen_px(pen, 6), THREAD_LINE, FG_HUD_CAPTION_SIZE, FG_CPU_COLOUR, core.characters);
    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_GAME_VALUE_X, THREAD_LINE, "Thread", FG_CPU_COLOUR,
                   fg_figure(load, 1, 0), "%");
}

static void paint_share(const struct fg_pen *pen, struct fg_rect track, const struct fg_value *part,
                        const struct fg_value *whole, struct fg_pixel colour)
{
    if (!fg_value_ok(part) || !fg_value_ok(whole))
        return;
    track.width = (int)ceil(FG_MIN(part->number / whole->number, 1) * track.width);
    fg_canvas_box(pen->canvas, track, track.height, colour);
}

/* `ids` are what is used, the total and the game's part. */
static void paint_memory(const struct fg_pen *pen, int line, const char *label, struct fg_pixel colour,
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
    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, line, label, colour, fg_figure(used, 1024, 1),
                   of_total.characters);
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, line, "Game", FG_MUTED,
                   small_game ? fg_figure(game, 1, 0) : fg_figure(game, 1024, 2), small_game ? "MiB" : "GiB");

    fg_canvas_box(pen->canvas, track, track.height, fg_fade(FG_WHITE, 0.12F));
    paint_share(pen, track, used, total, fg_fade(colour, 0.5F));
    paint_share(pen, track, game, total, colour);
}

/* Drivers add their own details to the name, in brackets or after a slash. */
static void paint_gpu_name(const struct fg_pen *pen)
{
    const char *limit = fg_gpu_throttling(pen->input->snapshot->values + FG_FIRST_GPU_METRIC);
    const char *whole = pen->input->gpu_name;
    const char *bracket = strstr(whole, " (");
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, FG_MUTED);
    const int right = fg_pen_px(pen, FG_HUD_WIDTH - FG_HUD_PADDING) - (limit ? fg_text_width(&style, limit) : 0);
    struct fg_words name;

    fg_format(name.characters, sizeof name.characters, "%.*s",
              (int)(bracket ? (size_t)(bracket - whole) : strcspn(whole, "/")), whole);
    fg_text_fit(&style, name.characters, right - fg_pen_px(pen, FG_HUD_PADDING + (limit ? 6 : 0)));
    fg_pen_put(pen, fg_pen_px(pen, FG_HUD_PADDING), GPU_NAME_LINE, FG_HUD_CAPTION_SIZE, FG_GPU_COLOUR, name.characters);
    fg_pen_put(pen, right, GPU_NAME_LINE, FG_HUD_CAPTION_SIZE, FG_SLOW_COLOUR, limit ? limit : "");
}

static void paint_gpu(const struct fg_pen *pen)
{
    const struct fg_value *values = pen->input->snapshot->values;

    paint_gpu_name(pen);
    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, GPU_LINE, "Load", FG_GPU_COLOUR,
                   fg_figure(&values[FG_GPU_LOAD_PCT], 1, 0), "%");
    fg_pen_reading(pen, 0, TEMP_X, GPU_LINE, "", FG_MUTED, fg_figure(&values[FG_GPU_TEMP_C], 1, 0), FG_DEGREES "C");
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, GPU_LINE, "Game", FG_MUTED,
                   fg_figure(&values[FG_GAME_GPU_LOAD_PCT], 1, 0), "%");
    fg_pen_reading(pen, FG_HUD_PADDING, FG_HUD_VALUE_X, GPU_CLOCK_LINE, "Clock", FG_GPU_COLOUR,
                   fg_figure(&values[FG_GPU_CLOCK_MHZ], 1, 0), "MHz");
    fg_pen_reading(pen, FG_HUD_GAME_X, FG_HUD_GAME_VALUE_X, GPU_CLOCK_LINE, "Power", FG_MUTED,
                   fg_figure(&values[FG_GPU_POWER_W], 1, 0), "W");
    paint_memory(pen, VRAM_LINE, "VRAM", FG_GPU_COLOUR,
                 (enum fg_metric_id[]){FG_VRAM_USED_MIB, FG_VRAM_TOTAL_MIB, FG_GAME_VRAM_MIB});
}

/* What does not fit the window is left out from the bottom. */
static int height_for(const struct fg_pen *pen)
{
    const int room = pen->input->window_height;

    if (pen->input->snapshot->main_gpu && pen->input->gpu_name && fg_pen_px(pen, HEIGHT_WITH_GPU + 2 * MARGIN) <= room)
        return HEIGHT_WITH_GPU;
    return fg_pen_px(pen, HEIGHT + 2 * MARGIN) <= room ? HEIGHT : SHORT_HEIGHT;
}

/* In eighths, so that dragging a window's edge does not render the font anew at every step. */
static float scale_for_window(int width, int height)
{
    const int side = FG_MIN(height, width * 3 / 4);
    const int wanted = side < 540 ? 6 : FG_CLAMP((side * 8 + 540) / 1080, 7, 32);
    const int fitting = width * 8 / (FG_HUD_WIDTH + 2 * MARGIN);

    return (float)FG_MAX(FG_MIN(wanted, fitting), 5) / 8;
}

struct fg_picture *fg_hud_paint(struct fg_picture *old, struct fg_font *font, const struct fg_hud_input *input)
{
    struct fg_pen pen = {.font = font, .input = input, .scale = (float)input->scale};

    if (pen.scale <= 0)
        pen.scale = scale_for_window(input->window_width, input->window_height);
    const int height = height_for(&pen);
    const int room = (int)((float)input->window_height / pen.scale) - 2 * MARGIN - height;
    const int counters_height = fg_counters_height(input, room);
    const struct fg_rect panel = {fg_pen_px(&pen, MARGIN), fg_pen_px(&pen, MARGIN), fg_pen_px(&pen, FG_HUD_WIDTH),
                                  fg_pen_px(&pen, height + counters_height)};

    struct fg_picture *picture =
        realloc(old, sizeof *picture + (size_t)panel.width * (size_t)panel.height * sizeof *picture->pixels);
    if (!picture) {
        free(old);
        return NULL;
    }
    picture->panel = panel;
    pen.canvas = (struct fg_canvas){picture->pixels, panel.width, panel.height};
    fg_canvas_panel(pen.canvas, fg_pen_px(&pen, RADIUS), BACKGROUND, fg_fade(FG_WHITE, 0.13F));
    paint_figures(&pen);
    picture->graph = paint_graph_frame(&pen);
    paint_hitch(&pen);
    if (height >= HEIGHT) {
        paint_times(&pen);
        paint_cpu(&pen);
        paint_thread(&pen);
        paint_memory(&pen, RAM_LINE, "RAM", FG_RAM_COLOUR,
                     (enum fg_metric_id[]){FG_RAM_USED_MIB, FG_RAM_TOTAL_MIB, FG_GAME_RAM_MIB});
    }
    if (height == HEIGHT_WITH_GPU)
        paint_gpu(&pen);
    fg_counters_paint(&pen, height, counters_height);
    return picture;
}
