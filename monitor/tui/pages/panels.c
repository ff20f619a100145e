/* The Overview's small graphs. Each subject has a box while all fit, and else a line in one box. */
#include "monitor/tui/pages/pages.h"

#include "collector/text.h"

enum {
    TRACE_LIMIT = 3,
    PANEL_LIMIT = FG_GPU_LIMIT + 5,
    LABEL_WIDTH = 18,
    SHARED_LABEL_WIDTH = 21,
    PANEL_WIDTH = 38,
    NOTE_WIDTH = 9
};

struct trace {
    const char *label, *brief; /* in its own box, and in the shared one */
    enum fg_metric_id id;
};

struct panel {
    const char *name;
    enum fg_ink ink;
    int count;
    struct trace traces[TRACE_LIMIT];
    struct fg_subject subject;
};

static const struct panel of_system[] = {
    {"Memory", FG_INK_RAM, 2, {{"RAM", "RAM", FG_RAM_USED_MIB}, {"Swap", "Swap", FG_SWAP_USED_MIB}}, {}},
    {"Disk",
     FG_INK_DISK,
     2,
     {{"Read", "Disk read", FG_DISK_READ_MIB_PER_S}, {"Write", "Disk write", FG_DISK_WRITE_MIB_PER_S}},
     {}},
    {"Network",
     FG_INK_NET,
     2,
     {{"In", "Net in", FG_NET_RECEIVE_MIB_PER_S}, {"Out", "Net out", FG_NET_SEND_MIB_PER_S}},
     {}},
    {"Pressure",
     FG_INK_HEAT,
     3,
     {{"CPU", "CPU wait", FG_CPU_PRESSURE_PCT},
      {"RAM", "RAM wait", FG_RAM_PRESSURE_PCT},
      {"I/O", "I/O wait", FG_IO_PRESSURE_PCT}},
     {}},
    {"Power",
     FG_INK_POWER,
     3,
     {{"CPU", "CPU power", FG_CPU_POWER_W},
      {"Battery", "Battery", FG_BATTERY_PCT},
      {"Draw", "Draw", FG_BATTERY_POWER_W}},
     {}},
};

/* Keeps the traces that the machine has, and returns whether there are any. */
static bool prune(struct panel *panel)
{
    const int count = panel->count;

    panel->count = 0;
    for (int i = 0; i < count; i++) {
        const enum fg_metric_id id = panel->traces[i].id;
        if (fg_subject_has(&panel->subject, id) &&
            (id != FG_SWAP_USED_MIB || fg_subject_number(&panel->subject, FG_SWAP_TOTAL_MIB) > 0))
            panel->traces[panel->count++] = panel->traces[i];
    }
    return panel->count;
}

static int gather(const struct fg_scene *scene, struct panel *panels)
{
    const struct fg_snapshot *own = &scene->view->own;
    int count = 0;

    for (const struct fg_gpu *gpu = own->gpus; gpu < own->gpus + own->gpu_count; gpu++) {
        const struct fg_subject subject = fg_gpu_subject(scene, gpu);
        const enum fg_metric_id load = fg_load_metric(&subject);
        panels[count] = (struct panel){
            fg_gpu_name(gpu),
            FG_INK_GPU,
            2,
            {{load == FG_GPU_LOAD_PCT ? "Load" : "Seen load", "GPU", load}, {"VRAM", "VRAM", FG_VRAM_USED_MIB}},
            subject};
        if (!fg_subject_has(&subject, load))
            panels[count].traces[0] = (struct trace){"Clock", "GPU", FG_GPU_CLOCK_MHZ};
        count += prune(&panels[count]);
    }
    for (size_t i = 0; i < FG_COUNT(of_system); i++) {
        panels[count] = of_system[i];
        panels[count].subject = fg_system_subject(scene);
        count += prune(&panels[count]);
    }
    return count;
}

/* The text beside the graph tells its scale. */
static void draw_trace(struct fg_area area, const struct panel *panel, const struct trace *trace, bool is_shared)
{
    const struct fg_subject *subject = &panel->subject;
    const struct fg_graph graph = fg_graph_of(subject, trace->id, panel->ink);
    struct fg_area text =
        fg_take_left(&area, is_shared ? SHARED_LABEL_WIDTH : LABEL_WIDTH + 2 * (area.width > PANEL_WIDTH));

    fg_take_left(&area, 2);
    const struct fg_range range = fg_draw_bare_graph(area, subject->scene, graph);
    fg_draw_row(&text, is_shared ? trace->brief : trace->label, FG_INK_STRONG,
                fg_subject_text(subject, trace->id).text);
    if (graph.top <= 0)
        fg_draw_row(&text, " peak", FG_INK_DIM, fg_metric_text(range.most, trace->id).text);
    else if (*graph.unit != '%')
        fg_draw_row(&text, " of", FG_INK_DIM, fg_metric_text(graph.top, trace->id).text);
    if (graph.top > 0)
        fg_paint_meter(text, panel->ink, fg_subject_number(subject, trace->id) / graph.top);
}

static void draw_panel(struct fg_area area, const struct panel *panel)
{
    struct fg_area title;

    area = fg_paint_box(area, panel->ink, "", &title);
    fg_paint_text(&title, panel->ink, " ");
    fg_paint_left(&title, FG_MIN(fg_text_cells(panel->name), title.width - NOTE_WIDTH), panel->ink, panel->name);
    fg_paint_text(&title, panel->ink, " ");
    if (panel->subject.gpu) {
        const char *limit = fg_gpu_throttling(panel->subject.gpu->values);
        fg_draw_note(&title, FG_INK_WARN, limit ? limit : "");
        fg_draw_notes(&title, &panel->subject, FG_FIELDS(FG_GPU_TEMP_C, FG_GPU_POWER_W, FG_GPU_CLOCK_MHZ));
    } else if (panel->ink == FG_INK_RAM) {
        const double used = fg_subject_number(&panel->subject, FG_RAM_USED_MIB);
        const double total = fg_subject_number(&panel->subject, FG_RAM_TOTAL_MIB);
        fg_paint_format(&title, FG_INK_STRONG, "%s ", fg_quantity_text(100 * used / total, "%", 0).text);
        if (area.height < 2 * panel->count)
            fg_paint_format(&title, FG_INK_DIM, "of %s ", fg_metric_text(total, FG_RAM_TOTAL_MIB).text);
    } else if (panel->ink == FG_INK_POWER) {
        fg_draw_notes(&title, &panel->subject, FG_FIELDS(FG_BATTERY_LEFT_MIN));
    }
    for (int i = 0, left = panel->count; left; i++, left--)
        draw_trace(fg_take_lines(&area, (area.height + left - 1) / left), panel, &panel->traces[i], false);
}

/* Of what is to spare. */
static int weight_of(const struct panel *panel)
{
    return panel->ink == FG_INK_GPU ? 5 : 3;
}

static int lines_for(const struct panel *panels, int count)
{
    int lines = 0;

    for (int i = 0; i < count; i++)
        lines += panels[i].count + 2;
    return lines;
}

static void draw_column(struct fg_area area, const struct panel *panels, int count)
{
    int weights = 0;

    for (int i = 0; i < count; i++)
        weights += weight_of(&panels[i]);
    for (int i = 0; i < count; weights -= weight_of(&panels[i++])) {
        const int spare = (area.height - lines_for(panels + i, count - i)) * weight_of(&panels[i]) / weights;
        const int even = i + 1 < count ? spare - spare % panels[i].count : spare;
        draw_panel(fg_take_lines(&area, panels[i].count + 2 + even), &panels[i]);
    }
}

/* Every subject's first trace comes before any one's second. */
static void draw_in_one_box(struct fg_area area, const struct panel *panels, int count)
{
    int shown[PANEL_LIMIT] = {};
    int left = 0;

    area = fg_paint_box(area, FG_INK_STRONG, "System", nullptr);
    for (int i = 0; i < count * TRACE_LIMIT && left < area.height; i++)
        if (i / count < panels[i % count].count) {
            shown[i % count]++;
            left++;
        }
    for (int i = 0; i < count; i++)
        for (const struct trace *trace = panels[i].traces; trace < panels[i].traces + shown[i]; trace++, left--)
            draw_trace(fg_take_lines(&area, (area.height + left - 1) / FG_MAX(left, 1)), &panels[i], trace, true);
}

void fg_draw_panels(struct fg_area area, const struct fg_scene *scene)
{
    struct panel panels[PANEL_LIMIT];
    const int count = gather(scene, panels);
    const int half = count / 2;

    if (count && lines_for(panels, count) <= area.height) {
        draw_column(area, panels, count);
    } else if (half && area.width >= 2 * PANEL_WIDTH && lines_for(panels, half) <= area.height &&
               lines_for(panels + half, count - half) <= area.height) {
        draw_column(fg_take_left(&area, area.width / 2), panels, half);
        draw_column(area, panels + half, count - half);
    } else {
        draw_in_one_box(area, panels, count);
    }
}
