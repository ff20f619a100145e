#include "collector/settings/settings.h"

#include "collector/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool parse_switch(const char *text, void *field)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};

    for (size_t i = 0; i < FG_COUNT(words); i++) {
        if (!strcasecmp(text, words[i])) {
            *(bool *)field = i % 2;
            return true;
        }
    }
    return false;
}

static void format_switch(const void *field, char *out, size_t size)
{
    fg_format(out, size, "%s", *(const bool *)field ? "yes" : "no");
}

/* For a switch that is on by default, and so is kept as its opposite. */
static bool parse_off_switch(const char *text, void *field)
{
    bool on;

    if (!parse_switch(text, &on))
        return false;
    *(bool *)field = !on;
    return true;
}

static void format_off_switch(const void *field, char *out, size_t size)
{
    format_switch(&(bool){!*(const bool *)field}, out, size);
}

static bool parse_scale(const char *text, void *field)
{
    char *end;
    double scale = strtod(text, &end);

    if (!strcasecmp(text, "auto"))
        scale = 0;
    else if (*end || !(scale >= 0.5 && scale <= 4))
        return false;
    *(double *)field = scale;
    return true;
}

static void format_scale(const void *field, char *out, size_t size)
{
    const double scale = *(const double *)field;

    if (scale > 0)
        fg_format(out, size, "%g", scale);
    else
        fg_format(out, size, "auto");
}

/* Makes the path absolute, since the game may change its folder. */
static bool parse_file(const char *text, void *field)
{
    char path[PATH_MAX] = "";
    struct stat status;

    if (*text && (!realpath(text, path) || stat(path, &status) || !S_ISREG(status.st_mode) || access(path, R_OK) ||
                  strchr(path, '\n')))
        return false;
    return fg_format(field, PATH_MAX, "%s", path);
}

static void format_text(const void *field, char *out, size_t size)
{
    fg_format(out, size, "%s", (const char *)field);
}

static bool parse_nits(const char *text, void *field)
{
    char *end;
    const double nits = strtod(text, &end);

    if (*end || !(nits >= 40 && nits <= 1000))
        return false;
    *(double *)field = nits;
    return true;
}

static void format_nits(const void *field, char *out, size_t size)
{
    const double nits = *(const double *)field;
    fg_format(out, size, "%g", nits > 0 ? nits : FG_DEFAULT_HDR_WHITE_NITS);
}

static bool parse_blocklist(const char *text, void *field)
{
    return fg_blocklist_parse(text, field);
}

static void format_blocklist(const void *field, char *out, size_t size)
{
    const char *list = field;
    fg_format(out, size, "%s", *list ? list : "default");
}

static bool parse_cpu_counters(const char *text, void *field)
{
    bool on;

    if (!strcasecmp(text, "auto"))
        *(enum fg_cpu_counters *)field = FG_COUNTERS_AUTO;
    else if (parse_switch(text, &on))
        *(enum fg_cpu_counters *)field = on ? FG_COUNTERS_ON : FG_COUNTERS_OFF;
    else
        return false;
    return true;
}

static void format_cpu_counters(const void *field, char *out, size_t size)
{
    static const char *const words[] = {"auto", "yes", "no"};
    fg_format(out, size, "%s", words[*(const enum fg_cpu_counters *)field]);
}

static bool parse_names(const char *text, void *field)
{
    char error[FG_NAMED_ERROR_SIZE];
    struct fg_named_list list;

    list.count = 0;
    if (!fg_named_parse(&list, text, error))
        return false;
    fg_named_format(&list, field);
    return true;
}

/* It need not exist yet. A shell leaves the ~ of log_folder=~/logs to us. */
static bool parse_folder(const char *text, void *field)
{
    const bool is_under_home = text[0] == '~' && (!text[1] || text[1] == '/');
    const char *home = is_under_home ? getenv("HOME") : NULL;
    char start[PATH_MAX] = "";
    char path[PATH_MAX - NAME_MAX];
    struct stat status;

    if (is_under_home && !(home && home[0] == '/' && fg_format(start, sizeof start, "%s", home)))
        return false;
    const bool is_relative = *text && *text != '/' && !is_under_home;
    if (is_relative && !getcwd(start, sizeof start))
        return false;
    if (!fg_format(path, sizeof path, "%s%s%s", start, is_relative ? "/" : "", text + is_under_home) ||
        strchr(path, '\n') || (!stat(path, &status) && !S_ISDIR(status.st_mode)))
        return false;
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = 0;
    return fg_format(field, PATH_MAX, "%s", path);
}

/* fg_settings_apply has checked it. */
static bool parse_trigger(const char *text, void *field)
{
    return fg_format(field, FG_TRIGGER_SIZE, "%s", text);
}

static bool check_trigger(const struct fg_settings *settings, const char *text, char error[FG_SETTING_ERROR_SIZE])
{
    char cause[FG_TRIGGER_ERROR_SIZE];
    struct fg_trigger trigger;

    if (fg_trigger_parse(&trigger, text, (const char *const[]){settings->events, settings->gpu_events}, cause))
        return true;
    fg_format(error, FG_SETTING_ERROR_SIZE, "trigger: %s", cause);
    return false;
}

#define NAMES "up to 32 names of 95 bytes at most, between commas"

const struct fg_setting fg_setting_table[] = {
    {"hidden", "yes or no", "Draw nothing. The log and the monitor still work.", offsetof(struct fg_settings, hidden),
     parse_switch, format_switch},
    {"scale", "auto, or a number from 0.5 to 4", "The HUD's size. auto follows the window, and is 1 at 1080 lines.",
     offsetof(struct fg_settings, scale), parse_scale, format_scale},
    {"font_file", "a readable file", "A scalable font that FreeType reads, in place of the built-in one.",
     offsetof(struct fg_settings, font_file), parse_file, format_text},
    {"hdr_white_nits", "a number from 40 to 1000", "How bright the HUD's white is in an HDR game.",
     offsetof(struct fg_settings, hdr_white_nits), parse_nits, format_nits},
    {"gpu_timing", "yes or no", "Time each frame on the GPU, with timestamps around the game's work.",
     offsetof(struct fg_settings, no_gpu_timing), parse_off_switch, format_off_switch},
    {"nvidia_per_process", "yes or no",
     "Ask NVIDIA's driver for the game's own load and VRAM, which can make it stutter.",
     offsetof(struct fg_settings, nvidia_per_process), parse_switch, format_switch},
    {"cpu_counters", "auto, yes or no",
     "Count the game's instructions, cycles and misses. auto is no in a virtual machine, where that slows threads.",
     offsetof(struct fg_settings, cpu_counters), parse_cpu_counters, format_cpu_counters},
    {"events", NAMES, "CPU events to show and log. frameglass metrics --events lists them.",
     offsetof(struct fg_settings, events), parse_names, format_text},
    {"gpu_counters", "yes or no", "Count each frame's vertices, fragments and submits, and read NVIDIA's GPM.",
     offsetof(struct fg_settings, gpu_counters), parse_switch, format_switch},
    {"gpu_events", NAMES, "Counters of the OpenGL driver to show and log.", offsetof(struct fg_settings, gpu_events),
     parse_names, format_text},
    {"profile", "yes or no", "With --log: sample the game's code, and keep what ran in hitches.",
     offsetof(struct fg_settings, profile), parse_switch, format_switch},
    {"blocklist", "names without folders, between commas, of 127 bytes each and 2047 in all at most",
     "Programs that get no overlay. default,NAME adds to the built-in list, and -NAME takes from it.",
     offsetof(struct fg_settings, blocklist), parse_blocklist, format_blocklist},
    {"log_folder", "a folder", "Where frameglass ctl and triggers put logs. The default is ~/.local/share/frameglass.",
     offsetof(struct fg_settings, log_folder), parse_folder, format_text},
    {"trigger", "conditions such as frame_ms > 50, between commas",
     "Save the last minute as a log when one comes true.", offsetof(struct fg_settings, trigger), parse_trigger,
     format_text},
    {0},
};

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = 0;
    return text + strspn(text, " \t");
}

static void describe_unknown(const char *key, char error[FG_SETTING_ERROR_SIZE])
{
    fg_format(error, FG_SETTING_ERROR_SIZE, "unknown setting '%.64s'; there are:", key);
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        fg_format(error + strlen(error), FG_SETTING_ERROR_SIZE - strlen(error), " %s", setting->key);
}

bool fg_settings_apply(struct fg_settings *settings, const char *assignment, char error[FG_SETTING_ERROR_SIZE])
{
    char copy[FG_SET_SIZE];
    char *equals = fg_format(copy, sizeof copy, "%s", assignment) ? strchr(copy, '=') : NULL;

    if (!equals) {
        fg_format(error, FG_SETTING_ERROR_SIZE, "'%.64s' is not KEY=VALUE of under %d bytes", assignment, FG_SET_SIZE);
        return false;
    }
    *equals = 0;
    const char *key = trim(copy);
    const char *value = trim(equals + 1);
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        if (strcasecmp(key, setting->key) != 0)
            continue;
        if (setting->parse == parse_trigger && !check_trigger(settings, value, error))
            return false;
        if (setting->parse(value, (char *)settings + setting->offset))
            return true;
        fg_format(error, FG_SETTING_ERROR_SIZE, "%s takes %s, not '%.128s'", setting->key, setting->form, value);
        return false;
    }
    describe_unknown(key, error);
    return false;
}

void fg_settings_format(const struct fg_settings *settings, char out[FG_SET_SIZE])
{
    out[0] = 0;
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        char value[PATH_MAX];
        setting->format((const char *)settings + setting->offset, value, sizeof value);
        fg_format(out + strlen(out), FG_SET_SIZE - strlen(out), "%s=%s\n", setting->key, value);
    }
}
