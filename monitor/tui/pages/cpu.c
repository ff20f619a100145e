#include "monitor/tui/pages/pages.h"

#include "collector/text.h"
#include "monitor/processes/processes.h"
#include "monitor/tui/pages/map.h"
#include "monitor/tui/pages/warmth.h"

#include <string.h>

enum { SENSOR_ROWS = 8 };

void fg_draw_cpu_load(struct fg_area area, const struct fg_scene *scene, bool shows_each)
{
    const struct fg_subject system = fg_system_subject(scene);
    const struct fg_value *load = fg_subject_value(&system, FG_CPU_LOAD_PCT);
    struct fg_area title;

    area = fg_paint_box(area, FG_INK_CPU, "CPU", &title);
    const bool boxed = title.height;
    if (!boxed)
        title = fg_take_lines(&area, 1);
    fg_paint_text(&title, FG_INK_STRONG, fg_subject_text(&system, FG_CPU_LOAD_PCT).text);
    fg_paint_text(&title, FG_INK_PLAIN, " ");
    fg_draw_notes(&title, &system, FG_FIELDS(FG_CPU_TEMP_C, FG_CPU_POWER_W, FG_CPU_CLOCK_MHZ));
    if (load->status != FG_STALE)
        fg_draw_note(&title, FG_INK_DIM, load->reason);
    if (shows_each)
        fg_draw_loads(&area, scene);
    fg_draw_graph(area, scene, fg_graph_of(&system, FG_CPU_LOAD_PCT, FG_INK_CPU));
    if (boxed)
        fg_draw_time_axis(area, scene);
}

static void fill_figures(struct fg_area *area, const struct fg_subject *system)
{
    fg_draw_rows(area, system,
                 FG_FIELDS(FG_CPU_ONLINE_COUNT, FG_CPU_ALLOWED_COUNT, FG_CPU_ALLOWED_LOAD_PCT, FG_CPU_STEAL_PCT,
                           FG_CPU_PRESSURE_PCT, FG_CPU_QUOTA_PCT, FG_CPU_THROTTLED_MS_PER_S, FG_FAN_RPM));
}

static void fill_counters(struct fg_area *area, const struct fg_subject *system)
{
    fg_draw_counters(area, system, FG_SOURCE_CPU_PERF);
}

static void fill_temperatures(struct fg_area *area, const struct fg_subject *system)
{
    const struct fg_snapshot *own = system->snapshot;
    char label[80];
    int rows = 0;

    for (const struct fg_sensor *sensor = own->sensors; sensor < own->sensors + own->sensor_count; sensor++) {
        if (!fg_has_word("coretemp k10temp zenpower", ' ', sensor->chip) || strcmp(sensor->unit, "C") != 0 ||
            (fg_sensor_is_of_core(sensor) && own->topology.cores) || rows++ >= 2 * SENSOR_ROWS)
            continue;
        fg_format(label, sizeof label, "%s %s", sensor->chip, sensor->label);
        fg_draw_row(area, label, FG_INK_STRONG, fg_metric_text(sensor->value, FG_CPU_TEMP_C).text);
    }
}

/* The selected process, or else the chosen one or the game if that is kept from some CPU. */
static bool find_marked(const struct fg_scene *scene, struct fg_selected_process *marked)
{
    const struct fg_seen_game *seen = fg_view_game(scene->view, scene->game);

    if (fg_processes_selected(scene->processes, marked))
        return true;
    marked->id = seen ? seen->pid : scene->view->scope.pid;
    marked->affinity = seen ? seen->snapshot.sets.affinity : scene->view->own.sets.affinity;
    fg_format(marked->name, sizeof marked->name, "%s", seen ? seen->game.program : "process");
    const int count = (int)fg_cpu_set_count(&marked->affinity);
    return (seen || marked->id) && count && count < fg_snapshot_online_cpus(&scene->view->own);
}

/* In the bottom border. */
static void draw_legend(struct fg_area line, const struct fg_snapshot *own, const struct fg_selected_process *marked)
{
    struct fg_cpu_set offline;
    bool any_outside = false;
    char list[64];

    fg_offline_cpus(own, &offline);
    for (unsigned id = 0; id < own->cpu_span; id++)
        any_outside |= own->cpus[id].online && fg_is_outside_cpuset(own, id);
    if (fg_cpu_set_count(&offline)) {
        if (!fg_cpu_set_format(&offline, list, sizeof list))
            fg_format(list, sizeof list, "%u CPUs", fg_cpu_set_count(&offline));
        fg_paint_text(&line, FG_INK_WARN, " offline ");
        fg_paint_format(&line, FG_INK_PLAIN, "%s ", list);
    }
    if (any_outside) {
        fg_paint_text(&line, FG_INK_BAD, " x");
        fg_paint_text(&line, FG_INK_DIM, " outside the cpuset ");
    }
    if (marked) {
        fg_paint_text(&line, FG_INK_PLAIN, " ");
        fg_paint_backdrop((struct fg_area){line.x, line.y, line.width > 0, line.height}, FG_BACKDROP_SELECTED);
        fg_paint_text(&line, FG_INK_KEY, "*");
        fg_paint_format(&line, FG_INK_DIM, " affinity of %s %d ", marked->name, (int)marked->id);
    }
}

static void draw_map(struct fg_area area, const struct fg_scene *scene)
{
    const struct fg_snapshot *own = &scene->view->own;
    struct fg_selected_process selected;
    const bool marks = find_marked(scene, &selected);
    struct fg_area title;
    char counts[96];

    const struct fg_area inside = fg_paint_box(area, FG_INK_CPU, "Map", &title);
    fg_format(counts, sizeof counts, "%u package%s, %u core%s, %u online", own->topology.packages,
              own->topology.packages == 1 ? "" : "s", own->topology.cores, own->topology.cores == 1 ? "" : "s",
              own->topology.cpus);
    fg_draw_note(&title, FG_INK_DIM, own->topology.cores && own->topology.packages ? counts : "");
    fg_draw_map(inside, marks ? &selected.affinity : nullptr);
    draw_legend((struct fg_area){area.x + 1, area.y + area.height - 1, area.width - 2, title.height}, own,
                marks ? &selected : nullptr);
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    static const struct fg_card cards[] = {{"Machine", FG_INK_CPU, fill_figures},
                                           {"Counters", FG_INK_CPU, fill_counters},
                                           {"Temperatures", FG_INK_POWER, fill_temperatures},
                                           {"Events", FG_INK_CPU, fg_draw_named}};
    const struct fg_subject system = fg_system_subject(scene);
    const int load_height = FG_MAX(area.height / 5, 5);
    const int cards_height = fg_draw_cards((struct fg_area){0, 0, area.width, 0}, &system, cards, FG_COUNT(cards));
    int room = area.height - load_height - cards_height - 2;

    /* The cards go below the fold before the map loses its numbers. */
    if (room * (area.width / 38) < 2 * fg_snapshot_online_cpus(system.snapshot))
        room += cards_height;
    const int map_height = FG_MAX(fg_map_height(scene, area.width - 4, room), 1) + 2;
    area = fg_scroll(scene, area, load_height + map_height + cards_height);
    fg_draw_cards(fg_take_bottom(&area, cards_height), &system, cards, FG_COUNT(cards));
    draw_map(fg_take_bottom(&area, map_height), scene);
    fg_draw_cpu_load(area, scene, false);
}

static const struct fg_hint *hints(const struct fg_scene *)
{
    static const struct fg_hint list[] = {
        {"Tab", "page", nullptr, FG_KEY_TAB}, {"4", nullptr, "Select a process there to see its affinity here", 0}, {}};

    return list;
}

static void wish(const struct fg_scene *, struct fg_wish *wanted)
{
    wanted->sources |= FG_SOURCE_BIT(CGROUP) | FG_SOURCE_BIT(FANS) | FG_SOURCE_BIT(SENSORS) | FG_SOURCE_BIT(CPU_PERF);
    wanted->cpu_counters = FG_COUNTERS_AUTO;
}

const struct fg_page fg_cpu_page = {"CPU", draw, nullptr, hints, wish};
