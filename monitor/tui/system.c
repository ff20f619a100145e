#include "monitor/tui/boxes.h"

#include "collector/text.h"

enum { CPU_CELL_WIDTH = 24 };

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
    const int count = fg_snapshot_online_cpus(snapshot);
    int drawn = 0;

    if (!count || row_limit < 1 || area->width < 10)
        return;
    const int roomy = FG_MAX(FG_MIN(area->width / CPU_CELL_WIDTH, count), 1);
    const int needed = FG_MIN((count + row_limit - 1) / row_limit, area->width / 10);
    const int columns = FG_MAX(needed, roomy);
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

void fg_draw_cpu(struct fg_area area, const struct fg_view *view)
{
    const struct fg_snapshot *snapshot = fg_view_system(view);
    const struct fg_value *allowed = &snapshot->values[FG_CPU_ALLOWED_COUNT];
    const bool some_barred = fg_value_ok(allowed) && allowed->number < snapshot->values[FG_CPU_ONLINE_COUNT].number;
    const char *legend =
        snapshot != &view->own || view->scope.pid ? "  x: closed to the game" : "  x: closed to this monitor";
    float loads[FG_HISTORY_LENGTH];

    area = fg_draw_box(area, FG_INK_CPU, "CPU", some_barred ? legend : "");
    fg_draw_fields(&area, snapshot->values, FG_FIELDS(FG_CPU_LOAD_PCT, FG_CPU_ONLINE_COUNT));
    if (area.height > 5)
        fg_draw_fields(&area, snapshot->values, FG_FIELDS(FG_CPU_CLOCK_MHZ, FG_CPU_TEMP_C, FG_CPU_POWER_W));
    if (snapshot->values[FG_CPU_LOAD_PCT].status != FG_STALE)
        fg_draw_reason(&area, &snapshot->values[FG_CPU_LOAD_PCT]);
    draw_each_cpu(&area, snapshot);
    for (unsigned age = 0; age < FG_HISTORY_LENGTH; age++)
        loads[FG_HISTORY_LENGTH - 1 - age] = fg_history_at(&view->cpu_load, age);
    fg_draw_graph(area, &(struct fg_plot){loads, FG_HISTORY_LENGTH, 100, INFINITY, FG_INK_CPU}, "%");
}

void fg_draw_memory(struct fg_area area, const struct fg_snapshot *snapshot)
{
    const struct fg_value *used = &snapshot->values[FG_RAM_USED_MIB];
    const struct fg_value *total = &snapshot->values[FG_RAM_TOTAL_MIB];

    area = fg_draw_box(area, FG_INK_RAM, "Memory", "");
    fg_draw_fields(&area, snapshot->values, FG_FIELDS(FG_RAM_USED_MIB, FG_RAM_TOTAL_MIB));
    fg_draw_reason(&area, used);
    fg_paint_meter(area, FG_INK_RAM, fg_value_ok(used) && fg_value_ok(total) ? used->number / total->number : NAN);
}
