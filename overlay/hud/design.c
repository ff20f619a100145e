#include "overlay/hud/design.h"

#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

#define HEAD "fps_part\nframes\nhitch\n"

static const char *const presets[FG_PRESET_COUNT] = {
    [FG_PRESET_FPS] = "fps label=\"\"\n",
    [FG_PRESET_BAR] = "fps label=\"\" | frame_ms | frames\n"
                      "low_1pct_fps\n"
                      "cpu_load_pct label=CPU | cpu_temp_c\n"
                      "gpu_load_pct label=GPU | gpu_temp_c | gpu_power_w\n"
                      "ram_used_mib label=RAM\n"
                      "vram_used_mib label=VRAM\n"
                      "battery_pct | battery_power_w\n",
    [FG_PRESET_DEFAULT] = HEAD "time_part\ncpu_part\nram_part\ngpu_part\ncounters\n",
    [FG_PRESET_DETAILED] = HEAD "avg_fps label=Avg | max_frame_ms label=Worst\n"
                                "time_part\n"
                                "cpu_part\n"
                                "cpu_clock_mhz label=Clock | cpu_power_w label=Power\n"
                                "fan_rpm label=Fan\n"
                                "ram_part\n"
                                "swap_used_mib label=Swap\n"
                                "game_read_mib_per_s label=Read | game_write_mib_per_s label=Write\n"
                                "gpu_part\n"
                                "gpu_mem_clock_mhz label=Mem | gpu_mem_temp_c label=Temp\n"
                                "gpu_fan_rpm label=Fan | gpu_hotspot_temp_c label=Spot\n"
                                "battery_pct label=Batt | battery_power_w label=Draw\n"
                                "battery_left_min label=Left\n"
                                "counters\n"
                                "api label=\"\" | resolution\n"
                                "driver label=\"\" | arch\n"
                                "engine label=\"\" | wine\n"
                                "present_mode label=Mode | clock\n",
    [FG_PRESET_DEVELOPER] = HEAD "max_frame_ms label=Worst | hitch_count label=Hitches\n"
                                 "time_part\n"
                                 "game_cpu_pct label=Game | game_thread_count label=Threads\n"
                                 "threads\n"
                                 "game_minor_faults_per_s label=Faults | game_major_faults_per_s label=Major\n"
                                 "game_ram_mib label=RAM | game_vram_mib label=VRAM\n"
                                 "counters\n"
                                 "cores\n",
};

#define GPU_SOURCES (FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS) | FG_SOURCE_BIT(GPU))

static uint32_t sources_of(const struct fg_cell *cell)
{
    static const uint32_t by_kind[FG_CELL_KINDS] = {
        [FG_CELL_NAMED] = FG_SOURCE_BIT(GAME_PERF),
        [FG_CELL_DEVICE] = FG_SOURCE_BIT(GPU_LIST),
        [FG_CELL_THROTTLING] = GPU_SOURCES,
        [FG_CELL_BOUND] = FG_SOURCE_BIT(THREADS),
        [FG_CELL_HITCH] = GPU_SOURCES, /* a hitch may name what throttled the GPU */
        [FG_CELL_ANSWER] = FG_SOURCE_BIT(GAME_PERF) | GPU_SOURCES,
        [FG_CELL_CORES] = FG_SOURCE_BIT(CPU),
        [FG_CELL_THREADS] = FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(THREADS),
        [FG_CELL_TIME_PART] = FG_SOURCE_BIT(THREADS),
        [FG_CELL_CPU_PART] =
            FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(CPU_TEMP) | FG_SOURCE_BIT(PROCESS) | FG_SOURCE_BIT(THREADS),
        [FG_CELL_RAM_PART] = FG_SOURCE_BIT(MEMORY) | FG_SOURCE_BIT(PROCESS),
        [FG_CELL_GPU_PART] = GPU_SOURCES,
        [FG_CELL_COUNTERS] = FG_SOURCE_BIT(GAME_PERF) | GPU_SOURCES,
    };
    const enum fg_source_id source = fg_metrics[cell->metric].source;

    if (cell->kind == FG_CELL_CORES && cell->form == FG_AS_NUMBER)
        return FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(CLOCKS);
    if (cell->kind != FG_CELL_METRIC)
        return by_kind[cell->kind];
    if (source == FG_SOURCE_GPU)
        return GPU_SOURCES;
    return source == FG_SOURCE_FRAMES ? 0 : UINT32_C(1) << source | FG_SOURCE_BIT(CPU); /* many need the CPUs' list */
}

/* A second frame graph is left out, since a renderer draws one. */
static void add_row(struct fg_design *design, const struct fg_cell *cells, unsigned count)
{
    const unsigned first = design->count;

    for (const struct fg_cell *cell = cells; cell < cells + count; cell++) {
        if (cell->kind == FG_CELL_FRAMES && fg_design_has(design, FG_CELL_FRAMES))
            continue;
        design->cells[design->count] = (struct fg_design_cell){*cell, design->count == first};
        design->count++;
        design->sources |= sources_of(cell);
        design->gpus |= cell->gpu < 0 ? 0 : UINT32_C(1) << cell->gpu;
        design->has_parts |= cell->kind > FG_CELL_FPS_PART && !design->look.horizontal;
    }
}

struct fg_design *fg_design_create(const struct fg_settings *settings)
{
    const struct fg_look *look = &settings->look;
    const enum fg_preset preset = fg_shown_preset(look);
    const char *rows = preset ? presets[preset] : look->rows;
    struct fg_cell cells[FG_ROW_CELL_LIMIT];
    char error[1];
    size_t most = 1;

    for (const char *at = rows; *at; at++)
        most += *at == '|' || *at == '\n';
    struct fg_design *design = calloc(1, sizeof *design + most * sizeof *design->cells);
    if (!design)
        return nullptr;
    memcpy(&design->look, look, offsetof(struct fg_look, rows));
    fg_format(design->look.rows, sizeof design->look.rows, "%s", rows);
    design->look.horizontal = preset ? preset == FG_PRESET_BAR : look->horizontal;
    design->scale = settings->scale;
    design->is_preset = preset;
    design->counts_gpu = settings->gpu_counters;
    for (; *rows; rows = fg_next_line(rows))
        add_row(design, cells, fg_layout_parse_row(rows, cells, error, sizeof error));
    return design;
}

bool fg_design_has(const struct fg_design *design, enum fg_cell_kind kind)
{
    for (unsigned i = 0; i < design->count; i++)
        if (design->cells[i].cell.kind == kind)
            return true;
    return false;
}

bool fg_design_shows_same(const struct fg_design *a, const struct fg_design *b)
{
    return !strcmp(a->look.rows, b->look.rows);
}
