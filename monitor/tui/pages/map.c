#include "monitor/tui/pages/map.h"

#include "collector/text.h"
#include "monitor/tui/pages/warmth.h"

#include <string.h>

enum { TALLEST_TILE = 12 };

/* From the most detail to the least. From PAIR on, a group's heading stands at its left. */
enum style { TILE, LINE, PAIR, NUMBER, BAR, STYLES };

static const int widths[STYLES] = {38, 36, 11, 4, 1};

struct map {
    const struct fg_scene *scene;
    const struct fg_snapshot *own;
    const struct fg_cpu_set *marked;
    enum style style;
    int width, cell_height;
    int place_width, figures_width; /* of the widest brief heading's two parts */
    bool has_temps, has_clocks;     /* any CPU has, so all leave room */
    unsigned online;
    uint16_t ids[FG_CPU_LIMIT];
};

void fg_offline_cpus(const struct fg_snapshot *snapshot, struct fg_cpu_set *offline)
{
    *offline = (struct fg_cpu_set){};
    FG_EACH_CPU (id, &snapshot->sets.present)
        if (snapshot->cpu_span && (id >= snapshot->cpu_span || !snapshot->cpus[id].online))
            fg_cpu_set_add(offline, id);
}

bool fg_is_outside_cpuset(const struct fg_snapshot *snapshot, unsigned id)
{
    return !fg_cpu_set_has(&snapshot->sets.cpuset, id) && fg_cpu_set_next(&snapshot->sets.cpuset, 0) < FG_CPU_LIMIT;
}

static void list_online(struct map *map, const struct fg_scene *scene)
{
    const struct fg_snapshot *own = &scene->view->own;
    const bool is_placed = (int)own->topology.cpus == fg_snapshot_online_cpus(own);

    map->scene = scene;
    map->own = own;
    map->marked = nullptr;
    map->style = LINE;
    map->online = 0;
    for (unsigned at = 0; at < (is_placed ? own->topology.cpus : own->cpu_span); at++)
        if (is_placed || own->cpus[at].online)
            map->ids[map->online++] = is_placed ? own->topology.places[at].cpu_at : (uint16_t)at;
}

static struct fg_place place_at(const struct map *map, unsigned at)
{
    return fg_topology_place_of(&map->own->topology, map->ids[at]);
}

static bool starts_core(const struct map *map, unsigned at)
{
    return !at || place_at(map, at).core < 0 || place_at(map, at).core != place_at(map, at - 1).core;
}

static unsigned end_of_group(const struct map *map, unsigned first)
{
    const struct fg_place place = place_at(map, first);

    for (unsigned at = first; at < map->online; at++) {
        const struct fg_place other = place_at(map, at);
        if (!fg_places_are_alike(&place, &other))
            return at;
    }
    return map->online;
}

static double load_of(const struct map *map, unsigned id)
{
    return id < map->own->cpu_span && map->own->cpus[id].has_load ? map->own->cpus[id].load_pct : NAN;
}

static enum fg_ink heat_of(double load)
{
    return load >= 0.5 ? fg_ink_shade(FG_INK_HEAT, load / 100) : FG_INK_DIM;
}

static void draw_load(struct fg_area *line, double load)
{
    fg_paint_right(line, 5, heat_of(load), fg_quantity_text(load, "%", 0).text);
}

static void draw_id(struct fg_area *line, const struct map *map, unsigned id, int width)
{
    const bool marked = map->marked && fg_cpu_set_has(map->marked, id);

    if (marked)
        fg_paint_backdrop((struct fg_area){line->x, line->y, FG_MIN(width + 1, line->width), 1}, FG_BACKDROP_SELECTED);
    fg_paint_right(line, width, map->style == PAIR ? FG_INK_DIM : FG_INK_PLAIN, fg_number_text(id, 0).text);
    if (fg_is_outside_cpuset(map->own, id))
        fg_paint_left(line, 1, FG_INK_BAD, "x");
    else
        fg_paint_left(line, 1, FG_INK_KEY, marked ? "*" : "");
}

static void draw_history(struct fg_area area, const struct map *map, unsigned id)
{
    fg_draw_graph(area, map->scene, (struct fg_graph){fg_past_of_cpu(map->scene->past, id), FG_INK_CPU, nullptr, 100});
}

static struct fg_figure clock_text(float mhz)
{
    return fg_metric_text(mhz > 0 ? mhz : NAN, FG_CPU_CLOCK_MHZ);
}

static void draw_in_full(struct fg_area cell, const struct map *map, unsigned at)
{
    const unsigned id = map->ids[at];
    const double temp_c = fg_core_temp_c(map->scene->view, id);
    struct fg_area line = fg_take_lines(&cell, 1);
    struct fg_area core = fg_take_left(&line, 4);
    struct fg_area end;

    if (starts_core(map, at) && place_at(map, at).core >= 0)
        fg_paint_format(&core, FG_INK_DIM, "c%d", place_at(map, at).core);
    draw_id(&line, map, id, map->own->cpu_span > 1000 ? 4 : 3);
    if (map->has_temps) {
        end = fg_take_right(&line, 6);
        fg_paint_right(&end, 6, FG_INK_PLAIN, fg_metric_text(temp_c, FG_CPU_TEMP_C).text);
    }
    if (map->has_clocks) {
        end = fg_take_right(&line, 9);
        fg_paint_right(&end, 9, FG_INK_DIM, clock_text(map->own->cpus[id].clock_mhz).text);
    }
    end = fg_take_right(&line, 5);
    draw_load(&end, load_of(map, id));
    fg_take_left(&line, 1);
    fg_paint_meter(line, FG_INK_HEAT, load_of(map, id) / 100);
    draw_history(cell, map, id);
}

static void draw_bar(struct fg_area cell, const struct map *map, unsigned id)
{
    const double load = load_of(map, id);

    if (fg_is_outside_cpuset(map->own, id))
        fg_paint_text(&cell, heat_of(load), "x");
    else if (isnan(load))
        fg_paint_text(&cell, FG_INK_DIM, "-");
    else
        fg_paint_bar(cell, heat_of(load) == FG_INK_DIM ? FG_INK_DIM : FG_INK_HEAT, load / 100);
}

static void draw_cell(struct fg_area cell, const struct map *map, unsigned at)
{
    const unsigned id = map->ids[at];

    if (map->style >= NUMBER && map->marked && fg_cpu_set_has(map->marked, id))
        fg_paint_backdrop(cell, FG_BACKDROP_SELECTED);
    if (map->style <= LINE) {
        cell.width -= 2;
        draw_in_full(cell, map, at);
    } else if (map->style == PAIR) {
        draw_id(&cell, map, id, 4);
        fg_paint_bar(fg_take_left(&cell, 1), FG_INK_HEAT, load_of(map, id) / 100);
        fg_paint_text(&cell, heat_of(load_of(map, id)), fg_quantity_text(load_of(map, id), "%", 0).text);
    } else if (map->style == NUMBER) {
        fg_paint_right(&cell, 3, heat_of(load_of(map, id)), fg_number_text(load_of(map, id), 0).text);
        fg_paint_text(&cell, FG_INK_BAD, fg_is_outside_cpuset(map->own, id) ? "x" : "");
    } else {
        draw_bar(cell, map, id);
    }
}

struct place_name {
    char package[24], node[24], l3[24], kind[32];
};

static struct place_name name_place(const struct map *map, unsigned first)
{
    const struct fg_topology *topology = &map->own->topology;
    const struct fg_place place = place_at(map, first);
    const bool brief = map->style >= PAIR;
    const char *kind = fg_topology_kind_of(topology, map->ids[first]);
    struct place_name name = {};

    if (place.package >= 0)
        fg_format(name.package, sizeof name.package, "%s %d ", brief ? "Pkg" : "Package", place.package);
    if (topology->numa_nodes > 1 && place.node >= 0)
        fg_format(name.node, sizeof name.node, "%s%d ", brief ? "N" : " node ", place.node);
    if (topology->l3_groups > 1 && place.l3 >= 0)
        fg_format(name.l3, sizeof name.l3, "%s%d ", brief ? "L3#" : " L3 group ", place.l3);
    if (*kind)
        fg_format(name.kind, sizeof name.kind, brief ? "%s " : " %s cores ", kind);
    return name;
}

static void draw_heading(struct fg_area line, const struct map *map, unsigned first, unsigned end)
{
    const struct fg_view *view = map->scene->view;
    const double temp_c = fg_package_value(view, &map->own->temps_c, map->ids[first]);
    const double power_w = fg_package_value(view, &map->own->powers_w, map->ids[first]);
    const bool starts_package = !first || place_at(map, first).package != place_at(map, first - 1).package;
    const struct place_name name = name_place(map, first);
    float clock_mhz = 0;

    fg_paint_text(&line, FG_INK_CPU, name.package);
    fg_paint_format(&line, FG_INK_DIM, "%s%s", name.node, name.l3);
    fg_paint_text(&line, FG_INK_STRONG, name.kind);
    for (unsigned at = first; at < end; at++)
        clock_mhz = FG_MAX(clock_mhz, map->own->cpus[map->ids[at]].clock_mhz);
    const struct fg_figure figures[] = {fg_metric_text(starts_package ? temp_c : NAN, FG_CPU_TEMP_C),
                                        clock_text(clock_mhz),
                                        fg_metric_text(starts_package ? power_w : NAN, FG_CPU_POWER_W)};
    for (size_t i = 0; i < FG_COUNT(figures); i++)
        if (strcmp(figures[i].text, "-") != 0 && fg_text_cells(figures[i].text) < line.width)
            fg_paint_format(&line, FG_INK_PLAIN, map->style >= PAIR ? "%s " : " %s ", figures[i].text);
}

/* How a group's cells lie. A core's CPUs stay on one line. */
struct grid {
    int heading_width; /* 0 if the heading has a line of its own */
    int columns, cell_width, siblings, gap;
    int width, height; /* of the whole group */
};

static struct grid grid_of(const struct map *map, unsigned first, unsigned end)
{
    const int count = (int)(end - first);
    struct grid grid = {.siblings = 1, .cell_width = widths[map->style]};

    if (map->style >= PAIR && map->width > 2 * map->place_width)
        grid.heading_width = map->style == BAR ? map->place_width
                                               : FG_CLAMP(map->width * 35 / 100, map->place_width,
                                                          map->place_width + map->figures_width);
    while (grid.siblings < count && !starts_core(map, first + (unsigned)grid.siblings))
        grid.siblings++;
    const int room = map->width - grid.heading_width;
    grid.gap = map->style == BAR && grid.siblings > 1;
    grid.columns = FG_MAX(room * grid.siblings / (grid.cell_width * grid.siblings + grid.gap), 1);
    grid.columns -= grid.columns > grid.siblings ? grid.columns % grid.siblings : 0;
    if (map->style <= LINE) {
        grid.columns = FG_MIN(grid.columns, (int)map->online);
        grid.cell_width = (room + 2) / grid.columns;
    }
    grid.height = !grid.heading_width + (count + grid.columns - 1) / grid.columns * map->cell_height;
    grid.width =
        grid.height > 1 ? map->width : grid.heading_width + count * grid.cell_width + count / grid.siblings * grid.gap;
    return grid;
}

static void draw_group(int x, int y, const struct map *map, const struct grid *grid, unsigned first, unsigned end)
{
    draw_heading((struct fg_area){x, y, grid->heading_width ? grid->heading_width : map->width, 1}, map, first, end);
    for (int i = 0; i < (int)(end - first); i++) {
        const int column = i % grid->columns;
        draw_cell(
            (struct fg_area){x + grid->heading_width + column * grid->cell_width + column / grid->siblings * grid->gap,
                             y + !grid->heading_width + i / grid->columns * map->cell_height, grid->cell_width,
                             map->cell_height - (map->cell_height > 4)},
            map, first + (unsigned)i);
    }
}

/* Small groups share a line. Returns the lines that all take; in an area with none it draws nothing. */
static int draw_groups(struct fg_area area, const struct map *map)
{
    int x = 0;
    int y = 0;
    int lines = 0;

    for (unsigned first = 0, end; first < map->online; first = end) {
        end = end_of_group(map, first);
        const struct grid grid = grid_of(map, first, end);
        if (x + grid.width > map->width) {
            x = 0;
            y = lines;
        }
        if (area.height > 0)
            draw_group(area.x + x, area.y + y, map, &grid, first, end);
        x += grid.width + 1;
        lines = y + grid.height;
    }
    return lines;
}

/* By kinds of figures and not by their values, so that the layout stands still. */
static void measure(struct map *map)
{
    map->style = PAIR;
    map->place_width = 0;
    map->has_temps = map->has_clocks = false;
    for (unsigned first = 0; first < map->online; first = end_of_group(map, first)) {
        const struct place_name name = name_place(map, first);
        const size_t width = strlen(name.package) + strlen(name.node) + strlen(name.l3) + strlen(name.kind);
        map->place_width = FG_MAX(map->place_width, (int)width);
    }
    for (unsigned at = 0; at < map->online; at++) {
        map->has_clocks |= map->own->cpus[map->ids[at]].clock_mhz > 0;
        map->has_temps = map->has_temps || !isnan(fg_core_temp_c(map->scene->view, map->ids[at]));
    }
    map->figures_width = 1 + 6 * !!map->own->temps_c.span + 9 * map->has_clocks + 8 * !!map->own->powers_w.span;
}

static int fit(struct map *map, int width, int height)
{
    int lines = 0;

    measure(map);
    map->width = width;
    for (int tall = TALLEST_TILE, style = TILE; style<STYLES; style += style> TILE || --tall < 2) {
        map->style = (enum style)style;
        map->cell_height = style == TILE ? tall : 1;
        lines = draw_groups((struct fg_area){}, map);
        if (lines <= height)
            break;
    }
    return lines;
}

static struct map shared; /* too large for a stack */

int fg_map_height(const struct fg_scene *scene, int width, int height)
{
    list_online(&shared, scene);
    return fit(&shared, width, height);
}

void fg_draw_map(struct fg_area area, const struct fg_cpu_set *marked)
{
    shared.marked = marked;
    draw_groups(area, &shared);
}

static void draw_load_bars(struct fg_area *area, const struct map *map)
{
    const int count = (int)map->online;
    const int columns =
        FG_MIN(count, FG_MIN(area->width * 7 / 10, FG_MAX(32, (count + area->height - 1) / area->height)));
    const int rows = (count + columns - 1) / columns;

    if (rows > area->height)
        return;
    const struct fg_area grid = fg_take_right(area, columns);
    const int tall = grid.height / rows;
    for (int i = 0; i < count; i++)
        fg_paint_bar((struct fg_area){grid.x + i % columns, grid.y + i / columns * tall, 1, tall}, FG_INK_HEAT,
                     load_of(map, map->ids[i]) / 100);
    fg_take_right(area, 2);
}

void fg_draw_loads(struct fg_area *area, const struct fg_scene *scene)
{
    const struct map *map = &shared;

    list_online(&shared, scene);
    if (!map->online || area->height < 1 || area->width < 30)
        return;
    const int columns = ((int)map->online + area->height - 1) / area->height;
    const int rows = ((int)map->online + columns - 1) / columns;
    const int digits = fg_text_cells(fg_number_text(map->own->cpu_span - 1, 0).text);
    const int width = FG_MIN(area->width * 55 / 100 / columns, FG_CLAMP(area->width / 4, 22, 30));
    if (width < digits + 8) {
        draw_load_bars(area, map);
        return;
    }
    const struct fg_area grid = fg_take_right(area, columns * width);
    const int tall = FG_MAX(grid.height / rows, 1);
    for (int i = 0, id = 0; id < (int)map->own->cpu_span; id++) {
        if (!map->own->cpus[id].online)
            continue;
        struct fg_area cell = {grid.x + i / rows * width + 2, grid.y + i % rows * tall, width - 2, tall};
        struct fg_area line = fg_take_lines(&cell, 1);
        draw_id(&line, map, (unsigned)id, digits);
        struct fg_area end = fg_take_right(&line, 5);
        draw_load(&end, load_of(map, (unsigned)id));
        fg_paint_meter(line, FG_INK_HEAT, load_of(map, (unsigned)id) / 100);
        draw_history(cell, map, (unsigned)id);
        i++;
    }
}
