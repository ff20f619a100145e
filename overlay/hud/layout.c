#include "overlay/hud/layout.h"

#include "collector/text.h"
#include "overlay/hud/graph.h"
#include "overlay/hud/widgets.h"

#include <stdlib.h>
#include <string.h>

/* The design, in pixels at scale 1. Heights count from the panel's top; text stands on its line. */
enum {
    MARGIN = 10,
    WIDTH = 272,
    PADDING = 12,
    RADIUS = 10,
    CAPTION_LINE = 22,
    FIGURE_LINE = 53,
    FRAME_TIME_X = 110,
    LOW_X = 204,
    GRAPH_TOP = 62,
    GRAPH_HEIGHT = 44,
    SHORT_HEIGHT = 118, /* where the panel ends in a window too low for the rest */
    VALUE_X = 56,
    GAME_X = 157,
    GAME_VALUE_X = 201,
    TIME_LINE = 128,
    TIME_TOP = 135,
    TIME_HEIGHT = 24,
    BOUND_WIDTH = 100,
    CPU_LINE = 181,
    CPU_TOP = 188,
    CPU_HEIGHT = 18,
    TEMP_X = 106,
    THREAD_LINE = 226,
    THREAD_NAME_X = 62,
    RAM_LINE = 248,
    BAR_BELOW_LINE = 7,
    BAR_HEIGHT = 5,
    HEIGHT = 271,
    GPU_NAME_LINE = 281,
    GPU_LINE = 303,
    GPU_CLOCK_LINE = 325,
    VRAM_LINE = 347,
    HEIGHT_WITH_GPU = 370,
    HERO_SIZE = 35,
    FIGURE_SIZE = 23,
    VALUE_SIZE = 17,
    CAPTION_SIZE = 13,
    AXIS_SIZE = 11,
    TEXT_LIMIT = 48,
};

#define BACKGROUND fg_fade(FG_RGB(0x0c1018), 0.9F)
#define WHITE FG_RGB(0xffffff)
#define MUTED FG_RGB(0xb4bfd0)
#define CPU_COLOUR FG_RGB(0x5cb6ff)
#define GPU_COLOUR FG_RGB(0xff7eb0)
#define RAM_COLOUR FG_RGB(0xc59bff)

struct painter {
    struct fg_canvas canvas;
    struct fg_font *font;
    const struct fg_hud_input *input;
    float scale;
};

struct text {
    char characters[TEXT_LIMIT];
};

static int px(const struct painter *painter, int design)
{
    return (int)lroundf((float)design * painter->scale);
}

static struct fg_text_style style_of(const struct painter *painter, int size, struct fg_pixel colour)
{
    return (struct fg_text_style){painter->font, (int)ceilf((float)size * painter->scale - 0.25F), colour};
}

/* Returns where the text ends. */
static int put(const struct painter *painter, int x, int line, int size, struct fg_pixel colour, const char *text)
{
    const struct fg_text_style style = style_of(painter, size, colour);
    return fg_draw_text(painter->canvas, x, px(painter, line), &style, text);
}

/* The value over `divisor`, with up to `decimals`, but no more than make three digits. */
static struct text figure(const struct fg_value *value, double divisor, int decimals)
{
    const double number = value->number / divisor;
    struct text text = {FG_DASH};

    if (fg_value_ok(value)) {
        const int room = number < 9.995 ? 2 : number < 99.95;
        fg_format(text.characters, sizeof text.characters, "%.*f", FG_MIN(decimals, room), number);
    }
    return text;
}

static struct text rate(const struct fg_value *value)
{
    struct text text = figure(value, 1, value->number < 9.95);

    if (fg_value_ok(value) && value->number >= 9999.5)
        fg_format(text.characters, sizeof text.characters, "%.0fk", value->number / 1000);
    return text;
}

/* A full-width strip inside the padding. */
static struct fg_rect strip(const struct painter *painter, int top, int height)
{
    const int padding = px(painter, PADDING);
    return (struct fg_rect){padding, px(painter, top), painter->canvas.width - 2 * padding, px(painter, height)};
}

static void paint_well(const struct painter *painter, struct fg_rect area)
{
    fg_canvas_box(painter->canvas, area, px(painter, 3), fg_fade(WHITE, 0.055F));
}

static void paint_figures(const struct painter *painter)
{
    const struct fg_value *values = painter->input->frame_values;
    const int left = px(painter, PADDING);
    const int middle = px(painter, FRAME_TIME_X);
    const int right = px(painter, LOW_X);

    put(painter, left, CAPTION_LINE, CAPTION_SIZE, FG_FRAME_COLOUR, fg_metrics[FG_FPS].unit);
    put(painter, left - px(painter, 1), FIGURE_LINE, HERO_SIZE, WHITE, rate(&values[FG_FPS]).characters);

    put(painter, middle, CAPTION_LINE, CAPTION_SIZE, MUTED, fg_metrics[FG_FRAME_MS].label);
    int end = put(painter, middle, FIGURE_LINE, FIGURE_SIZE, WHITE, figure(&values[FG_FRAME_MS], 1, 2).characters);
    put(painter, end + px(painter, 4), FIGURE_LINE, CAPTION_SIZE, MUTED, fg_metrics[FG_FRAME_MS].unit);

    put(painter, right, CAPTION_LINE, CAPTION_SIZE, MUTED, fg_metrics[FG_LOW_1PCT_FPS].label);
    put(painter, right, FIGURE_LINE, FIGURE_SIZE, WHITE, rate(&values[FG_LOW_1PCT_FPS]).characters);
}

static struct fg_graph paint_graph_frame(const struct painter *painter)
{
    const struct fg_frame_scale scale = painter->input->frame_scale;
    const struct fg_rect area = strip(painter, GRAPH_TOP, GRAPH_HEIGHT);
    struct text top;

    paint_well(painter, area);
    fg_canvas_box(painter->canvas, (struct fg_rect){area.x, area.y + area.height / 2, area.width, 1}, 0,
                  fg_fade(WHITE, 0.07F));
    fg_format(top.characters, sizeof top.characters, "%g %s", (double)scale.top_ms, fg_metrics[FG_FRAME_MS].unit);
    put(painter, area.x + px(painter, 5), GRAPH_TOP + 13, AXIS_SIZE, MUTED, top.characters);
    return (struct fg_graph){area, scale.top_ms, scale.slow_ms, 1.5F * painter->scale};
}

/* A label at `x`, then the value and its unit from `value_x`. */
static void paint_reading(const struct painter *painter, int x, int value_x, int line, const char *label,
                          struct fg_pixel colour, struct text value, const char *unit)
{
    put(painter, px(painter, x), line, CAPTION_SIZE, colour, label);
    const int end = put(painter, px(painter, value_x), line, VALUE_SIZE, WHITE, value.characters);
    put(painter, end + px(painter, 3), line, CAPTION_SIZE, MUTED, unit);
}

static void paint_bound(const struct painter *painter, struct fg_rect area)
{
    const enum fg_bound bound = painter->input->bound;
    const struct fg_pixel colours[FG_BOUND_COUNT] = {MUTED, CPU_COLOUR, GPU_COLOUR, FG_FRAME_COLOUR, FG_SLOW_COLOUR};
    const struct fg_text_style style = style_of(painter, CAPTION_SIZE, colours[bound]);
    struct text text;

    fg_format(text.characters, sizeof text.characters, "%s%s", fg_bound_words[bound].label, bound ? "" : " " FG_DASH);
    fg_canvas_box(painter->canvas, area, px(painter, 5), fg_fade(colours[bound], bound ? 0.16F : 0.06F));
    fg_draw_text(painter->canvas, area.x + (area.width - fg_text_width(&style, text.characters)) / 2,
                 area.y + (area.height + style.size * 3 / 4) / 2, &style, text.characters);
}

static void paint_times(const struct painter *painter)
{
    const struct fg_hud_input *input = painter->input;
    const struct fg_time_history *times = input->times;
    const int step = FG_MAX(px(painter, 3), 1);
    struct fg_rect area = strip(painter, TIME_TOP, TIME_HEIGHT);
    const int bound_width = px(painter, BOUND_WIDTH);

    paint_reading(painter, PADDING, VALUE_X, TIME_LINE, "CPU", CPU_COLOUR,
                  figure(&input->frame_values[FG_CPU_MS], 1, 1), fg_metrics[FG_CPU_MS].unit);
    paint_reading(painter, GAME_X, GAME_VALUE_X, TIME_LINE, input->gpu_time == FG_GPU_MS ? "GPU" : "GPU " FG_AT_MOST,
                  GPU_COLOUR, figure(&input->frame_values[input->gpu_time], 1, 1), fg_metrics[input->gpu_time].unit);
    paint_bound(painter, (struct fg_rect){area.x + area.width - bound_width, area.y, bound_width, area.height});

    area.width -= bound_width + px(painter, 6);
    const unsigned shown = (unsigned)(area.width / step + 1);
    const float top_ms = 1.15F * FG_MAX(fg_history_top(&times->cpu_ms, shown), fg_history_top(&times->gpu_ms, shown));
    const struct fg_trace trace = {area, step, FG_MAX(top_ms, 0.01F)};
    paint_well(painter, area);
    fg_draw_history(painter->canvas, &trace, &times->cpu_ms, fg_fade(CPU_COLOUR, 0.14F), CPU_COLOUR);
    fg_draw_history(painter->canvas, &trace, &times->gpu_ms, fg_fade(GPU_COLOUR, 0.14F), GPU_COLOUR);
}

static void paint_cpu(const struct painter *painter)
{
    const struct fg_hud_input *input = painter->input;
    const struct fg_value *values = input->snapshot->values;
    const int step = FG_MAX(px(painter, 3), 1);
    struct fg_rect area = strip(painter, CPU_TOP, CPU_HEIGHT);

    paint_reading(painter, PADDING, VALUE_X, CPU_LINE, "Load", CPU_COLOUR, figure(&values[FG_CPU_LOAD_PCT], 1, 0), "%");
    paint_reading(painter, GAME_X, GAME_VALUE_X, CPU_LINE, "Game", MUTED, figure(&values[FG_GAME_LOAD_PCT], 1, 0), "%");

    if (values[FG_CPU_TEMP_C].status != FG_UNSUPPORTED) /* many machines have no such sensor */
        paint_reading(painter, TEMP_X, TEMP_X, CPU_LINE, "", MUTED, figure(&values[FG_CPU_TEMP_C], 1, 0),
                      FG_DEGREES "C");

    const struct fg_rect bars = {area.x + area.width / 2, area.y, area.width - area.width / 2, area.height};
    const int bars_width = fg_draw_cpu_bars(painter->canvas, bars, input->snapshot, CPU_COLOUR);
    area.width -= bars_width ? bars_width + px(painter, 6) : 0;
    paint_well(painter, area);
    const struct fg_trace trace = {area, step, 100};
    fg_draw_history(painter->canvas, &trace, input->game_load, fg_fade(CPU_COLOUR, 0.3F), (struct fg_pixel){0});
    fg_draw_history(painter->canvas, &trace, input->cpu_load, fg_fade(CPU_COLOUR, 0.18F), CPU_COLOUR);
}

/* Its name, the kind of core that it ran on last, and its share of one CPU. */
static void paint_thread(const struct painter *painter)
{
    const struct fg_snapshot *snapshot = painter->input->snapshot;
    const struct fg_value *load = &snapshot->values[FG_BUSIEST_THREAD_PCT];
    const bool known = fg_value_ok(load) && snapshot->thread_count;
    const struct fg_text_style style = style_of(painter, CAPTION_SIZE, WHITE);
    const char *kind = known ? fg_topology_kind_of(&snapshot->topology, snapshot->threads->last_cpu) : "";
    const int left = px(painter, THREAD_NAME_X);
    struct text name;
    struct text core;

    fg_format(core.characters, sizeof core.characters, "%s%s", kind, strlen(kind) == 1 ? "-core" : "");
    const int kind_width = *kind ? fg_text_width(&style, core.characters) + px(painter, 6) : 0;
    fg_format(name.characters, sizeof name.characters, "%s", known ? snapshot->threads->name : "");
    fg_text_fit(&style, name.characters, px(painter, GAME_VALUE_X - 5) - left - kind_width);
    const int end = put(painter, left, THREAD_LINE, CAPTION_SIZE, WHITE, name.characters);
    put(painter, end + px(painter, 6), THREAD_LINE, CAPTION_SIZE, CPU_COLOUR, core.characters);
    paint_reading(painter, PADDING, GAME_VALUE_X, THREAD_LINE, "Thread", CPU_COLOUR, figure(load, 1, 0), "%");
}

static void paint_share(const struct painter *painter, struct fg_rect track, const struct fg_value *part,
                        const struct fg_value *whole, struct fg_pixel colour)
{
    if (!fg_value_ok(part) || !fg_value_ok(whole))
        return;
    track.width = (int)ceil(FG_MIN(part->number / whole->number, 1) * track.width);
    fg_canvas_box(painter->canvas, track, track.height, colour);
}

/* `ids` are what is used, the total and the game's part. */
static void paint_memory(const struct painter *painter, int line, const char *label, struct fg_pixel colour,
                         const enum fg_metric_id ids[3])
{
    const struct fg_value *values = painter->input->snapshot->values;
    const struct fg_value *used = &values[ids[0]];
    const struct fg_value *total = &values[ids[1]];
    const struct fg_value *game = &values[ids[2]];
    const struct fg_rect track = strip(painter, line + BAR_BELOW_LINE, BAR_HEIGHT);
    const bool small_game = game->number < 999.5;
    struct text of_total;

    fg_format(of_total.characters, sizeof of_total.characters, "/ %s GiB",
              figure(total, 1024, total->number < 9.95 * 1024).characters);
    paint_reading(painter, PADDING, VALUE_X, line, label, colour, figure(used, 1024, 1), of_total.characters);
    paint_reading(painter, GAME_X, GAME_VALUE_X, line, "Game", MUTED,
                  small_game ? figure(game, 1, 0) : figure(game, 1024, 2), small_game ? "MiB" : "GiB");

    fg_canvas_box(painter->canvas, track, track.height, fg_fade(WHITE, 0.12F));
    paint_share(painter, track, used, total, fg_fade(colour, 0.5F));
    paint_share(painter, track, game, total, colour);
}

/* Drivers add their own details to the name, in brackets or after a slash. */
static void paint_gpu_name(const struct painter *painter)
{
    const char *limit = fg_gpu_throttling(painter->input->snapshot->values + FG_FIRST_GPU_METRIC);
    const char *whole = painter->input->gpu_name;
    const char *bracket = strstr(whole, " (");
    const struct fg_text_style style = style_of(painter, CAPTION_SIZE, MUTED);
    const int right = px(painter, WIDTH - PADDING) - (limit ? fg_text_width(&style, limit) : 0);
    struct text name;

    fg_format(name.characters, sizeof name.characters, "%.*s",
              (int)(bracket ? (size_t)(bracket - whole) : strcspn(whole, "/")), whole);
    fg_text_fit(&style, name.characters, right - px(painter, PADDING + (limit ? 6 : 0)));
    put(painter, px(painter, PADDING), GPU_NAME_LINE, CAPTION_SIZE, GPU_COLOUR, name.characters);
    put(painter, right, GPU_NAME_LINE, CAPTION_SIZE, FG_SLOW_COLOUR, limit ? limit : "");
}

static void paint_gpu(const struct painter *painter)
{
    const struct fg_value *values = painter->input->snapshot->values;

    paint_gpu_name(painter);
    paint_reading(painter, PADDING, VALUE_X, GPU_LINE, "Load", GPU_COLOUR, figure(&values[FG_GPU_LOAD_PCT], 1, 0), "%");
    paint_reading(painter, 0, TEMP_X, GPU_LINE, "", MUTED, figure(&values[FG_GPU_TEMP_C], 1, 0), FG_DEGREES "C");
    paint_reading(painter, GAME_X, GAME_VALUE_X, GPU_LINE, "Game", MUTED, figure(&values[FG_GAME_GPU_LOAD_PCT], 1, 0),
                  "%");
    paint_reading(painter, PADDING, VALUE_X, GPU_CLOCK_LINE, "Clock", GPU_COLOUR,
                  figure(&values[FG_GPU_CLOCK_MHZ], 1, 0), "MHz");
    paint_reading(painter, GAME_X, GAME_VALUE_X, GPU_CLOCK_LINE, "Power", MUTED, figure(&values[FG_GPU_POWER_W], 1, 0),
                  "W");
    paint_memory(painter, VRAM_LINE, "VRAM", GPU_COLOUR,
                 (enum fg_metric_id[]){FG_VRAM_USED_MIB, FG_VRAM_TOTAL_MIB, FG_GAME_VRAM_MIB});
}

/* What does not fit the window is left out from the bottom. */
static int height_for(const struct painter *painter)
{
    const int room = painter->input->window_height;

    if (painter->input->snapshot->main_gpu && painter->input->gpu_name &&
        px(painter, HEIGHT_WITH_GPU + 2 * MARGIN) <= room)
        return HEIGHT_WITH_GPU;
    return px(painter, HEIGHT + 2 * MARGIN) <= room ? HEIGHT : SHORT_HEIGHT;
}

/* In eighths, so that dragging a window's edge does not render the font anew at every step. */
static float scale_for_window(int width, int height)
{
    const int side = FG_MIN(height, width * 3 / 4);
    const int wanted = side < 540 ? 6 : FG_CLAMP((side * 8 + 540) / 1080, 7, 32);
    const int fitting = width * 8 / (WIDTH + 2 * MARGIN);

    return (float)FG_MAX(FG_MIN(wanted, fitting), 5) / 8;
}

struct fg_picture *fg_hud_paint(struct fg_picture *old, struct fg_font *font, const struct fg_hud_input *input)
{
    struct painter painter = {.font = font, .input = input, .scale = (float)input->scale};

    if (painter.scale <= 0)
        painter.scale = scale_for_window(input->window_width, input->window_height);
    const int height = height_for(&painter);
    const struct fg_rect panel = {px(&painter, MARGIN), px(&painter, MARGIN), px(&painter, WIDTH),
                                  px(&painter, height)};

    struct fg_picture *picture =
        realloc(old, sizeof *picture + (size_t)panel.width * (size_t)panel.height * sizeof *picture->pixels);
    if (!picture) {
        free(old);
        return NULL;
    }
    picture->panel = panel;
    painter.canvas = (struct fg_canvas){picture->pixels, panel.width, panel.height};
    fg_canvas_panel(painter.canvas, px(&painter, RADIUS), BACKGROUND, fg_fade(WHITE, 0.13F));
    paint_figures(&painter);
    picture->graph = paint_graph_frame(&painter);
    if (height >= HEIGHT) {
        paint_times(&painter);
        paint_cpu(&painter);
        paint_thread(&painter);
        paint_memory(&painter, RAM_LINE, "RAM", RAM_COLOUR,
                     (enum fg_metric_id[]){FG_RAM_USED_MIB, FG_RAM_TOTAL_MIB, FG_GAME_RAM_MIB});
    }
    if (height == HEIGHT_WITH_GPU)
        paint_gpu(&painter);
    return picture;
}
