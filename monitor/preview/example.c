#include "monitor/preview/example.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 300, CPUS = 12, GPUS = 4, HITCH_AT = 81 };

#define EVENING_S INT64_C(1750020120)

static const double by_metric[FG_METRIC_COUNT] = {
    [FG_FPS] = 144,
    [FG_FRAME_MS] = 6.94,
    [FG_AVG_FPS] = 141,
    [FG_LOW_1PCT_FPS] = 98,
    [FG_P99_FRAME_MS] = 8.9,
    [FG_MAX_FRAME_MS] = 31,
    [FG_CPU_MS] = 4.1,
    [FG_PRESENT_MS] = 0.4,
    [FG_GPU_MS] = 6.7,
    [FG_OVERDRAW_RATIO] = 2.7,
    [FG_SUBMITS_PER_FRAME] = 6,
    [FG_CPU_LOAD_PCT] = 34,
    [FG_CPU_ONLINE_COUNT] = CPUS,
    [FG_CPU_ALLOWED_COUNT] = CPUS,
    [FG_CPU_CLOCK_MHZ] = 4850,
    [FG_CPU_TEMP_C] = 61,
    [FG_CPU_POWER_W] = 58,
    [FG_RAM_USED_MIB] = 11600,
    [FG_RAM_TOTAL_MIB] = 32768,
    [FG_SWAP_USED_MIB] = 210,
    [FG_SWAP_TOTAL_MIB] = 8192,
    [FG_GAME_CPU_PCT] = 325,
    [FG_GAME_LOAD_PCT] = 27,
    [FG_GAME_RAM_MIB] = 6300,
    [FG_GAME_WRITE_MIB_PER_S] = 0.2,
    [FG_GAME_MAJOR_FAULTS_PER_S] = 2,
    [FG_GAME_THREAD_COUNT] = 47,
    [FG_BUSIEST_THREAD_PCT] = 62,
    [FG_GPU_LOAD_PCT] = 97,
    [FG_GPU_CLOCK_MHZ] = 2430,
    [FG_GPU_MEM_CLOCK_MHZ] = 1218,
    [FG_GPU_TEMP_C] = 68,
    [FG_GPU_HOTSPOT_TEMP_C] = 84,
    [FG_GPU_POWER_W] = 212,
    [FG_GPU_POWER_LIMIT_W] = 263,
    [FG_VRAM_USED_MIB] = 9400,
    [FG_VRAM_TOTAL_MIB] = 16384,
    [FG_GAME_GPU_LOAD_PCT] = 95,
    [FG_GAME_VRAM_MIB] = 8300,
};

static double usual_number(enum fg_metric_id id)
{
    static const struct {
        const char *unit;
        double number;
    } by_unit[] = {{"%", 42},     {"C", 72},       {"W", 18.5},      {"MHz", 4600}, {"RPM", 1450},
                   {"MiB", 2048}, {"MiB/s", 12.4}, {"IPC", 1.42},    {"MPKI", 3.1}, {"min", 135},
                   {"Wh", 38},    {"/s", 1840},    {"/frame", 2.4e6}};

    if (by_metric[id] > 0)
        return by_metric[id];
    if (strstr(fg_metrics[id].name, "_throttled"))
        return 0;
    for (size_t i = 0; i < FG_COUNT(by_unit); i++)
        if (!strcmp(by_unit[i].unit, fg_metrics[id].unit))
            return by_unit[i].number;
    return 7;
}

/* Around 1, and exactly that at the age of 0. */
static double wobble(int age, int seed)
{
    return 1 - 0.16 * pow(sin(age / (11.0 + seed % 7)), 2) + 0.05 * sin(age * (0.7 + seed % 5 * 0.2));
}

static void set_values(struct fg_snapshot *snapshot, int age)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        fg_value_set(&snapshot->values[id], usual_number((enum fg_metric_id)id) * wobble(age, id));
    for (int gpu = 0; gpu < GPUS; gpu++)
        memcpy(snapshot->gpus[gpu].values, snapshot->values + FG_FIRST_GPU_METRIC, sizeof snapshot->gpus->values);
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++) {
        for (unsigned i = 0; i < snapshot->named[kind].count; i++) {
            struct fg_named *named = &snapshot->named[kind].items[i];
            fg_value_set(&named->value, round(1840 * (i + 1) * wobble(age, (int)i)));
            named->counted_pct = 100;
            named->total = 60 * named->value.number;
        }
    }
}

/* It is a desktop. */
static void hide_battery(struct fg_example *example)
{
    if (example->design->is_preset)
        fg_source_set_all(example->snapshot.values, FG_SOURCE_BATTERY, (struct fg_value){});
}

static void set_lists(struct fg_snapshot *snapshot, const struct fg_settings *settings)
{
    static const char *const threads[] = {"RenderThread", "GameThread", "dxvk-cs", "Worker 0", "Worker 1", "Audio"};
    char error[FG_NAMED_ERROR_SIZE];

    snapshot->cpu_span = snapshot->topology.cpus = snapshot->topology.span = CPUS;
    for (int id = 0; id < CPUS; id++) {
        snapshot->topology.places[id] = (struct fg_place){.core = (int16_t)(id / 2), .cpu_at = (uint16_t)id};
        snapshot->cpus[id] = (struct fg_cpu){.load_pct = (float)(8 + (id * 37 + 54) % 61),
                                             .has_load = true,
                                             .online = true,
                                             .allowed = true,
                                             .clock_mhz = (float)(4850 - id / 2 % 3 * 300)};
    }
    for (; snapshot->thread_count < FG_COUNT(threads); snapshot->thread_count++) {
        struct fg_game_thread *thread = &snapshot->threads[snapshot->thread_count];
        fg_format(thread->name, sizeof thread->name, "%s", threads[snapshot->thread_count]);
        thread->cpu_pct = (float)(62 - 9 * snapshot->thread_count);
    }
    for (; snapshot->gpu_count < GPUS; snapshot->gpu_count++)
        fg_format(snapshot->gpus[snapshot->gpu_count].told_name, sizeof snapshot->gpus->told_name, "Example GPU %u",
                  snapshot->gpu_count);
    snapshot->main_gpu = snapshot->gpus;
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++) {
        char names[FG_NAMED_LIST_SIZE];
        fg_format(names, sizeof names, "%s", kind == FG_NAMED_CPU ? settings->events : settings->gpu_events);
        fg_layout_add_named(settings->look.rows, (enum fg_named_kind)kind, names);
        fg_named_parse(&snapshot->named[kind], names, error);
    }
}

/* A file's line is its path. */
static bool set_facts(struct fg_hud_facts *facts, const struct fg_design *design)
{
    *facts =
        (struct fg_hud_facts){true, {0, "UTC"}, "Proton 9.0-4", 0, calloc(design->count + 1, sizeof *facts->lines)};
    for (unsigned i = 0; i < design->count && facts->lines; i++) {
        struct fg_file_line *line = &facts->lines[facts->line_count++];
        memcpy(line->path, design->cells[i].cell.text, sizeof line->path);
        memcpy(line->text, line->path, sizeof line->text);
        line->is_read = true;
    }
    return facts->lines;
}

static void set_frames(struct fg_example *example)
{
    example->hitch = (struct fg_hitch){.frame_ms = 31, .blame.cause = FG_CAUSE_SHADER};
    for (int i = 0; i < FG_GRAPH_FRAMES; i++)
        example->frame_ms[i] = fg_graph_frame((float)(6.94 + 0.5 * sin(i * i) * sin(i / 5.0)), FG_NO_HITCH);
    example->input.frame_scale = fg_frame_scale_fit(example->frame_ms, FG_GRAPH_FRAMES, (struct fg_frame_scale){});
    example->frame_ms[HITCH_AT] = fg_graph_frame(example->hitch.frame_ms, FG_CAUSE_SHADER);
}

struct fg_example *fg_example_create(const struct fg_settings *settings)
{
    static const struct fg_graphics graphics = {.family = FG_API_VULKAN,
                                                .api = "Vulkan 1.3",
                                                .engine = "DXVK 2.4",
                                                .present_mode = "mailbox",
                                                .device = "Radeon RX 7800 XT",
                                                .driver = "radv Mesa 24.2.8"};
    struct fg_example *example = calloc(1, sizeof *example);

    if (example)
        example->design = fg_design_create(settings);
    if (example && example->design)
        example->hud = fg_hud_create(example->design);
    if (!example || !example->hud || !set_facts(&example->facts, example->design)) {
        fg_example_destroy(example);
        return nullptr;
    }
    example->input = (struct fg_hud_input){.design = example->design,
                                           .snapshot = &example->snapshot,
                                           .facts = &example->facts,
                                           .program = "game.exe",
                                           .unix_s = EVENING_S,
                                           .is_main = true,
                                           .graphics = &graphics,
                                           .gpu_name = graphics.device,
                                           .frame_values = example->snapshot.values,
                                           .bound = FG_BOUND_GPU,
                                           .hitch_count = {3, FG_OK, ""},
                                           .hitch = &example->hitch};
    set_frames(example);
    set_lists(&example->snapshot, settings);
    for (int age = SAMPLES; age--;) {
        set_values(&example->snapshot, age);
        fg_hud_sample(example->hud, &example->input);
    }
    hide_battery(example);
    return example;
}

void fg_example_destroy(struct fg_example *example)
{
    if (!example)
        return;
    fg_hud_destroy(example->hud);
    free(example->facts.lines);
    free(example->design);
    free(example);
}
