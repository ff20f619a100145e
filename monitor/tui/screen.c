#include "monitor/tui/screen.h"

#include "collector/frames/scale.h"
#include "collector/text.h"
#include "monitor/tui/paint.h"

#include <curses.h>
#include <string.h>

enum { AXIS_WIDTH = 8, CPU_CELL_WIDTH = 24, FIELD_GAP = 3, LEAST_GAME_HEIGHT = 3, MEMORY_HEIGHT = 4 };

#define FIELDS(...)                                                                                                    \
    (const enum fg_metric_id[])                                                                                        \
    {                                                                                                                  \
        __VA_ARGS__, FG_METRIC_COUNT                                                                                   \
    }

/* Cuts up to `height` lines off the top of the area. */
static struct fg_area take_lines(struct fg_area *area, int height)
{
    const struct fg_area taken = {area->x, area->y, area->width, FG_CLAMP(height, 0, area->height)};

    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

static struct fg_area titled_box(struct fg_area area, enum fg_ink ink, const char *name, const char *details)
{
    struct fg_area title;
    const struct fg_area inside = fg_paint_box(area, &title);

    fg_paint_text(&title, ink, " ");
    fg_paint_text(&title, ink, name);
    fg_paint_text(&title, FG_INK_DIM, details);
    fg_paint_text(&title, ink, " ");
    return inside;
}

/* "Label value unit" for each metric, on as many lines as it takes from the top of the area. */
static void draw_fields(struct fg_area *area, const struct fg_snapshot *snapshot, const enum fg_metric_id *ids)
{
    struct fg_area line = take_lines(area, 1);

    for (; *ids != FG_METRIC_COUNT; ids++) {
        const struct fg_metric *metric = &fg_metrics[*ids];
        char number[FG_VALUE_TEXT_SIZE];
        char padded[FG_VALUE_TEXT_SIZE + 8];

        fg_value_format(&snapshot->values[*ids], *ids, number);
        /* A fixed width keeps the fields still as their values change. */
        fg_format(padded, sizeof padded, " %*s ", metric->decimals ? 5 : 1, *number ? number : "-");
        const int label_width = (int)strlen(metric->label);
        const int width = label_width + (int)(strlen(padded) + strlen(metric->unit));
        if (width > line.width && line.x > area->x)
            line = take_lines(area, 1);
        if (width <= line.width)
            fg_paint_text(&line, FG_INK_PLAIN, metric->label);
        fg_paint_text(&line, FG_INK_STRONG, width <= area->width ? padded : padded + strspn(padded, " "));
        fg_paint_text(&line, FG_INK_DIM, metric->unit);
        line.x += FIELD_GAP;
        line.width -= FIELD_GAP;
    }
}

/* Says why a box's leading value is missing, if it is. */
static void draw_reason(struct fg_area *area, const struct fg_value *value)
{
    if (!fg_value_ok(value)) {
        struct fg_area line = take_lines(area, 1);
        fg_paint_text(&line, FG_INK_SLOW, value->reason);
    }
}

static void draw_graph(struct fg_area area, const struct fg_plot *plot, const char *unit)
{
    struct fg_area top = {area.x, area.y, FG_MIN(area.width, AXIS_WIDTH), area.height};
    struct fg_area bottom = {area.x, area.y + area.height - 1, top.width, area.height - 1};
    char label[32];

    fg_format(label, sizeof label, "%4g %s", (double)plot->top, unit);
    fg_paint_text(&top, FG_INK_DIM, label);
    fg_paint_text(&bottom, FG_INK_DIM, "   0");
    fg_paint_plot((struct fg_area){area.x + AXIS_WIDTH, area.y, area.width - AXIS_WIDTH, area.height}, plot);
}

static void describe_game(const struct fg_seen_game *seen, char *details, size_t size)
{
    char pid[24] = "";
    char window[32] = "";

    if (seen->pid)
        fg_format(pid, sizeof pid, "  pid %d", (int)seen->pid);
    if (seen->game.width)
        fg_format(window, sizeof window, "  %ux%u", seen->game.width, seen->game.height);
    fg_format(details, size, "%s%s%s", pid, window, seen->game.logging ? "  logging" : "");
}

static void draw_game(struct fg_area area, const struct fg_seen_game *seen)
{
    const struct fg_game *game = &seen->game;
    char details[96];

    describe_game(seen, details, sizeof details);
    area = titled_box(area, FG_INK_FRAMES, game->program, details);
    draw_fields(&area, &seen->snapshot,
                FIELDS(FG_FPS, FG_FRAME_MS, FG_LOW_1PCT_FPS, FG_GAME_LOAD_PCT, FG_GAME_RAM_MIB));
    draw_reason(&area, &seen->snapshot.values[FG_FPS]);
    if (area.height > 5)
        draw_fields(&area, &seen->snapshot, FIELDS(FG_AVG_FPS, FG_P99_FRAME_MS, FG_MAX_FRAME_MS));

    const unsigned shown = FG_MIN(game->frame_count, fg_plot_capacity(area.width - AXIS_WIDTH));
    const float *frame_ms = game->frame_ms + game->frame_count - shown;
    const struct fg_frame_scale scale = fg_frame_scale_fit(frame_ms, shown, 0);
    draw_graph(area, &(struct fg_plot){frame_ms, shown, scale.top_ms, scale.slow_ms, FG_INK_FRAMES}, "ms");
}

static void draw_process(struct fg_area area, const struct fg_view *view)
{
    char details[32];

    fg_format(details, sizeof details, "  pid %d", (int)view->scope.pid);
    area = titled_box(area, FG_INK_FRAMES, "Process", details);
    draw_fields(&area, &view->own, FIELDS(FG_GAME_LOAD_PCT, FG_GAME_CPU_PCT, FG_GAME_RAM_MIB));
    draw_reason(&area, &view->own.values[FG_GAME_RAM_MIB]);
}

static void draw_one_cpu(struct fg_area cell, const struct fg_snapshot *snapshot, unsigned id)
{
    const struct fg_cpu *cpu = &snapshot->cpus[id];
    const bool barred = fg_snapshot_cpu_barred(snapshot, id);
    char text[16];

    fg_format(text, sizeof text, "%3u%c", id, barred ? 'x' : ' ');
    fg_paint_text(&cell, FG_INK_DIM, text);
    const int meter_width = FG_MAX(cell.width - 6, 0);
    fg_paint_meter((struct fg_area){cell.x, cell.y, meter_width, 1}, barred ? FG_INK_DIM : FG_INK_CPU,
                   cpu->has_load ? cpu->load_pct / 100 : NAN);
    cell.x += meter_width;
    cell.width -= meter_width;
    if (cpu->has_load)
        fg_format(text, sizeof text, "%4.0f%%", (double)cpu->load_pct);
    fg_paint_text(&cell, barred ? FG_INK_DIM : FG_INK_PLAIN, cpu->has_load ? text : "    -");
}

/* Takes its lines from the bottom of the area. The cells narrow when there are many, and the rest are counted. */
static void draw_each_cpu(struct fg_area *area, const struct fg_snapshot *snapshot)
{
    const int row_limit = area->height > 3 ? area->height * 2 / 3 : area->height;
    int count = 0;
    int drawn = 0;

    for (unsigned id = 0; id < snapshot->cpu_span; id++)
        count += snapshot->cpus[id].online;
    if (!count || row_limit < 1 || area->width < 10)
        return;
    const int roomy = FG_CLAMP(area->width / CPU_CELL_WIDTH, 1, count);
    const int columns = FG_CLAMP((count + row_limit - 1) / row_limit, roomy, area->width / 10);
    const int rows = FG_MIN((count + columns - 1) / columns, row_limit);
    const int room = count > rows * columns ? rows * columns - 1 : count;
    const int width = area->width / columns;

    area->height -= rows;
    for (unsigned id = 0; id < snapshot->cpu_span && drawn <= room; id++) {
        if (!snapshot->cpus[id].online)
            continue;
        struct fg_area cell = {area->x + drawn / rows * width, area->y + area->height + drawn % rows, width, 1};
        char more[24];
        if (drawn++ < room)
            draw_one_cpu(cell, snapshot, id);
        else if (fg_format(more, sizeof more, "%d more", count - room))
            fg_paint_text(&cell, FG_INK_DIM, more);
    }
}

static void draw_cpu(struct fg_area area, const struct fg_view *view)
{
    const struct fg_snapshot *snapshot = fg_view_system(view);
    float loads[FG_HISTORY_LENGTH];

    area = titled_box(area, FG_INK_CPU, "CPU", "");
    draw_fields(&area, snapshot, FIELDS(FG_CPU_LOAD_PCT, FG_CPU_ONLINE_COUNT, FG_CPU_ALLOWED_COUNT));
    if (snapshot->values[FG_CPU_LOAD_PCT].status != FG_STALE)
        draw_reason(&area, &snapshot->values[FG_CPU_LOAD_PCT]);
    draw_each_cpu(&area, snapshot);
    for (unsigned age = 0; age < FG_HISTORY_LENGTH; age++)
        loads[FG_HISTORY_LENGTH - 1 - age] = fg_history_at(&view->cpu_load, age);
    draw_graph(area, &(struct fg_plot){loads, FG_HISTORY_LENGTH, 100, INFINITY, FG_INK_CPU}, "%");
}

static void draw_memory(struct fg_area area, const struct fg_snapshot *snapshot)
{
    const struct fg_value *used = &snapshot->values[FG_RAM_USED_MIB];
    const struct fg_value *total = &snapshot->values[FG_RAM_TOTAL_MIB];

    area = titled_box(area, FG_INK_RAM, "Memory", "");
    draw_fields(&area, snapshot, FIELDS(FG_RAM_USED_MIB, FG_RAM_TOTAL_MIB));
    draw_reason(&area, used);
    fg_paint_meter(area, FG_INK_RAM, fg_value_ok(used) && fg_value_ok(total) ? used->number / total->number : NAN);
}

static void draw_footer(struct fg_area line, const struct fg_view *view, int games_left_out)
{
    char more[48];

    fg_paint_text(&line, FG_INK_STRONG, " q");
    fg_paint_text(&line, FG_INK_DIM, " quit   ");
    if (games_left_out && fg_format(more, sizeof more, "%d more game(s) do not fit", games_left_out))
        fg_paint_text(&line, FG_INK_SLOW, more);
    else if (!view->games && !view->scope.pid)
        fg_paint_text(&line, FG_INK_DIM, "No game is running. Start one with: frameglass run COMMAND");
}

void fg_screen_draw(const struct fg_view *view)
{
    struct fg_area area = {0, 0, COLS, LINES - (LINES > 5)};
    int games = 0;

    erase();
    for (const struct fg_seen_game *seen = view->games; seen; seen = seen->next)
        games++;
    /* Games come first. In a low terminal the memory box gives way, and then the CPU box. */
    const int memory_height = area.height >= (games ? 18 : 10) ? MEMORY_HEIGHT : 0;
    const int shared_height = area.height - memory_height;
    const int wanted = FG_MAX(shared_height * 3 / 5, games * LEAST_GAME_HEIGHT);
    struct fg_area games_area = take_lines(&area, !games              ? 0
                                                  : shared_height < 8 ? shared_height
                                                                      : FG_MIN(wanted, shared_height));

    for (const struct fg_seen_game *seen = view->games; seen && games_area.height; seen = seen->next, games--)
        draw_game(take_lines(&games_area, FG_MAX(games_area.height / games, LEAST_GAME_HEIGHT)), seen);
    if (view->scope.pid && !view->games)
        draw_process(take_lines(&area, 4), view);
    draw_cpu(take_lines(&area, area.height - memory_height), view);
    draw_memory(area, fg_view_system(view));
    draw_footer((struct fg_area){0, LINES - 1, COLS, LINES > 5}, view, games);
    refresh();
}
