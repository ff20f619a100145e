#include "monitor/import/rows.h"

#include "collector/gpu/gpu.h"
#include "collector/settings/layout.h"
#include "collector/text.h"
#include "monitor/import/commands.h"
#include "monitor/import/notes.h"
#include "monitor/import/set.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PART_LIMIT = 7, ROW_SIZE = 4 * FG_MANGO_VALUE_SIZE };

/* MangoHud's colours of a load, and of a frame rate from the highest down. */
static const uint32_t level_colours[FG_LEVELS] = {0x39f900, 0xfdfd09, 0xb22222};

/* The options that colour a figure by its size. */
struct levels {
    const char *on, *values, *colours;
    long defaults[2];
    bool falls;
};

static const struct levels gpu_levels = {"gpu_load_change", "gpu_load_value", "gpu_load_color", {60, 90}, false};
static const struct levels cpu_levels = {"cpu_load_change", "cpu_load_value", "cpu_load_color", {60, 90}, false};
static const struct levels core_levels = {"core_load_change", "cpu_load_value", "cpu_load_color", {60, 90}, false};
static const struct levels fps_levels = {"fps_color_change", "fps_value", "fps_color", {30, 60}, true};

struct tint {
    const char *key;
    uint32_t otherwise;
};

static const struct tint engine = {"engine_color", 0xeb5b5b}, wine = {"wine_color", 0xeb5b5b},
                         io = {"io_color", 0xa491d3}, battery = {"battery_color", 0xff9078},
                         network = {"network_color", 0xe07b85}, plain = {"text_color", 0xffffff};

struct element;

struct builder {
    const struct fg_mango *config;
    const struct fg_mango_option *option; /* the line that the rows are for; nullptr if they are there by default */
    bool is_horizontal, has_frames;
    unsigned cells_per_row;
    uint64_t shown; /* a bit for each element */
    struct fg_settings *settings;
    char row[ROW_SIZE];
};

/* What MangoHud draws for one option: a label, and a figure for each part whose own option is on. */
struct element {
    const char *key;
    void (*add)(struct builder *builder, const struct element *element);
    const char *label;
    const struct tint *tint;     /* nullptr if a setting such as cpu_colour has it */
    const struct levels *levels; /* of the first part */
    struct {
        const char *cell, *key; /* with no key it is always there */
    } parts[PART_LIMIT];
};

FG_PRINTF(2, 3) static void append(struct builder *builder, const char *format, ...)
{
    const size_t used = strlen(builder->row);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(builder->row + used, sizeof builder->row - used, format, arguments);
    va_end(arguments);
}

/* NAME="TEXT", cut between characters to fit `size`. */
static void append_quoted(struct builder *builder, const char *name, const char *text, size_t size)
{
    size_t length = strlen(text);

    if (length >= size)
        fg_mango_note(builder->option, "the text is cut to %zu bytes", size - 1);
    while (length >= size || (text[length] & 0xc0) == 0x80)
        length--;
    append(builder, "%s=\"", name);
    for (size_t i = 0; i < length; i++)
        append(builder, "%s%c", strchr("\"\\", text[i]) ? "\\" : "", text[i]);
    append(builder, "\"");
}

static void append_label(struct builder *builder, const char *label, const struct tint *tint)
{
    if (label)
        append_quoted(builder, " label", label, FG_CELL_LABEL_SIZE);
    if (tint)
        append(builder, " colour=%06x", (unsigned)fg_mango_colour(builder->config, tint->key, tint->otherwise));
}

/* Replaces as many as the list has, and returns how many those are. */
static size_t read_list(const char *list, int base, long *numbers, size_t most)
{
    char item[FG_MANGO_VALUE_SIZE];
    size_t count = 0;

    while (count < most && fg_mango_next_item(&list, item))
        numbers[count++] = strtol(item, nullptr, base);
    return count;
}

static void append_levels(struct builder *builder, const struct levels *levels)
{
    const struct fg_mango *config = builder->config;
    long at[2] = {levels->defaults[0], levels->defaults[1]};
    long listed[FG_LEVELS] = {0xffffff, 0xffffff, 0xffffff};

    if (!fg_mango_is_on(config, levels->on))
        return;
    read_list(fg_mango_text(config, levels->values, ""), 10, at, 2);
    if (at[0] < 0 || at[0] >= at[1] || at[1] > 100000) {
        fg_mango_note(fg_mango_find(config, levels->values), "it takes two rising numbers; %ld,%ld stands in",
                      levels->defaults[0], levels->defaults[1]);
        memcpy(at, levels->defaults, sizeof at);
    }
    const bool has_colours = read_list(fg_mango_text(config, levels->colours, ""), 16, listed, FG_LEVELS);
    append(builder, " warn=%ld,%ld colours=", at[levels->falls], at[!levels->falls]);
    for (int i = 0; i < FG_LEVELS; i++)
        append(builder, "%s%06x", i ? "," : "",
               has_colours ? (unsigned)listed[levels->falls ? FG_LEVELS - 1 - i : i] & 0xffffff : level_colours[i]);
}

static void end_row(struct builder *builder)
{
    fg_mango_set(builder->settings, "row", builder->row, builder->option);
    *builder->row = 0;
}

/* Figures that pass the last column go on in the next row. `gpu` is negative for the game's own. */
static void add_parts(struct builder *builder, const struct element *element, const char *label, long gpu)
{
    unsigned count = 0;

    for (size_t i = 0; i < PART_LIMIT && element->parts[i].cell; i++) {
        if (element->parts[i].key && !fg_mango_is_on(builder->config, element->parts[i].key))
            continue;
        const bool starts_row = count % builder->cells_per_row == 0;
        if (count && starts_row)
            end_row(builder);
        append(builder, "%s%s", starts_row ? "" : " | ", element->parts[i].cell);
        if (gpu >= 0)
            append(builder, " gpu=%ld", gpu);
        if (starts_row)
            append_label(builder, count ? "" : label, count ? nullptr : element->tint);
        if (!count++ && element->levels)
            append_levels(builder, element->levels);
    }
    if (count)
        end_row(builder);
}

static void add_plain(struct builder *builder, const struct element *element)
{
    add_parts(builder, element, element->label, -1);
}

static void add_renamed(struct builder *builder, const struct element *element, const char *key)
{
    const char *label = fg_mango_text(builder->config, key, "");

    builder->option = *label ? fg_mango_find(builder->config, key) : builder->option;
    add_parts(builder, element, *label ? label : element->label, -1);
}

static void add_cpu(struct builder *builder, const struct element *element)
{
    add_renamed(builder, element, "cpu_text");
}

static void add_fps(struct builder *builder, const struct element *element)
{
    add_renamed(builder, element, "fps_text");
}

/* Once for each GPU of gpu_list. */
static void add_gpus(struct builder *builder, const struct element *element)
{
    const struct fg_mango_option *list = fg_mango_find(builder->config, "gpu_list");
    const struct fg_mango_option *names =
        strcmp(element->key, "gpu_stats") ? nullptr : fg_mango_find(builder->config, "gpu_text");
    const char *next_name = names ? names->value : "";
    long gpus[FG_GPU_LIMIT] = {-1};
    const size_t count = list ? read_list(list->value, 10, gpus, FG_GPU_LIMIT) : 0;
    char label[FG_MANGO_VALUE_SIZE];

    builder->option = names ? names : list ? list : builder->option;
    for (size_t i = 0; i < FG_MAX(count, 1); i++) {
        if (!fg_mango_next_item(&next_name, label))
            fg_format(label, sizeof label, count > 1 ? "%s%zu" : "%s", element->label, i);
        if (count && (gpus[i] < 0 || gpus[i] >= FG_GPU_LIMIT))
            fg_mango_note(list, "there is no GPU %ld", gpus[i]);
        else
            add_parts(builder, element, label, gpus[i]);
    }
}

static void add_io(struct builder *builder, const struct element *element)
{
    const bool reads = fg_mango_is_on(builder->config, "io_read");
    const bool writes = fg_mango_is_on(builder->config, "io_write");

    add_parts(builder, element, reads && writes ? "IO RW" : reads ? "IO RD" : "IO WR", -1);
}

static void add_network(struct builder *builder, const struct element *element)
{
    if (strcmp(fg_mango_text(builder->config, "network", "1"), "1") != 0)
        fg_mango_note(builder->option, "the row has the sum of all interfaces");
    add_plain(builder, element);
}

static void add_cores(struct builder *builder, const struct element *element)
{
    append(builder, "cores %s", fg_mango_is_on(builder->config, "core_bars") ? "bar" : "number");
    append_levels(builder, element->levels);
    end_row(builder);
}

static void add_clock(struct builder *builder, const struct element *element)
{
    const struct fg_mango_option *format = fg_mango_find(builder->config, "time_format");
    const bool is_bare = builder->is_horizontal || fg_mango_is_on(builder->config, "time_no_label") ||
                         fg_mango_is_on(builder->config, "hud_compact");

    builder->option = format ? format : builder->option;
    append_quoted(builder, "clock format", format ? format->value : "%T", FG_CELL_TEXT_SIZE);
    append_label(builder, is_bare ? "" : element->label, element->tint);
    end_row(builder);
}

static void add_frames(struct builder *builder, const struct element *element)
{
    if (builder->has_frames)
        fg_mango_note(builder->option, "a HUD has this graph once");
    else
        add_plain(builder, element);
    builder->has_frames = true;
}

static void add_statistics(struct builder *builder, const struct element *element)
{
    char item[FG_MANGO_VALUE_SIZE];

    for (const char *list = fg_mango_text(builder->config, element->key, ""); fg_mango_next_item(&list, item);) {
        const double share = strtod(item, nullptr);
        if (!strcasecmp(item, "avg") || share == 0.01 || share == 0.001) {
            append(builder, share == 0.01 ? "low_1pct_fps" : share > 0 ? "low_0_1pct_fps" : "avg_fps");
            append_label(builder, share == 0.01 ? "1%" : share > 0 ? "0.1%" : "AVG", element->tint);
            end_row(builder);
        } else if (share > 0 && share < 1) {
            fg_mango_note(builder->option, "no equal for %s, which is %g %%", item, share * 100);
        } else {
            fg_mango_note(builder->option, "MangoHud ignored '%s': it takes avg, and fractions such as 0.01 for 1 %%",
                          item);
        }
    }
}

static void add_graphs(struct builder *builder, const struct element *)
{
    static const struct {
        const char *name, *metric;
    } graphs[] = {{"cpu_load", "cpu_load_pct"},        {"gpu_load", "gpu_load_pct"},
                  {"cpu_temp", "cpu_temp_c"},          {"gpu_temp", "gpu_temp_c"},
                  {"gpu_core_clock", "gpu_clock_mhz"}, {"gpu_mem_clock", "gpu_mem_clock_mhz"},
                  {"vram", "vram_used_mib"},           {"ram", "ram_used_mib"}};
    char item[FG_MANGO_VALUE_SIZE];

    for (const char *list = builder->option->value; fg_mango_next_item(&list, item);) {
        size_t i = 0;
        while (i < FG_COUNT(graphs) && strcmp(item, graphs[i].name) != 0)
            i++;
        if (i == FG_COUNT(graphs)) {
            fg_mango_note(builder->option, "MangoHud has no graph of '%s'", item);
            continue;
        }
        append(builder, "%s graph", graphs[i].metric);
        end_row(builder);
    }
}

static void add_text(struct builder *builder, const struct element *)
{
    if (builder->option->was_cut)
        fg_mango_note(builder->option, "# starts a comment, so the text is empty");
    append_quoted(builder, "text", builder->option->value, FG_CELL_TEXT_SIZE);
    end_row(builder);
}

static void add_command(struct builder *builder, const struct element *)
{
    char operand[FG_MANGO_VALUE_SIZE];
    const enum fg_mango_command command = fg_mango_read_command(builder->option->value, operand);

    if (command == FG_MANGO_OTHER || (command == FG_MANGO_CAT && strlen(operand) >= FG_CELL_TEXT_SIZE)) {
        fg_mango_note(builder->option, "no equal: no setting runs a command; have it write a file, and add "
                                       "row = file=\"PATH\"");
        return;
    }
    append_quoted(builder, command == FG_MANGO_CAT ? "file" : "text", operand, FG_CELL_TEXT_SIZE);
    end_row(builder);
}

/* In the order of the legacy layout, which lacks those from custom_text on. */
static const struct element elements[] = {
    {"time", add_clock, "Time", &plain, nullptr, {}},
    {"gpu_stats",
     add_gpus,
     "GPU",
     nullptr,
     &gpu_levels,
     {{"gpu_load_pct", nullptr},
      {"gpu_temp_c", "gpu_temp"},
      {"gpu_hotspot_temp_c", "gpu_junction_temp"},
      {"gpu_fan_pct", "gpu_fan"},
      {"gpu_clock_mhz", "gpu_core_clock"},
      {"gpu_power_w", "gpu_power"},
      {"gpu_power_limit_w", "gpu_power_limit"}}},
    {"cpu_stats",
     add_cpu,
     "CPU",
     nullptr,
     &cpu_levels,
     {{"cpu_load_pct", nullptr},
      {"cpu_temp_c", "cpu_temp"},
      {"cpu_clock_mhz", "cpu_mhz"},
      {"cpu_power_w", "cpu_power"}}},
    {"core_load", add_cores, nullptr, nullptr, &core_levels, {{"", "core_bars"}}},
    {"io_read io_write",
     add_io,
     nullptr,
     &io,
     nullptr,
     {{"game_read_mib_per_s", "io_read"}, {"game_write_mib_per_s", "io_write"}}},
    {"vram",
     add_gpus,
     "VRAM",
     nullptr,
     nullptr,
     {{"vram_used_mib", nullptr}, {"gpu_mem_temp_c", "gpu_mem_temp"}, {"gpu_mem_clock_mhz", "gpu_mem_clock"}}},
    {"proc_vram", add_gpus, "PVRAM", nullptr, nullptr, {{"game_vram_mib", nullptr}}},
    {"ram", add_plain, "RAM", nullptr, nullptr, {{"ram_used_mib", nullptr}, {"swap_used_mib", "swap"}}},
    {"procmem", add_plain, "PMEM", nullptr, nullptr, {{"game_ram_mib", nullptr}}},
    {"network",
     add_network,
     "NET",
     &network,
     nullptr,
     {{"net_send_mib_per_s", nullptr}, {"net_receive_mib_per_s", nullptr}}},
    {"battery",
     add_plain,
     "BATT",
     &battery,
     nullptr,
     {{"battery_pct", nullptr}, {"battery_power_w", "battery_watt"}, {"battery_left_min", "battery_time"}}},
    {"fan", add_plain, "FAN", &engine, nullptr, {{"fan_rpm", nullptr}}},
    {"throttling_status", add_plain, "Throttling", &engine, nullptr, {{"throttling", nullptr}}},
    {"fps", add_fps, "FPS", &engine, &fps_levels, {{"fps", nullptr}, {"frame_ms", "frametime"}}},
    {"graphs", add_graphs, nullptr, nullptr, nullptr, {}},
    {"fps_metrics", add_statistics, nullptr, &engine, nullptr, {}},
    {"fps_only", add_plain, "", nullptr, &fps_levels, {{"fps", nullptr}}},
    {"engine_version", add_plain, "", &engine, nullptr, {{"api", nullptr}}},
    {"gpu_name", add_plain, "", &engine, nullptr, {{"device", nullptr}}},
    {"vulkan_driver", add_plain, "", &engine, nullptr, {{"driver", nullptr}}},
    {"arch", add_plain, "", &engine, nullptr, {{"arch", nullptr}}},
    {"wine", add_plain, "", &wine, nullptr, {{"wine", nullptr}}},
    {"frame_timing", add_frames, nullptr, nullptr, nullptr, {{"frames", nullptr}}},
    {"show_fps_limit", add_plain, "FPS limit", &engine, nullptr, {{"limit_fps", nullptr}}},
    {"resolution", add_plain, "Resolution", &engine, nullptr, {{"resolution", nullptr}}},
    {"exec_name", add_plain, "Program", &engine, nullptr, {{"program", nullptr}}},
    {"present_mode", add_plain, "Present mode", &engine, nullptr, {{"present_mode", nullptr}}},
    {"custom_text custom_text_center", add_text, nullptr, nullptr, nullptr, {}},
    {"exec", add_command, nullptr, nullptr, nullptr, {}},
};

static_assert(FG_COUNT(elements) <= 64, "a set of elements is 64 bits");

static bool is_of_each_line(const struct element *element)
{
    return element->add == add_text || element->add == add_command;
}

static bool is_named(const struct element *element, const char *key)
{
    return !strchr(key, ' ') && fg_has_word(element->key, ' ', key);
}

static bool is_on(const struct fg_mango *config, const struct element *element)
{
    if (element->add == add_io)
        return fg_mango_is_on(config, "io_read") || fg_mango_is_on(config, "io_write");
    if (element->add == add_network || element->add == add_graphs || element->add == add_statistics)
        return *fg_mango_text(config, element->key, "") && strcmp(fg_mango_text(config, element->key, ""), "0") != 0;
    if (element->add == add_fps && fg_mango_is_on(config, "fps_only"))
        return false;
    return is_of_each_line(element) || fg_mango_is_on(config, element->key);
}

static void add_element(struct builder *builder, const struct element *element, const struct fg_mango_option *option)
{
    const uint64_t bit = UINT64_C(1) << (element - elements);

    if (!is_on(builder->config, element) || (element->add == add_io && builder->shown & bit))
        return;
    builder->option = option;
    builder->shown |= bit;
    element->add(builder, element);
}

static void note_if_unshown(const struct builder *builder, const struct element *element,
                            const struct fg_mango_option *option)
{
    if (builder->shown >> (element - elements) & 1 || option->is_implied || fg_mango_is_on(builder->config, "fps_only"))
        return;
    if (is_of_each_line(element) && is_named(element, option->key))
        fg_mango_note(option, "left out: MangoHud showed it only with legacy_layout=0");
    for (size_t i = 0; i < PART_LIMIT; i++)
        if (element->parts[i].key && !strcmp(element->parts[i].key, option->key) &&
            fg_mango_is_on(builder->config, option->key))
            fg_mango_note(option, "left out: MangoHud showed it only with %s", element->key);
}

void fg_mango_add_rows(const struct fg_mango *config, struct fg_settings *settings)
{
    const struct element *const end = elements + FG_COUNT(elements);
    const bool is_legacy = fg_mango_is_on(config, "legacy_layout") && !fg_mango_is_on(config, "fps_only");
    const long columns = fg_mango_integer(config, "table_columns", 3);
    struct builder builder = {
        .config = config, .is_horizontal = fg_mango_is_on(config, "horizontal"), .settings = settings};

    builder.cells_per_row = builder.is_horizontal ? PART_LIMIT : (unsigned)FG_CLAMP(columns, 2, PART_LIMIT + 1) - 1;
    for (const struct element *element = elements; is_legacy && !is_of_each_line(element); element++)
        add_element(&builder, element, fg_mango_find(config, element->key));
    for (size_t i = 0; !is_legacy && i < config->count; i++)
        for (const struct element *element = elements; element < end; element++)
            if (is_named(element, config->options[i].key))
                add_element(&builder, element, &config->options[i]);
    for (size_t i = 0; i < config->count; i++)
        for (const struct element *element = elements; element < end; element++)
            note_if_unshown(&builder, element, &config->options[i]);
}
