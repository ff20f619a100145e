#include "monitor/tui/pages/pages.h"

#include "collector/gpu/answer.h"
#include "collector/text.h"

enum { LEAST_GRAPHS = 8, GRAPH_WIDTH = 38 };

static void draw_shares(struct fg_area *area, const struct fg_subject *gpu, const enum fg_metric_id *ids)
{
    for (; *ids != FG_METRIC_COUNT; ids++)
        if (fg_subject_has(gpu, *ids))
            fg_draw_gauge(area, fg_metrics[*ids].label, FG_INK_GPU, fg_subject_number(gpu, *ids) / 100,
                          fg_subject_text(gpu, *ids).text);
}

static void fill_sensors(struct fg_area *area, const struct fg_subject *gpu)
{
    fg_draw_rows(area, gpu,
                 FG_FIELDS(FG_GPU_CLOCK_MHZ, FG_GPU_MEM_CLOCK_MHZ, FG_VRAM_TOTAL_MIB, FG_GPU_POWER_LIMIT_W,
                           FG_GPU_HOTSPOT_TEMP_C, FG_GPU_MEM_TEMP_C, FG_GPU_FAN_RPM, FG_GPU_FAN_PCT));
}

static void fill_engines(struct fg_area *area, const struct fg_subject *gpu)
{
    const struct fg_gpu_use *use = &gpu->gpu->use;

    for (const struct fg_engine_use *engine = use->engines; engine < use->engines + use->engine_count; engine++)
        fg_draw_gauge(area, engine->name, FG_INK_GPU, engine->seen_pct / 100,
                      fg_quantity_text(engine->seen_pct, "%", 0).text);
    if (!use->engine_count)
        draw_shares(area, gpu, FG_FIELDS(FG_GPU_GRAPHICS_PCT, FG_GPU_COMPUTE_PCT, FG_GPU_COPY_PCT, FG_GPU_VIDEO_PCT));
}

static void fill_counters(struct fg_area *area, const struct fg_subject *gpu)
{
    const char *answer = fg_gpu_answer(gpu->gpu->values);

    if (answer)
        fg_draw_row(area, "Its work", FG_INK_WARN, answer);
    draw_shares(area, gpu, FG_FIELDS(FG_GPU_SM_ACTIVE_PCT, FG_GPU_SM_OCCUPANCY_PCT, FG_GPU_DRAM_PCT));
    if (fg_gpu_has_nvml(&gpu->gpu->identity))
        fg_draw_rows(area, gpu, FG_FIELDS(FG_GPU_PCIE_SEND_MIB_PER_S, FG_GPU_PCIE_RECEIVE_MIB_PER_S));
}

static const struct fg_card cards[] = {{"Sensors", FG_INK_DIM, fill_sensors},
                                       {"Engines", FG_INK_DIM, fill_engines},
                                       {"Counters", FG_INK_DIM, fill_counters}};

static void draw_heading(struct fg_area line, const struct fg_gpu *gpu)
{
    const char *limit = fg_gpu_throttling(gpu->values);

    fg_paint_format(&line, FG_INK_GPU, " %s ", fg_glyph("■", "#"));
    fg_paint_text(&line, FG_INK_STRONG, fg_gpu_name(gpu));
    fg_paint_format(&line, FG_INK_WARN, "%s%s", limit ? "  " : "", limit ? limit : "");
    fg_paint_format(&line, FG_INK_DIM, "  %s  %s", gpu->identity.driver, gpu->identity.address);
}

static void draw_one_graph(struct fg_area area, const struct fg_subject *gpu, enum fg_metric_id id, enum fg_ink ink)
{
    struct fg_area title;

    area = fg_paint_box(area, ink, fg_metrics[id].label, &title);
    fg_paint_format(&title, FG_INK_STRONG, "%s ", fg_subject_text(gpu, id).text);
    fg_draw_graph(area, gpu->scene, fg_graph_of(gpu, id, ink));
}

/* The first row has the load and the memory, and a second one the rest. */
static void draw_graphs(struct fg_area area, const struct fg_subject *gpu)
{
    const enum fg_metric_id all[] = {fg_load_metric(gpu), FG_VRAM_USED_MIB, FG_GPU_POWER_W, FG_GPU_TEMP_C,
                                     FG_GPU_CLOCK_MHZ};
    static const enum fg_ink inks[] = {FG_INK_GPU, FG_INK_RAM, FG_INK_POWER, FG_INK_HEAT, FG_INK_CPU};
    int shown[FG_COUNT(all)];
    int count = 0;

    for (int i = 0; i < (int)FG_COUNT(all); i++)
        if (fg_subject_has(gpu, all[i]))
            shown[count++] = i;
    struct fg_area row = fg_take_lines(&area, count > 2 ? FG_MIN(area.height * 3 / 5, area.height - 3) : area.height);
    for (int i = 0; i < count; i++) {
        row = i == 2 ? area : row;
        const int left = (i < 2 ? FG_MIN(count, 2) : count) - i;
        draw_one_graph(fg_take_left(&row, row.width / left), gpu, all[shown[i]], inks[shown[i]]);
    }
    if (!count)
        fg_draw_notice(row, "No readings", fg_subject_value(gpu, all[0])->reason);
}

static int cards_height(const struct fg_subject *gpu, int width)
{
    return fg_draw_cards((struct fg_area){0, 0, width, 0}, gpu, cards, FG_COUNT(cards));
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    const struct fg_snapshot *own = &scene->view->own;
    const int side = area.width >= 3 * GRAPH_WIDTH ? GRAPH_WIDTH : 0; /* the cards stand there, or else below */
    int heights[FG_GPU_LIMIT];
    int page_height = 0;

    for (unsigned i = 0; i < own->gpu_count; page_height += heights[i++]) {
        const struct fg_subject gpu = fg_gpu_subject(scene, &own->gpus[i]);
        const int least =
            side ? FG_MAX(cards_height(&gpu, side), LEAST_GRAPHS) : cards_height(&gpu, area.width) + LEAST_GRAPHS;
        heights[i] = FG_MAX(least + 1, (area.height - page_height) / (int)(own->gpu_count - i));
    }
    if (!own->gpu_count)
        fg_draw_notice(area, "No GPU", own->values[FG_GPU_LOAD_PCT].reason);
    area = fg_scroll(scene, area, page_height);
    for (unsigned i = 0; i < own->gpu_count; i++) {
        const struct fg_subject gpu = fg_gpu_subject(scene, &own->gpus[i]);
        struct fg_area section = fg_take_lines(&area, heights[i]);
        draw_heading(fg_take_lines(&section, 1), gpu.gpu);
        fg_draw_cards(side ? fg_take_right(&section, side)
                           : fg_take_bottom(&section, cards_height(&gpu, section.width)),
                      &gpu, cards, FG_COUNT(cards));
        draw_graphs(section, &gpu);
    }
}

static const struct fg_hint *hints(const struct fg_scene *)
{
    static const struct fg_hint list[] = {
        {"4", "processes", "See each process's GPU load and VRAM", '4'}, {"Tab", "page", nullptr, FG_KEY_TAB}, {}};

    return list;
}

static void wish(const struct fg_scene *, struct fg_wish *wanted)
{
    wanted->gpu_counters = true;
}

const struct fg_page fg_gpus_page = {"GPUs", draw, nullptr, hints, wish};
