#include "monitor/tui/pages/pages.h"

#include "collector/text.h"
#include "monitor/processes/processes.h"

enum { SIDE_BY_SIDE_WIDTH = 72, PROCESSES_WIDTH = 76, LEAST_GAME = 7, LEAST_CPU = 5, LEAST_REST = 7 };

/* Where a click leads to a page. */
static struct fg_area game_area, cpu_area, processes_area;

/* For a chosen process that is no game. */
static void draw_process(struct fg_area area, const struct fg_scene *scene)
{
    const struct fg_subject system = fg_system_subject(scene);
    struct fg_area title;
    char name[32];

    fg_format(name, sizeof name, "Process %d", (int)scene->view->scope.pid);
    area = fg_paint_box(area, FG_INK_FRAMES, name, &title);
    fg_draw_note(
        &title, FG_INK_DIM,
        fg_subject_value(&system, isnan(fg_subject_number(&system, FG_GAME_RAM_MIB)) ? FG_GAME_RAM_MIB : FG_FPS)
            ->reason);
    struct fg_area rows = fg_take_left(&area, 24);
    fg_draw_row(&rows, "Of one CPU", FG_INK_STRONG, fg_subject_text(&system, FG_GAME_CPU_PCT).text);
    fg_draw_row(&rows, "Of all CPUs", FG_INK_STRONG, fg_subject_text(&system, FG_GAME_LOAD_PCT).text);
    fg_draw_row(&rows, "RAM", FG_INK_STRONG, fg_subject_text(&system, FG_GAME_RAM_MIB).text);
    fg_take_left(&area, 2);
    fg_draw_graph(area, scene, fg_graph_of(&system, FG_GAME_CPU_PCT, FG_INK_FRAMES));
}

static void draw_processes(struct fg_area area, const struct fg_scene *scene)
{
    struct fg_area title;
    const struct fg_area inside = fg_paint_box(area, FG_INK_STRONG, "Processes", &title);

    fg_draw_note(&title, FG_INK_WARN, scene->rewound ? "as when paused" : "");
    fg_processes_draw_top(scene, inside);
}

/* Its share of the lines, unless that leaves too few. */
static struct fg_area take_band(struct fg_area *area, int wanted, int least_left)
{
    return fg_take_lines(area, area->height - wanted < least_left ? area->height : wanted);
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    const struct fg_seen_game *seen = fg_view_game(scene->view, scene->game);
    const int height = area.height;

    game_area = (struct fg_area){};
    if (seen) {
        const struct fg_subject game = fg_game_subject(scene, seen);
        game_area = take_band(&area, FG_MAX(height * 28 / 100, LEAST_GAME), 3);
        fg_draw_frames(game_area, &game);
    } else if (scene->view->scope.pid) {
        draw_process(take_band(&area, FG_MAX(height / 5, 5), 3), scene);
    }
    const int share = area.height == height ? 32 : 22;
    cpu_area = take_band(&area, FG_MAX(height * share / 100, LEAST_CPU), 4);
    fg_draw_cpu_load(cpu_area, scene, true);
    if (area.width >= SIDE_BY_SIDE_WIDTH)
        processes_area = fg_take_right(&area, FG_CLAMP(area.width * 44 / 100, 41, PROCESSES_WIDTH));
    else
        processes_area = fg_take_bottom(&area, area.height < 2 * LEAST_REST ? area.height : area.height / 2);
    fg_draw_panels(area, scene);
    draw_processes(processes_area, scene);
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    const bool clicked = input->key == FG_KEY_CLICK;

    if (clicked && fg_area_has(game_area, input->x, input->y))
        scene->turn = &fg_game_page;
    else if (clicked && fg_area_has(cpu_area, input->x, input->y))
        scene->turn = &fg_cpu_page;
    else if (input->key == FG_KEY_DOWN || (clicked && fg_area_has(processes_area, input->x, input->y)))
        scene->turn = &fg_processes_page;
    return scene->turn || fg_game_key(scene, input->key);
}

static const struct fg_hint *hints(const struct fg_scene *scene)
{
    static const struct fg_hint list[] = {{"n", "next game", "Show the next game", 'n'},
                                          {"L", "log", "Start or stop the game's log", 'L'},
                                          {"S", "save", "Save the game's flight recorder", 'S'},
                                          {"Tab", "page", nullptr, FG_KEY_TAB},
                                          {"/", "find", "Find a process", '/'},
                                          {}};
    const unsigned games = fg_view_game_count(scene->view);

    return list + (games ? games == 1 : 3);
}

const struct fg_page fg_overview_page = {"Overview", draw, take_key, hints, nullptr};
