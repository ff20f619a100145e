#include "monitor/tui/pages/pages.h"

#include "collector/clock.h"
#include "collector/gpu/answer.h"
#include "collector/text.h"
#include "monitor/tui/errand.h"

enum { FEW_HITCHES = 5, FEW_THREADS = 8, ROOMY = 100 };

static bool shows_all; /* hitches and threads */

static void fill_threads(struct fg_area *area, const struct fg_subject *game)
{
    const struct fg_snapshot *snapshot = game->snapshot;
    char text[2 * FG_VALUE_TEXT_SIZE];

    for (unsigned i = 0; i < snapshot->thread_count && (shows_all || i < FEW_THREADS); i++) {
        const struct fg_game_thread *thread = &snapshot->threads[i];
        const double share = fg_known(thread->cpu_pct);
        if (!i)
            fg_draw_row(area, "", FG_INK_DIM, "runs waits");
        fg_format(text, sizeof text, "%4s %5s", fg_quantity_text(share, "%", 0).text,
                  fg_quantity_text(fg_known(thread->wait_pct), "%", 0).text);
        fg_draw_gauge(area, thread->name, FG_INK_HEAT, share / 100, text);
    }
    if (!game->scene->rewound)
        fg_draw_rows(area, game, FG_FIELDS(FG_GAME_THREAD_COUNT));
}

static void fill_process(struct fg_area *area, const struct fg_subject *game)
{
    fg_draw_rows(area, game,
                 FG_FIELDS(FG_GAME_CPU_PCT, FG_GAME_LOAD_PCT, FG_CPU_ALLOWED_COUNT, FG_GAME_RAM_MIB,
                           FG_GAME_READ_MIB_PER_S, FG_GAME_WRITE_MIB_PER_S, FG_GAME_MINOR_FAULTS_PER_S,
                           FG_GAME_MAJOR_FAULTS_PER_S));
}

static void fill_machine(struct fg_area *area, const struct fg_subject *game)
{
    fg_draw_rows(area, game,
                 FG_FIELDS(FG_CPU_LOAD_PCT, FG_CPU_CLOCK_MHZ, FG_CPU_TEMP_C, FG_CPU_POWER_W, FG_RAM_USED_MIB,
                           FG_BATTERY_PCT, FG_BATTERY_POWER_W));
}

static void fill_gpu(struct fg_area *area, const struct fg_subject *game)
{
    const struct fg_value *values = &game->snapshot->values[FG_FIRST_GPU_METRIC];
    const char *words[] = {fg_gpu_throttling(values), fg_gpu_answer(values)};
    enum fg_metric_id ids[FG_GPU_METRIC_COUNT + 1];
    size_t count = 0;

    fg_paint_wrapped(area, FG_INK_PLAIN, game->seen->game.graphics.device);
    for (size_t i = 0; i < FG_COUNT(words); i++)
        fg_paint_wrapped(area, FG_INK_WARN, words[i] ? words[i] : "");
    for (int id = FG_FIRST_GPU_METRIC; id < FG_FIRST_GPU_METRIC + FG_GPU_METRIC_COUNT; id++)
        if (id < FG_GPU_POWER_THROTTLED || id > FG_GPU_OTHER_THROTTLED)
            ids[count++] = (enum fg_metric_id)id;
    ids[count] = FG_METRIC_COUNT;
    fg_draw_rows(area, game, ids);
}

static void fill_counters(struct fg_area *area, const struct fg_subject *game)
{
    const struct fg_snapshot *snapshot = game->snapshot;

    fg_draw_counters(area, game, FG_SOURCE_GAME_PERF);
    for (unsigned i = 0; i < snapshot->counted_thread_count; i++) {
        const struct fg_counted_thread *thread = &snapshot->counted_threads[i];
        if (thread->ipc >= 0)
            fg_draw_row(area, thread->name, FG_INK_PLAIN, fg_metric_text(thread->ipc, FG_GAME_IPC).text);
    }
}

static void fill_work(struct fg_area *area, const struct fg_subject *game)
{
    fg_draw_rows(area, game,
                 FG_FIELDS(FG_LIMIT_FPS, FG_LIMITER_MS, FG_VERTICES_PER_FRAME, FG_PRIMITIVES_PER_FRAME,
                           FG_FRAGMENTS_PER_FRAME, FG_COMPUTE_PER_FRAME, FG_OVERDRAW_RATIO, FG_SUBMITS_PER_FRAME,
                           FG_BUILDS_PER_FRAME, FG_BUILD_COUNT));
}

static void fill_log(struct fg_area *area, const struct fg_subject *game)
{
    fg_paint_wrapped(area, game->seen->game.log_state ? FG_INK_PLAIN : FG_INK_DIM, game->seen->game.log_path);
}

/* Its border has the figures that a low box of frame times leaves out. */
static void draw_spread(struct fg_area area, const struct fg_subject *game)
{
    static const enum fg_metric_id ids[] = {FG_LOW_0_1PCT_FPS, FG_P99_FRAME_MS};
    char text[64];
    struct fg_area title;

    fg_draw_histogram(fg_paint_box(area, FG_INK_FRAMES, "Frame times", &title), game->seen->game.histogram,
                      fg_subject_number(game, FG_P99_FRAME_MS));
    for (size_t i = 0; i < FG_COUNT(ids); i++) {
        fg_format(text, sizeof text, "%s %s", fg_metrics[ids[i]].label, fg_subject_text(game, ids[i]).text);
        fg_draw_note(&title, FG_INK_PLAIN, text);
    }
}

/* On one scale, so that the longer one shows as such. */
static void draw_split(struct fg_area area, const struct fg_subject *game)
{
    const enum fg_metric_id ids[] = {
        FG_CPU_MS, game->seen->game.graphics.family == FG_API_VULKAN ? FG_GPU_MS : FG_GPU_SPAN_MS, FG_PRESENT_MS};
    static const enum fg_ink inks[] = {FG_INK_CPU, FG_INK_GPU, FG_INK_NET};
    float values[FG_PLOT_LIMIT];
    struct fg_area title;
    float top = 0.1F;

    area = fg_paint_box(area, FG_INK_FRAMES, "CPU and GPU", &title);
    fg_draw_note(&title, FG_INK_DIM, game->seen->game.bound ? "" : game->seen->game.bound_reason);
    struct fg_area labels = fg_take_left(&area, 22);
    fg_take_left(&area, 1 + (area.width > 20));
    for (size_t i = 0; i < FG_COUNT(ids); i++) {
        fg_past_read(game->scene->past, game->track->values[ids[i]], game->scene->age, values,
                     fg_plot_capacity(area.width));
        top = fg_plot_top(values, fg_plot_capacity(area.width), top);
    }
    for (int i = 0, left = FG_COUNT(ids); left; i++, left--) {
        const int height = (area.height + left - 1) / left;
        struct fg_area label = fg_take_lines(&labels, height);
        fg_draw_row(&label, fg_metrics[ids[i]].label, FG_INK_STRONG, fg_subject_text(game, ids[i]).text);
        fg_paint_meter(label, inks[i], fg_subject_number(game, ids[i]) / fg_subject_number(game, FG_FRAME_MS));
        fg_draw_graph(fg_take_lines(&area, height), game->scene,
                      (struct fg_graph){game->track->values[ids[i]], inks[i], i ? nullptr : "ms", top});
    }
}

void fg_draw_hitch(struct fg_area *area, const struct fg_hitch *hitch)
{
    const struct fg_blame *blame = &hitch->blame;
    const uint32_t cause = blame->cause % FG_CAUSE_COUNT;
    struct fg_area line = fg_take_lines(area, 1);

    fg_paint_right(&line, 6, FG_INK_DIM, fg_duration_text((double)hitch->time_ns / FG_SECOND).text);
    fg_paint_right(&line, 10, FG_INK_STRONG, fg_quantity_text(hitch->frame_ms, "ms", 1).text);
    fg_paint_format(&line, fg_ink_of_cause(cause), "  %s ", fg_glyph("■", "#"));
    fg_paint_left(&line, 20, fg_ink_of_cause(cause), fg_cause_words[cause].label);
    if (area->width < ROOMY) {
        fg_paint_left(&line, line.width, FG_INK_PLAIN, blame->culprit);
        line = fg_take_lines(area, 1);
        fg_take_left(&line, FG_MIN(20, line.width - fg_text_cells(hitch->evidence)));
    }
    if (area->width >= ROOMY + 50) {
        const double parts[] = {fg_known(blame->running_ms), fg_known(blame->waiting_ms), fg_known(blame->blocked_ms)};
        struct fg_area end = fg_take_right(&line, 42);
        fg_paint_format(&end, FG_INK_DIM, "ran %6s  waited %6s  slept %6s ms", fg_number_text(parts[0], 1).text,
                        fg_number_text(parts[1], 1).text, fg_number_text(parts[2], 1).text);
    }
    fg_paint_left(&line, line.width, FG_INK_PLAIN, hitch->evidence);
}

static void fill_hitches(struct fg_area *area, const struct fg_subject *game)
{
    const struct fg_game *about = &game->seen->game;
    const uint32_t few = game->scene->scroll.rows.height < 30 ? 2 : FEW_HITCHES;

    for (uint32_t i = 0; i < FG_MIN(about->hitch_count, shows_all ? FG_FEED_HITCH_LIMIT : few); i++)
        fg_draw_hitch(area, &about->hitches[i]);
    if (!about->hitch_count)
        fg_paint_wrapped(area, FG_INK_DIM, "None so far");
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    static const struct fg_card hitches = {"Hitches", FG_INK_WARN, fill_hitches};
    static const struct fg_card cards[] = {
        {"Threads", FG_INK_CPU, fill_threads}, {"Process", FG_INK_RAM, fill_process},
        {"GPU", FG_INK_GPU, fill_gpu},         {"Machine", FG_INK_CPU, fill_machine},
        {"Each frame", FG_INK_GPU, fill_work}, {"CPU counters", FG_INK_CPU, fill_counters},
        {"Events", FG_INK_CPU, fg_draw_named}, {"Log", FG_INK_DISK, fill_log}};
    const struct fg_seen_game *seen = fg_view_game(scene->view, scene->game);
    const struct fg_area nowhere = {0, 0, area.width, 0};

    if (!seen) {
        fg_draw_notice(area, "No game is running", "Start one with: frameglass run COMMAND");
        return;
    }
    const struct fg_subject game = fg_game_subject(scene, seen);
    const int cards_height = fg_draw_cards(nowhere, &game, cards, FG_COUNT(cards));
    const int hitches_height = fg_draw_cards(nowhere, &game, &hitches, 1);
    const int charts_height = area.height < 30 ? 5 : 8 + (area.height > 45) * 3;
    const int page_height = FG_CLAMP(area.height / 4, 9, 14) + charts_height + hitches_height + cards_height;
    area = fg_scroll(scene, area, page_height);
    fg_draw_cards(fg_take_bottom(&area, cards_height), &game, cards, FG_COUNT(cards));
    fg_draw_cards(fg_take_bottom(&area, hitches_height), &game, &hitches, 1);
    struct fg_area charts = fg_take_bottom(&area, charts_height);
    fg_draw_frames(area, &game);
    draw_spread(fg_take_left(&charts, charts.width * 45 / 100), &game);
    draw_split(charts, &game);
}

bool fg_game_key(struct fg_scene *scene, int key)
{
    const struct fg_seen_game *seen = fg_view_game(scene->view, scene->game);
    const unsigned games = fg_view_game_count(scene->view);

    if (!games)
        return false;
    if (key == 'n' || key == 'N')
        scene->game = (FG_MIN(scene->game, games - 1) + (key == 'n' ? 1 : games - 1)) % games;
    else if (key == 'L' || key == 'S')
        fg_errand_send(seen, key == 'L' ? FG_TOGGLE_LOG : FG_SAVE_RECORDER);
    else
        return false;
    return true;
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    shows_all ^= input->key == 'a';
    return input->key == 'a' || fg_game_key(scene, input->key);
}

static const struct fg_hint *hints(const struct fg_scene *scene)
{
    static const struct fg_hint list[] = {{"n", "next game", "Show the next game; N shows the previous one", 'n'},
                                          {"L", "log", "Start or stop the game's log", 'L'},
                                          {"S", "save", "Save the game's flight recorder", 'S'},
                                          {"a", "all", "List all hitches and threads, or only a few", 'a'},
                                          {"Tab", "page", nullptr, FG_KEY_TAB},
                                          {}};
    const unsigned games = fg_view_game_count(scene->view);

    return list + (games ? games == 1 : 4);
}

static void wish(const struct fg_scene *scene, struct fg_wish *)
{
    fg_errand_lease(fg_view_game(scene->view, scene->game),
                    FG_SOURCE_BIT(PROCESS) | FG_SOURCE_BIT(ACTIVITY) | FG_SOURCE_BIT(THREADS) |
                        FG_SOURCE_BIT(GAME_PERF) | FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS) |
                        FG_SOURCE_BIT(GPU),
                    scene->past->interval_ns);
}

const struct fg_page fg_game_page = {"Game", draw, take_key, hints, wish};
