/* A replay's first page: the pinned graphs, the values at the cursor, and the statistics of what is in view. */
#include "monitor/replay/state.h"

#include "collector/text.h"
#include "monitor/tui/pages/pages.h"

#include <string.h>

enum { FIGURE_WIDTH = 26, CURSOR_WIDTH = 34, LEAST_MAIN = 9, LEAST_OTHER = 5 };

static void draw_hitch(struct fg_area *area, const struct fg_run *run, const struct fg_run_hitch *hitch)
{
    const struct fg_blame *blame = &hitch->blame;
    char text[FG_CAUSE_TEXT_SIZE];

    fg_cause_describe(blame->cause, blame->culprit, text);
    fg_paint_wrapped(area, fg_ink_of_cause(blame->cause), run->has_causes ? text : "A hitch");
    const float parts[] = {blame->running_ms, blame->waiting_ms, blame->blocked_ms};
    for (size_t i = 0; i < FG_COUNT(parts); i++)
        if (parts[i] >= 0)
            fg_draw_row(area, (const char *[]){" ran", " waited for a CPU", " slept"}[i], FG_INK_PLAIN,
                        fg_quantity_text(parts[i], "ms", 1).text);
}

/* What is missing at the cursor takes no room. */
void fg_replay_draw_cursor(struct fg_area area, const struct fg_scene *scene)
{
    const struct fg_timeline *line = &scene->replay->line;
    const struct fg_run *run = line->run;
    const struct fg_run_hitch *hitch = fg_timeline_hitch(line);
    struct fg_entry entry;
    struct fg_area title;
    char name[64] = "Sample";

    if (run->frame_count)
        fg_format(name, sizeof name, "%s %zu", run->kind == FG_PER_FRAME ? "Frame" : "Row", line->frame + 1);
    area = fg_paint_box(area, FG_INK_STRONG, name, &title);
    if (run->frame_count && run->bound && run->bound[line->frame])
        fg_draw_note(&title, FG_INK_WARN, fg_bound_words[run->bound[line->frame]].label);
    for (unsigned place = 0; area.height > 0 && fg_replay_entry_at(scene, place, &entry); place++) {
        if (!isnan(entry.number))
            fg_draw_row(&area, entry.label, FG_INK_STRONG,
                        fg_quantity_text(entry.number, entry.graph.unit, entry.decimals).text);
        if (!place && hitch)
            draw_hitch(&area, run, hitch);
    }
}

static void draw_figures(struct fg_area area, const struct fg_timeline *line, const struct fg_digest *digest)
{
    static const enum fg_statistic_id ids[] = {
        FG_STAT_AVG_FPS,       FG_STAT_LOW_1PCT_FPS,      FG_STAT_LOW_0_1PCT_FPS, FG_STAT_P50_FRAME_MS,
        FG_STAT_P99_FRAME_MS,  FG_STAT_MAX_FRAME_MS,      FG_STAT_HITCHES,        FG_STAT_FRAMES,
        FG_STAT_HITCH_LOST_MS, FG_STAT_FRAME_TO_FRAME_MS, FG_STAT_P95_FRAME_MS,   FG_STAT_STDDEV_FRAME_MS};
    struct fg_area title;

    area = fg_paint_box(area, FG_INK_FRAMES, "In view", &title);
    fg_draw_note(&title, FG_INK_DIM,
                 digest ? fg_replay_time_text(line->span_s, line->span_s < 60 ? 3 : 0).text : "working");
    fg_draw_note(&title, FG_INK_WARN, line->run->kind == FG_SAMPLED ? "sampled" : "");
    for (size_t i = 0; i < FG_COUNT(ids); i++) {
        const struct fg_statistic *statistic = &fg_statistics[ids[i]];
        const double value = digest ? digest->figures.values[ids[i]] : NAN;
        fg_draw_row(&area, statistic->label, FG_INK_STRONG,
                    (*statistic->unit ? fg_quantity_text(value, statistic->unit, statistic->decimals)
                                      : fg_number_text(value, 0))
                        .text);
    }
}

static void draw_bottom(struct fg_area area, const struct fg_scene *scene)
{
    const struct fg_timeline *line = &scene->replay->line;

    fg_replay_draw_cursor(
        fg_take_left(&area, area.width < 50 ? area.width
                                            : FG_CLAMP(area.width / 4, FG_MIN(area.width / 3 + 2, CURSOR_WIDTH), 44)),
        scene);
    if (area.width < 1 || area.height < 1)
        return;
    const struct fg_digest *digest = fg_digester_get(&scene->replay->digester);
    draw_figures(fg_take_left(&area, area.width < 2 * FIGURE_WIDTH - 2
                                         ? area.width
                                         : FG_CLAMP(area.width / 3, FIGURE_WIDTH + 2, 36)),
                 line, digest);
    area =
        fg_paint_box(area, FG_INK_FRAMES, line->run->kind == FG_SAMPLED ? "Times of the rows" : "Frame times", nullptr);
    if (digest)
        fg_draw_histogram(area, digest->histogram, digest->figures.values[FG_STAT_P99_FRAME_MS]);
}

/* The first lane, and as many of the other pinned ones as fit, the latest first. */
static void draw_graphs(struct fg_area area, const struct fg_scene *scene)
{
    const struct fg_catalog *catalog = &scene->replay->catalog;
    const bool has_frames = scene->replay->line.run->frame_count;
    const int room = (area.height - (has_frames ? LEAST_MAIN : LEAST_OTHER)) / LEAST_OTHER;
    struct fg_entry entries[FG_PIN_LIMIT + 2];
    int count = fg_replay_entry_at(scene, 0, entries);

    for (int pin = catalog->pin_count; pin--;)
        for (unsigned place = 1;
             count <= FG_MIN(room, FG_PIN_LIMIT) && fg_replay_entry_at(scene, place, &entries[count]); place++)
            count += !strcmp(catalog->pins[pin], entries[count].name);
    const int height = FG_MAX(area.height / FG_MAX(count + 2 * has_frames, 1), LEAST_OTHER);
    for (int i = 0; i < count; i++) {
        entries[i].help = "";
        fg_catalog_draw_entry(catalog, fg_take_lines(&area, i ? height : area.height - (count - 1) * height), scene,
                              &entries[i]);
    }
}

static void draw_first_note(struct fg_area line, const struct fg_run *run)
{
    char more[48];

    fg_format(more, sizeof more, "  %zu more on Log ", run->note_count - 1);
    fg_paint_at_end(&line, FG_INK_DIM, run->note_count > 1 ? more : "");
    fg_take_left(&line, 1);
    fg_paint_left(&line, line.width, FG_INK_WARN, run->notes[0]);
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    const struct fg_timeline *line = &scene->replay->line;

    if (!line->lane_count) {
        fg_draw_notice(area, "The log has no values", nullptr);
        return;
    }
    if (line->run->note_count && area.height > 5)
        draw_first_note(fg_take_lines(&area, 1), line->run);
    if (!line->run->frame_count && area.width >= 3 * CURSOR_WIDTH)
        fg_replay_draw_cursor(fg_take_right(&area, CURSOR_WIDTH), scene);
    struct fg_area map = fg_take_lines(&area, (area.height > 16) + (area.height > 34));
    fg_take_left(&map, 2);
    fg_take_right(&map, 2);
    if (line->run->frame_count)
        draw_bottom(
            fg_take_bottom(&area, area.height < 12 ? 0 : FG_MIN(area.height / 2, FG_CLAMP(area.height / 3, 10, 14))),
            scene);
    draw_graphs(area, scene);
    fg_replay_draw_map(map, scene);
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_timeline *line = &scene->replay->line;

    if (input->key == FG_KEY_UP || input->key == FG_KEY_DOWN)
        fg_timeline_show(line, line->span_s * (input->key == FG_KEY_UP ? 0.5 : 2), 0.5);
    else if (input->key == FG_KEY_HOME || input->key == FG_KEY_END)
        fg_timeline_go(line, input->key == FG_KEY_HOME ? -INFINITY : INFINITY);
    else if (input->key == FG_KEY_PAGE_UP || input->key == FG_KEY_PAGE_DOWN)
        fg_timeline_pan(line, input->key == FG_KEY_PAGE_UP ? -1 : 1);
    else
        return fg_replay_mouse(scene, input);
    return true;
}

static const struct fg_hint *hints(const struct fg_scene *)
{
    static const struct fg_hint list[] = {
        {"Up Down", nullptr, "Zoom in or out", 0},
        {"PgUp PgDn", nullptr, "Go back or on by all that is in view", 0},
        {"Home End", nullptr, "Go to the log's start or end", 0},
        {"Mouse", nullptr, "A click on a graph sets the cursor, and the wheel zooms there", 0},
        {}};

    return list;
}

const struct fg_page fg_replay_frames_page = {"Graphs", draw, take_key, hints, nullptr};
