/* A game's frame rate, its frame times and their histogram. */
#include "monitor/tui/pages/pages.h"

#include "collector/frames/scale.h"
#include "collector/text.h"

#include <string.h>

/* A graph covers twice the usual interval at least, so that no hitch passes between two updates. */
#define GRAPH_SPAN_MS 2000

enum { FIGURES_WIDTH = 26, LARGE_HEIGHT = 3 };

/* Digits of 3 by 5 half cells, with an octal digit for each line. */
static void draw_large(struct fg_area *area, enum fg_ink ink, const char *digits)
{
    static const unsigned shapes[] = {075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717};

    for (; *digits && area->width > 3; digits++) {
        const unsigned shape = *digits >= '0' && *digits <= '9' ? shapes[*digits - '0'] : 0700;
        const struct fg_area place = fg_take_left(area, 4);
        for (int i = 0; i < 3 * LARGE_HEIGHT; i++) {
            const int bit = 17 - i / 3 * 6 - i % 3;
            fg_paint_cell(place.x + i % 3, place.y + i / 3, ink,
                          (uint32_t)L" ▄▀█"[(shape >> bit & 1) * 2 + (shape >> (bit - 3) & 1)], '#');
        }
    }
}

static void draw_figures(struct fg_area area, const struct fg_subject *game)
{
    const struct fg_game *about = &game->seen->game;

    if (area.height >= LARGE_HEIGHT + 4 && fg_canvas.glyphs != FG_GLYPHS_ASCII) {
        struct fg_area large = fg_take_lines(&area, LARGE_HEIGHT);
        draw_large(&large, FG_INK_FRAMES, fg_number_text(fg_subject_number(game, FG_FPS), 0).text);
        large = fg_take_bottom(&large, 1);
        fg_paint_text(&large, FG_INK_DIM, "FPS");
        fg_take_lines(&area, area.height > 7);
    } else {
        fg_draw_row(&area, fg_metrics[FG_FPS].label, FG_INK_STRONG, fg_subject_text(game, FG_FPS).text);
    }
    if (about->bound) {
        struct fg_area line = fg_take_lines(&area, 1);
        fg_paint_text(&line, FG_INK_WARN, fg_bound_words[about->bound].label);
    }
    fg_draw_rows(&area, game,
                 FG_FIELDS(FG_FRAME_MS, FG_LOW_1PCT_FPS, FG_AVG_FPS, FG_MAX_FRAME_MS, FG_HITCH_COUNT, FG_LOW_0_1PCT_FPS,
                           FG_P99_FRAME_MS));
}

static unsigned bars_per_column(const struct fg_subject *game, unsigned columns)
{
    const struct fg_game *about = &game->seen->game;
    const double frames = fg_subject_number(game, FG_AVG_FPS) * GRAPH_SPAN_MS / 1000;
    unsigned bars = 1;

    while (columns && bars * columns < about->bar_count && (double)bars * columns * about->frames_per_bar < frames)
        bars++;
    return bars;
}

void fg_draw_causes(struct fg_area *line, uint32_t causes)
{
    for (uint32_t cause = FG_NO_HITCH + 1; cause < FG_CAUSE_COUNT; cause++)
        if (causes >> cause & 1) {
            fg_paint_format(line, fg_ink_of_cause(cause), " %s ", fg_glyph("■", "#"));
            fg_paint_format(line, FG_INK_PLAIN, "%s ", fg_cause_words[cause].label);
        }
}

/* Names the causes that are in view, and says what a bar is. */
static void draw_legend(struct fg_area line, uint32_t causes, unsigned frames)
{
    char note[64];

    fg_draw_causes(&line, causes);
    fg_format(note, sizeof note, "a bar is the slowest of %u frames", frames);
    fg_draw_note(&line, FG_INK_DIM, frames > 1 ? note : "");
}

static void draw_bars(struct fg_area area, struct fg_area legend, const struct fg_subject *game)
{
    const struct fg_game *about = &game->seen->game;
    const unsigned capacity = fg_plot_capacity(area.width);
    const unsigned bars = bars_per_column(game, capacity);
    const unsigned count = FG_MIN(about->bar_count / bars, capacity);
    const unsigned first = about->bar_count - count * bars;
    float columns[FG_FEED_BAR_LIMIT] = {};
    uint8_t marks[FG_FEED_BAR_LIMIT] = {};
    uint32_t causes = 0;

    for (unsigned i = 0; i < count * bars; i++) {
        const uint32_t cause = about->bar_cause[first + i] % FG_CAUSE_COUNT;
        if (cause && (!marks[i / bars] || about->bar_ms[first + i] > columns[i / bars]))
            marks[i / bars] = (uint8_t)fg_ink_of_cause(cause);
        columns[i / bars] = FG_MAX(columns[i / bars], about->bar_ms[first + i]);
        causes |= UINT32_C(1) << cause;
    }
    const struct fg_frame_scale scale = fg_frame_scale_fit(columns, count, (struct fg_frame_scale){});
    fg_draw_plot(area, &(struct fg_plot){columns, count, scale.top_ms, FG_INK_FRAMES, marks}, "ms");
    draw_legend(legend, causes, bars * about->frames_per_bar);
}

static void draw_title(struct fg_area title, const struct fg_subject *game)
{
    const struct fg_game *about = &game->seen->game;
    const unsigned games = fg_view_game_count(game->scene->view);
    char window[32];

    if (game->seen->pid)
        fg_paint_format(&title, FG_INK_DIM, "pid %d ", (int)game->seen->pid);
    if (games > 1)
        fg_paint_format(&title, FG_INK_KEY, " game %u of %u ", FG_MIN(game->scene->game + 1, games), games);
    if (about->log_state != FG_LOG_NONE)
        fg_draw_note(&title, FG_INK_BAD, about->log_state == FG_LOG_WHOLE ? "logging" : "THE LOG HAS LOST ROWS");
    fg_draw_note(&title, FG_INK_WARN, fg_subject_value(game, FG_FPS)->reason);
    fg_format(window, sizeof window, "%ux%u", about->width, about->height);
    fg_draw_note(&title, FG_INK_DIM, about->width ? window : "");
    fg_draw_note(&title, FG_INK_DIM, about->graphics.present_mode);
    fg_draw_note(&title, FG_INK_DIM, about->graphics.api);
}

void fg_draw_frames(struct fg_area area, const struct fg_subject *game)
{
    struct fg_area title;

    area = fg_paint_box(area, FG_INK_FRAMES, game->seen->game.program, &title);
    draw_title(title, game);
    draw_figures(fg_take_left(&area, FIGURES_WIDTH), game);
    fg_take_left(&area, 2);
    const struct fg_area legend = {area.x, area.y + area.height, area.width, title.height};
    if (!game->scene->rewound) {
        draw_bars(area, legend, game);
        return;
    }
    fg_draw_graph(area, game->scene, fg_graph_of(game, FG_FRAME_MS, FG_INK_FRAMES));
    if (legend.height)
        fg_draw_time_axis(area, game->scene);
}

static double ms_at(double bin)
{
    return exp2((bin - FG_HISTOGRAM_MS_BIN) / FG_HISTOGRAM_BINS_PER_OCTAVE);
}

/* Heights go by the square root, so that a few slow frames show beside thousands. */
void fg_draw_histogram(struct fg_area area, const uint32_t bins[FG_HISTOGRAM_BINS], double p99_ms)
{
    double columns[FG_HISTOGRAM_BINS] = {};
    double most = 0;
    int first = 0;
    int end = FG_HISTOGRAM_BINS;

    while (first < end && !bins[first])
        first++;
    while (end > first && !bins[end - 1])
        end--;
    if (first == end || area.width < 8)
        return;
    first -= first % FG_HISTOGRAM_BINS_PER_OCTAVE;
    const int span = FG_MAX(end - first, 2 * FG_HISTOGRAM_BINS_PER_OCTAVE);
    const int merged = (span + area.width - 1) / area.width;
    const int width = FG_MAX(area.width / span, 1);
    struct fg_area axis = fg_take_bottom(&area, 1);
    for (int bin = first; bin < end; bin++) {
        columns[(bin - first) / merged] += bins[bin];
        most = FG_MAX(most, columns[(bin - first) / merged]);
    }
    for (int x = 0; x < area.width && first + x / width * merged < FG_HISTOGRAM_BINS; x++) {
        const int column = x / width;
        const double ms = ms_at(first + column * merged);
        if (columns[column] > 0)
            fg_paint_bar((struct fg_area){area.x + x, area.y, 1, area.height},
                         ms > p99_ms ? FG_INK_WARN : FG_INK_FRAMES, sqrt(columns[column] / most));
        if (x % width || column * merged % FG_HISTOGRAM_BINS_PER_OCTAVE >= merged || axis.x > area.x + x)
            continue;
        const struct fg_figure label = fg_quantity_text(ms, x ? "" : "ms", ms < 1 ? 2 : 0);
        fg_take_left(&axis, area.x + x - axis.x);
        if (fg_text_cells(label.text) <= axis.width)
            fg_paint_format(&axis, FG_INK_DIM, "%s ", label.text);
    }
}
