/* fg_draw_cpu_bars. */
#include "overlay/hud/cell.h"

enum { LEAST_BAR_PITCH = 3, BAR_ROW_LIMIT = 4 };

struct bar {
    float load_pct; /* negative if not known */
    bool allowed;
    int group; /* counts the changes of package, node, kind or L3 up to its first CPU */
    int core;
};

/* Steps through the online CPUs in the topology's order. */
struct walk {
    const struct fg_snapshot *snapshot;
    unsigned position;
    int group;
};

static const struct fg_place *place_at(const struct fg_topology *topology, unsigned position)
{
    return &topology->places[topology->places[position].cpu_at];
}

/* Folds the next `count` CPUs into one bar. */
static struct bar next_bar(struct walk *walk, int count)
{
    const struct fg_topology *topology = &walk->snapshot->topology;
    struct bar bar = {-1, false, -1, FG_NOWHERE};

    for (; count && walk->position < topology->cpus; count--, walk->position++) {
        const unsigned id = topology->places[walk->position].cpu_at;
        const struct fg_cpu *cpu = &walk->snapshot->cpus[id];
        walk->group +=
            walk->position && !fg_places_are_alike(place_at(topology, walk->position - 1), &topology->places[id]);
        if (bar.group < 0) {
            bar.group = walk->group;
            bar.core = topology->places[id].core;
        }
        if (cpu->has_load)
            bar.load_pct = FG_MAX(bar.load_pct, cpu->load_pct);
        bar.allowed |= !fg_snapshot_cpu_barred(walk->snapshot, id);
    }
    return bar;
}

static void draw_bar(const struct fg_pen *pen, const struct fg_item *item, struct fg_rect track, struct bar bar)
{
    const struct fg_pixel plain = pen->inks[FG_COLOUR_TEXT];
    const struct fg_pixel own = item->cell->kind == FG_CELL_CORES ? fg_item_ink(pen, item) : pen->inks[FG_COLOUR_CPU];
    const int radius = track.width / 4;

    if (pen->halo.alpha)
        fg_canvas_box(pen->canvas, track, radius, pen->halo);
    fg_canvas_box(pen->canvas, track, radius, fg_fade(plain, bar.allowed ? 0.12F : 0.04F));
    if (bar.load_pct < 0)
        return;
    const int height = FG_MAX((int)(bar.load_pct / 100 * (float)track.height + 0.5F), 1);
    const struct fg_pixel colour = fg_item_level_ink(pen, item, bar.load_pct, bar.group % 2 ? fg_mix(own, plain) : own);
    fg_canvas_box(pen->canvas, (struct fg_rect){track.x, track.y + track.height - height, track.width, height}, radius,
                  bar.allowed ? colour : fg_fade(plain, 0.2F));
}

static int divided_up(int amount, int parts)
{
    return (amount + parts - 1) / parts;
}

static int count_groups(const struct fg_snapshot *snapshot)
{
    struct walk walk = {snapshot, 0, 0};

    next_bar(&walk, (int)snapshot->topology.cpus);
    return walk.group + 1;
}

int fg_draw_cpu_bars(const struct fg_pen *pen, const struct fg_item *item, struct fg_rect area)
{
    const struct fg_snapshot *snapshot = pen->input->snapshot;
    const bool fills = item->cell->kind == FG_CELL_CORES;
    const int column_limit = area.width / LEAST_BAR_PITCH;
    const int cpus = (int)snapshot->topology.cpus;

    if (!cpus || column_limit <= 0)
        return 0;

    const int cpus_per_bar = divided_up(cpus, column_limit * BAR_ROW_LIMIT);
    const int bars = divided_up(cpus, cpus_per_bar);
    const int rows = divided_up(bars, column_limit);
    const int columns = divided_up(bars, rows);
    const int between = count_groups(snapshot) - 1; /* in one row, an empty column parts two groups if there is room */
    const int spaces = rows == 1 && columns + between <= column_limit && 2 * between < columns ? between : 0;
    const int pitch = FG_MAX(FG_MIN(area.width / (columns + spaces), fills ? area.height : area.height * 2 / 5), 1);
    const int gap = FG_MAX(pitch / 4, 1);
    const int row_pitch = (area.height + gap) / rows;
    const int width = (columns + spaces) * pitch - gap;
    struct walk walk = {snapshot, 0, 0};
    int last_core = FG_NOWHERE;

    for (int i = 0; i < bars; i++) {
        const struct bar bar = next_bar(&walk, cpus_per_bar);
        const int column = i % columns + (spaces ? bar.group : 0);
        const int joined =
            i % columns && bar.core != FG_NOWHERE && bar.core == last_core ? gap : 0; /* SMT siblings touch */
        const struct fg_rect track = {area.x + (fills ? 0 : area.width - width) + column * pitch - joined,
                                      area.y + i / columns * row_pitch, pitch - gap, row_pitch - gap};
        draw_bar(pen, item, track, bar);
        last_core = bar.core;
    }
    return width;
}
