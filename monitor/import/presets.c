#include "monitor/import/presets.h"

#include "collector/text.h"
#include "monitor/import/notes.h"

#include <stdlib.h>
#include <string.h>

#define VARIABLE "MANGOHUD_CONFIG"

/* What each shows that has an equal. Without the legacy layout, their order is that of the rows. */
static const char *const built_in[] = {
    "no_display",
    "legacy_layout=0,fps_only,cpu_stats=0,gpu_stats=0,frametime=0",
    ("legacy_layout=0,horizontal,hud_no_margin,table_columns=20,fps,frametime=0,frame_timing,cpu_stats,cpu_power,"
     "gpu_stats,gpu_power,ram,vram,battery,battery_watt,battery_time"),
    "gpu_temp,gpu_core_clock,gpu_power,cpu_temp,cpu_mhz,cpu_power,vram,gpu_mem_clock,ram,battery",
    ("full,network,io_read=0,io_write=0,procmem=0,proc_vram=0,arch=0,engine_version=0,resolution=0,present_mode=0,"
     "gpu_load_change=0,cpu_load_change=0,core_load_change=0,fps_color_change=0,show_fps_limit=0"),
};

static void add_built_in(struct fg_mango *config, long number, const char *origin, unsigned line)
{
    size_t i = config->count;

    if (number >= 0 && number < (long)FG_COUNT(built_in))
        fg_mango_add_variable(config, built_in[number], origin);
    for (; i < config->count; i++) {
        config->options[i].line = line;
        config->options[i].is_implied = true;
    }
}

/* Whether presets.conf has it. */
static bool add_users(struct fg_mango *config, long number, const struct fg_mango_sources *sources)
{
    char heading[32];
    bool is_found = false;
    unsigned line = 1;

    fg_format(heading, sizeof heading, "[preset %ld]", number);
    for (const char *text = sources->presets; text && *text; text = fg_next_line(text), line++) {
        text += strspn(text, " \t");
        if (*text == '[' && is_found && !fg_starts_with(text, heading))
            break;
        if (*text == '[')
            is_found = fg_starts_with(text, heading);
        else if (is_found && fg_starts_with(text, "inherit") && strchr(" \t\r\n", text[strlen("inherit")]))
            add_built_in(config, number, sources->presets_path, line);
        else if (is_found)
            fg_mango_add_line(config, text, sources->presets_path, line);
    }
    return is_found;
}

static void add_own(struct fg_mango *config, const struct fg_mango_sources *sources)
{
    if (sources->file)
        fg_mango_add_file(config, sources->file, sources->file_path);
    if (sources->variable)
        fg_mango_add_variable(config, sources->variable, VARIABLE);
}

static void add_preset(struct fg_mango *config, const struct fg_mango_option *named,
                       const struct fg_mango_sources *sources)
{
    const char *list = named->value;
    char item[FG_MANGO_VALUE_SIZE];
    char *end;

    fg_mango_next_item(&list, item);
    const long first = strtol(item, &end, 10);
    const long number = end == item ? -1 : first;
    if (!add_users(config, number, sources)) {
        add_built_in(config, number, named->origin, named->line);
        if (end == item || number < -1 || number >= (long)FG_COUNT(built_in))
            fg_mango_note(named, "there is no preset '%s', so it did nothing", item);
    }
    if (fg_mango_next_item(&list, item))
        fg_mango_note(named, "only the first is brought over; key_preset steps through Frameglass's own");
}

/* It goes before the others. */
static void add_limit(struct fg_mango *config, const char *rate)
{
    char line[2 * FG_MANGO_VALUE_SIZE];

    fg_format(line, sizeof line, "fps_limit=%s,%s", rate, fg_mango_text(config, "fps_limit", "0"));
    fg_mango_add_line(config, line, "MANGOHUD_FPS_LIMIT", 1);
}

bool fg_mango_gather(struct fg_mango *config, const struct fg_mango_sources *sources)
{
    config->count = 0;
    config->is_overfull = false;
    add_own(config, sources);
    const struct fg_mango_option *found = fg_mango_find(config, "preset");
    const struct fg_mango_option named = found ? *found : (struct fg_mango_option){.value = "-1"};
    config->count = 0;
    add_preset(config, &named, sources);
    add_own(config, sources);
    if (sources->limit_variable && *sources->limit_variable)
        add_limit(config, sources->limit_variable);
    if (config->is_overfull)
        fg_mango_note(nullptr, "cannot import %s: there are more than %d options",
                      sources->file ? sources->file_path : VARIABLE, FG_MANGO_OPTION_LIMIT);
    return !config->is_overfull;
}
