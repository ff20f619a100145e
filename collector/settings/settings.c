#include "collector/settings/settings.h"

#include "collector/nearest.h"
#include "collector/settings/spelling.h"
#include "collector/settings/table.h"
#include "collector/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* The keys of MangoHud that are none of ours. */
static const char mangohud_keys[][24] = {
    "*_stats",
    "[cg]pu_*temp",
    "[cg]pu_power*",
    "[cg]pu_text",
    "[cg]pu_load_*",
    "cpu_mhz",
    "gpu_*_clock",
    "gpu_name",
    "gpu_fan",
    "gpu_voltage",
    "gpu_list",
    "core_*",
    "fps",
    "fps_only",
    "fps_value",
    "fps_color*",
    "fps_metrics",
    "fps_sampling_period",
    "frametime*",
    "frame_timing*",
    "frame_count",
    "ram",
    "vram",
    "swap",
    "procmem*",
    "io_*",
    "battery*",
    "engine_*",
    "wine*",
    "vulkan_driver",
    "arch",
    "time",
    "time_*",
    "version",
    "resolution",
    "histogram",
    "graphs",
    "full",
    "no_display",
    "legacy_layout",
    "hud_*",
    "font_size*",
    "font_scale*",
    "font_glyph*",
    "no_small_font",
    "text_outline*",
    "alpha",
    "background_alpha",
    "round_corners",
    "table_columns",
    "cellpadding_y",
    "width",
    "height",
    "toggle_*",
    "reload_cfg",
    "upload_log*",
    "output_f*",
    "autostart_log",
    "permit_upload",
    "benchmark_*",
    "blacklist",
    "pci_dev",
    "custom_text*",
    "exec*",
    "media_player*",
    "gamemode",
    "vkbasalt",
    "throttling_stat*",
    "show_fps_limit",
    "present_mode",
    "read_cfg",
    "network",
    "horizontal_*",
    "device_battery*",
    "display_server",
    "refresh_rate",
    "*_efficiency",
    "winesync",
};

const struct fg_setting *fg_setting_find(const char *key)
{
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        if (fg_is_spelling_of(key, setting->key))
            return setting;
    return nullptr;
}

void fg_setting_describe_unknown(const char *key, char error[FG_SETTING_ERROR_SIZE])
{
    struct fg_nearest nearest = {.typed = key};

    for (size_t i = 0; i < FG_COUNT(mangohud_keys); i++) {
        if (!fnmatch(mangohud_keys[i], key, FNM_CASEFOLD)) {
            fg_format(error, FG_SETTING_ERROR_SIZE,
                      "'%.64s' is a setting of MangoHud; frameglass config --import-mangohud translates those", key);
            return;
        }
    }
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        fg_nearest_offer(&nearest, setting->key);
    fg_format(error, FG_SETTING_ERROR_SIZE, "unknown setting '%.64s'", key);
    if (!fg_nearest_suggest(&nearest, error, FG_SETTING_ERROR_SIZE))
        fg_format(error, FG_SETTING_ERROR_SIZE, "unknown setting '%.64s'; frameglass config lists them all", key);
}

/* A parser's cause stands alone, unless it starts with the semicolon of a suggestion. */
static void describe_bad(const struct fg_setting *setting, const char *value, char cause[FG_SETTING_ERROR_SIZE])
{
    char detail[FG_SETTING_ERROR_SIZE];

    fg_format(detail, sizeof detail, "%s", cause);
    if (!value)
        fg_format(cause, FG_SETTING_ERROR_SIZE, "%s needs = and a value: %s", setting->key, setting->form);
    else if (*detail && *detail != ';')
        fg_format(cause, FG_SETTING_ERROR_SIZE, "%s: %s", setting->key, detail);
    else
        fg_format(cause, FG_SETTING_ERROR_SIZE, "%s takes %s, not '%.128s%s'%s", setting->key, setting->form, value,
                  strlen(value) > 128 ? "..." : "", detail);
}

/* A value may be printed to a terminal. */
static bool has_controls(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if ((*at < ' ' && *at != '\t') || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0))
            return true;
    return false;
}

bool fg_setting_parse(const struct fg_setting *setting, char *value, struct fg_settings *settings,
                      struct fg_value_context *context)
{
    const char *text = value ? fg_unquote(fg_trim(value)) : setting->type->is_switch ? "yes" : nullptr;

    context->settings = settings;
    context->cause[0] = 0;
    if (text && !has_controls(text) && setting->type->parse(setting, text, (char *)settings + setting->offset, context))
        return true;
    describe_bad(setting, text, context->cause);
    return false;
}

void fg_setting_format(const struct fg_setting *setting, const struct fg_settings *settings,
                       char out[FG_SETTING_VALUE_SIZE])
{
    setting->type->format(setting, (const char *)settings + setting->offset, out);
}

bool fg_setting_is_same(const struct fg_setting *setting, const struct fg_settings *a, const struct fg_settings *b)
{
    char texts[2][FG_SETTING_VALUE_SIZE];

    fg_setting_format(setting, a, texts[0]);
    fg_setting_format(setting, b, texts[1]);
    return !strcmp(texts[0], texts[1]);
}

void fg_settings_init_zeroed(struct fg_settings *settings)
{
    struct fg_value_context context = {.settings = settings};

    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        if (*setting->initial && !(setting->words && !strcmp(setting->initial, setting->words) && !setting->unset))
            setting->type->parse(setting, setting->initial, (char *)settings + setting->offset, &context);
}

void fg_settings_init(struct fg_settings *settings)
{
    memset(settings, 0, sizeof *settings);
    fg_settings_init_zeroed(settings);
}

bool fg_settings_apply(struct fg_settings *settings, const char *assignment, char error[FG_SETTING_ERROR_SIZE])
{
    struct fg_value_context context = {.home = getenv("HOME")};
    char line[FG_LINE_SIZE];
    char *value = line;

    if (!fg_format(line, sizeof line, "%s", assignment)) {
        fg_format(error, FG_SETTING_ERROR_SIZE, FG_LINE_TOO_LONG);
        return false;
    }
    const char *key = fg_trim(strsep(&value, "="));
    const struct fg_setting *setting = fg_setting_find(key);
    if (!setting)
        fg_setting_describe_unknown(key, context.cause);
    else if (fg_setting_parse(setting, value, settings, &context))
        return true;
    fg_format(error, FG_SETTING_ERROR_SIZE, "%s", context.cause);
    return false;
}
