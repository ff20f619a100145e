#include "monitor/tui/boxes.h"

#include "collector/frames/scale.h"
#include "collector/text.h"

/* A graph covers twice the usual interval at least, so that no hitch passes between two updates. */
#define GRAPH_SPAN_MS 2000

static void describe(const struct fg_seen_game *seen, char *details, size_t size)
{
    const char *log = seen->game.log_state == FG_LOG_WHOLE ? "  logging" : "  THE LOG HAS LOST ROWS";
    char pid[24] = "";
    char window[32] = "";
    const struct fg_graphics *graphics = &seen->game.graphics;

    if (seen->pid)
        fg_format(pid, sizeof pid, "  pid %d", (int)seen->pid);
    if (seen->game.width)
        fg_format(window, sizeof window, "  %ux%u", seen->game.width, seen->game.height);
    fg_format(details, size, "%s%s%s  %s  %s", pid, window, seen->game.log_state == FG_LOG_NONE ? "" : log,
              graphics->api, graphics->present_mode);
}

static unsigned bars_per_column(const struct fg_seen_game *seen, unsigned columns)
{
    const struct fg_value *fps = &seen->snapshot.values[FG_AVG_FPS];
    const double frames = fg_value_ok(fps) ? fps->number * GRAPH_SPAN_MS / 1000 : 0;
    unsigned bars = 1;

    while (columns && bars * columns < seen->game.bar_count &&
           (double)bars * columns * seen->game.frames_per_bar < frames)
        bars++;
    return bars;
}

static void draw_frames(struct fg_area area, const struct fg_seen_game *seen)
{
    const struct fg_game *game = &seen->game;
    const unsigned capacity = fg_plot_capacity(area.width - FG_AXIS_WIDTH);
    const unsigned bars = bars_per_column(seen, capacity);
    const unsigned count = FG_MIN(game->bar_count / bars, capacity);
    const float *bar_ms = game->bar_ms + (game->bar_count - count * bars);
    float columns[FG_FEED_BAR_LIMIT] = {0};
    char note[64];

    for (unsigned i = 0; i < count * bars; i++)
        columns[i / bars] = FG_MAX(columns[i / bars], bar_ms[i]);
    const struct fg_frame_scale scale = fg_frame_scale_fit(columns, count, (struct fg_frame_scale){0});
    if (area.height > 3 && bars * game->frames_per_bar > 1) {
        struct fg_area line = {area.x + FG_AXIS_WIDTH, area.y + --area.height, area.width - FG_AXIS_WIDTH, 1};
        fg_format(note, sizeof note, "each bar is the slowest of %u frames", bars * game->frames_per_bar);
        fg_paint_text(&line, FG_INK_DIM, note);
    }
    fg_draw_graph(area, &(struct fg_plot){columns, count, scale.top_ms, scale.slow_ms, FG_INK_FRAMES}, "ms");
}

static void draw_bound(struct fg_area line, const struct fg_game *game)
{
    fg_paint_text(&line, game->bound ? FG_INK_STRONG : FG_INK_PLAIN, fg_bound_words[game->bound].label);
    fg_paint_text(&line, FG_INK_DIM, game->bound ? "   " : " - ");
    fg_paint_text(&line, FG_INK_DIM, game->bound ? game->graphics.device : game->bound_reason);
}

void fg_draw_game(struct fg_area area, const struct fg_seen_game *seen)
{
    const enum fg_metric_id gpu_time = seen->game.graphics.family == FG_API_VULKAN ? FG_GPU_MS : FG_GPU_SPAN_MS;
    char details[160];

    describe(seen, details, sizeof details);
    area = fg_draw_box(area, FG_INK_FRAMES, seen->game.program, details);
    fg_draw_reason(&area, &seen->snapshot.values[FG_FPS]);
    fg_draw_fields(&area, seen->snapshot.values, FG_FIELDS(FG_FPS, FG_FRAME_MS, FG_LOW_1PCT_FPS));
    if (area.height > 5)
        fg_draw_fields(&area, seen->snapshot.values, FG_FIELDS(FG_AVG_FPS, FG_P99_FRAME_MS, FG_MAX_FRAME_MS));
    fg_draw_fields(&area, seen->snapshot.values, FG_FIELDS(FG_GAME_LOAD_PCT, FG_GAME_RAM_MIB, FG_CPU_ALLOWED_COUNT));
    if (area.height > 5) {
        fg_draw_fields(&area, seen->snapshot.values, FG_FIELDS(FG_CPU_MS, gpu_time, FG_PRESENT_MS));
        draw_bound(fg_take_lines(&area, 1), &seen->game);
    }
    draw_frames(area, seen);
}

void fg_draw_process(struct fg_area area, const struct fg_view *view)
{
    const struct fg_value *values = view->own.values;
    char details[32];

    fg_format(details, sizeof details, "  pid %d", (int)view->scope.pid);
    area = fg_draw_box(area, FG_INK_FRAMES, "Process", details);
    fg_draw_reason(&area, fg_value_ok(&values[FG_GAME_RAM_MIB]) ? &values[FG_FPS] : &values[FG_GAME_RAM_MIB]);
    fg_draw_fields(&area, values, FG_FIELDS(FG_GAME_LOAD_PCT, FG_GAME_CPU_PCT, FG_GAME_RAM_MIB));
}
