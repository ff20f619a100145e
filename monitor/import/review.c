#include "monitor/import/review.h"

#include "collector/nearest.h"
#include "collector/text.h"
#include "monitor/import/notes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum kind { SWITCH, INTEGER, REAL, COLOUR, TEXT };

static const struct group {
    enum kind kind;
    const char *lack; /* nullptr if they are brought over */
    const char *keys;
} groups[] = {
    {SWITCH, nullptr,
     "fps fps_only frametime frame_timing fps_color_change cpu_stats cpu_temp cpu_mhz cpu_power cpu_load_change "
     "core_load core_bars core_load_change gpu_stats gpu_temp gpu_junction_temp gpu_mem_temp gpu_fan gpu_core_clock "
     "gpu_mem_clock gpu_power gpu_power_limit gpu_load_change gpu_name throttling_status ram swap procmem vram "
     "proc_vram io_read io_write battery battery_watt battery_time fan time time_no_label wine arch resolution "
     "vulkan_driver engine_version present_mode exec_name legacy_layout horizontal hud_no_margin no_display read_cfg "
     "inherit show_fps_limit"},
    {INTEGER, nullptr,
     "vsync gl_vsync offset_x offset_y round_corners table_columns autostart_log log_duration log_interval"},
    {REAL, nullptr, "font_size font_scale alpha background_alpha"},
    {COLOUR, nullptr,
     "text_color background_color frametime_color cpu_color gpu_color ram_color vram_color engine_color io_color "
     "wine_color battery_color network_color"},
    {TEXT, nullptr,
     "preset full position font_file time_format fps_text cpu_text gpu_text custom_text custom_text_center exec graphs "
     "network fps_metrics fps_value fps_color cpu_load_value cpu_load_color gpu_load_value gpu_load_color pci_dev "
     "gpu_list fps_limit fps_limit_method vulkan_present_mode toggle_hud toggle_hud_position toggle_preset "
     "toggle_fps_limit toggle_logging reset_fps_metrics output_folder blacklist"},

    {SWITCH, "no equal: there is no such reading",
     "core_type ram_temp procmem_shared procmem_virt gpu_voltage cpu_efficiency gpu_efficiency flip_efficiency "
     "frame_count duration version winesync dx_api display_server gamemode vkbasalt media_player "
     "device_battery_icon throttling_status_graph"},
    {TEXT, "no equal: there is no such reading",
     "device_battery fex_stats ftrace media_player_name media_player_format media_player_color "
     "font_scale_media_player"},
    {SWITCH, "no equal: nothing is read from gamescope",
     "fsr hide_fsr_sharpness hdr refresh_rate debug mangoapp_steam"},
    {TEXT, "no equal: nothing is read from gamescope", "fsr_steam_sharpness"},
    {SWITCH, "no equal: the HUD has no such style",
     "histogram frame_timing_detailed dynamic_frame_timing hud_compact horizontal_stretch battery_icon text_outline "
     "no_small_font engine_short_names hide_engine_names hide_fps_superscript temp_fahrenheit fcat"},
    {TEXT, "no equal: the HUD has no such style",
     "text_outline_color text_outline_thickness horizontal_separator_color cellpadding_y font_size_text "
     "font_size_secondary font_file_text fcat_screen_edge fcat_overlay_width"},
    {TEXT, "no equal: the HUD is as large as its rows", "width height"},
    {TEXT, "no equal: figures change twice a second", "fps_sampling_period"},
    {TEXT, "no equal: the CPU's sensor cannot be chosen", "cpu_custom_temp_sensor"},
    {SWITCH, "no equal: the game's textures are left as they are", "bicubic trilinear retro"},
    {TEXT, "no equal: the game's textures are left as they are", "af picmip"},
    {SWITCH, "no equal: logs are not uploaded", "permit_upload"},
    {TEXT, "no equal: logs are not uploaded", "upload_log upload_logs"},
    {SWITCH, "not needed: a log's version is in the file beside it", "log_versioning"},
    {TEXT, "no equal: use log_folder, or frameglass run --log FILE", "output_file"},
    {TEXT, "no equal, and MangoHud no longer uses it", "benchmark_percentiles"},
    {TEXT, "not needed: an edit applies when it is saved", "reload_cfg"},
    {TEXT, "not needed: frameglass ctl reaches every game", "control"},
    {TEXT, "not needed: whatever the font has is drawn", "font_glyph_ranges"},
    {TEXT, "no equal", "help gl_size_query gl_bind_framebuffer gl_dont_flip"},
};

static void note_unknown(const struct fg_mango_option *option)
{
    struct fg_nearest nearest = {.typed = option->key};
    char words[256] = "MangoHud has no such option, and ignored it";
    char key[sizeof option->key];

    for (size_t i = 0; i < FG_COUNT(groups); i++) {
        for (const char *at = groups[i].keys; *at; at += strspn(at, " ")) {
            fg_format(key, sizeof key, "%.*s", (int)strcspn(at, " "), at);
            fg_nearest_offer(&nearest, key);
            at += strlen(key);
        }
    }
    fg_nearest_suggest(&nearest, words, sizeof words);
    fg_mango_note(option, "%s", words);
}

static bool means_off(const char *value)
{
    return !strcasecmp(value, "false") || !strcasecmp(value, "no") || !strcasecmp(value, "off");
}

static void note_misreading(const struct fg_mango *config, const struct fg_mango_option *option, enum kind kind)
{
    const char *value = option->value;
    char *end;

    if (kind == REAL)
        (void)strtod(value, &end);
    else
        (void)strtol(value, &end, kind == COLOUR ? 16 : 0);
    const bool is_whole = *value && !*end;
    if (option->was_cut)
        fg_mango_note(option, "# starts a comment, so MangoHud read %s, and so it is here",
                      kind == COLOUR ? "black" : "no value");
    else if (kind == SWITCH && end == value && !means_off(value))
        fg_mango_note(option, "MangoHud read '%s' as off, and so it is here; 1 would be on", value);
    else if (kind == COLOUR && !is_whole)
        fg_mango_note(option, "MangoHud read '%s' as %06x, and so it is here", value,
                      (unsigned)fg_mango_colour(config, option->key, 0));
    else if ((kind == INTEGER || kind == REAL) && !is_whole)
        fg_mango_note(option, "MangoHud read '%s' as %g, and so it is here", value,
                      kind == REAL ? fg_mango_real(config, option->key, 0)
                                   : (double)fg_mango_integer(config, option->key, 0));
}

static void review_option(const struct fg_mango *config, const struct fg_mango_option *option)
{
    const struct group *group = groups;
    const struct fg_mango_option *last = fg_mango_find(config, option->key);

    while (group < groups + FG_COUNT(groups) &&
           (strchr(option->key, ' ') || !fg_has_word(group->keys, ' ', option->key)))
        group++;
    if (group == groups + FG_COUNT(groups)) {
        note_unknown(option);
    } else if (fg_has_word("exec custom_text custom_text_center", ' ', option->key)) {
        return; /* each line counts, and has its notes with its row */
    } else if (option != last) {
        if (option->origin == last->origin && strcmp(option->value, last->value) != 0 && !last->is_implied)
            fg_mango_note(option, "line %u replaces it", last->line);
    } else if (!group->lack) {
        note_misreading(config, option, group->kind);
    } else if (group->kind != SWITCH || fg_mango_is_on(config, option->key)) {
        fg_mango_note(option, "%s", group->lack);
    }
}

void fg_mango_review(const struct fg_mango *config)
{
    const struct fg_mango_option *full = fg_mango_find(config, "full");

    for (const struct fg_mango_option *option = config->options; option < config->options + config->count; option++) {
        if (option->was_mended)
            fg_mango_note(option, "? stands for its control characters, and for what is not UTF-8");
        if (!option->is_implied)
            review_option(config, option);
    }
    if (full && means_off(full->value))
        fg_mango_note(full, "MangoHud read '%s' as on, and so it is here; 0 would be off", full->value);
    if (full && strcmp(full->value, "0") != 0)
        fg_mango_note(full, "its readings that have no equal, such as the GPU's voltage, are left out");
}
