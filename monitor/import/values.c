#include "monitor/import/values.h"

#include "collector/settings/write.h"
#include "collector/text.h"
#include "monitor/import/notes.h"
#include "monitor/import/review.h"
#include "monitor/import/rows.h"
#include "monitor/import/set.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define USUAL_FONT_SIZE 24
#define FONT_SIZE_AT_SCALE_1 20.0 /* at which MangoHud's panel is about as large as ours */

struct job;

struct mapping {
    const char *key, *from;
    void (*convert)(const struct job *job);
    const char *otherwise; /* MangoHud's default; with neither it nor a line, ours stands */
    const char *heading;   /* of the group that it starts */
};

struct job {
    const struct fg_mango *config;
    const struct mapping *mapping;
    const struct fg_mango_option *option; /* nullptr if it has no line */
    const char *value;
    struct fg_settings *settings; /* has those above it in the table */
};

FG_PRINTF(2, 3) static void set(const struct job *job, const char *format, ...)
{
    char value[2 * FG_MANGO_VALUE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    fg_mango_set(job->settings, job->mapping->key, value, job->option);
}

static long integer(const struct job *job)
{
    return strtol(job->value, nullptr, 0);
}

static void join(char list[FG_MANGO_VALUE_SIZE + 8], const char *separator, const char *item)
{
    const size_t used = strlen(list);
    fg_format(list + used, FG_MANGO_VALUE_SIZE + 8 - used, "%s%s", used ? separator : "", item);
}

static void as_rows(const struct job *job)
{
    fg_mango_add_rows(job->config, job->settings);
}

static void as_switch(const struct job *job)
{
    set(job, "%s", integer(job) ? "yes" : "no");
}

static void as_hidden(const struct job *job)
{
    set(job, "%s", integer(job) || !*job->settings->look.rows ? "yes" : "no");
}

static void as_position(const struct job *job)
{
    static const char places[] = "top-left top-center top-right middle-left middle-right bottom-left bottom-center "
                                 "bottom-right";

    if (!strchr(job->value, ' ') && fg_has_word(places, ' ', job->value))
        set(job, "%s", job->value);
    else
        fg_mango_note(job->option, "MangoHud read '%s' as top-left, and so it is here", job->value);
}

static void as_scale(const struct job *job)
{
    const struct fg_setting *setting = fg_setting_find(job->mapping->key);
    const double scale = fg_mango_real(job->config, "font_size", USUAL_FONT_SIZE) *
                         fg_mango_real(job->config, "font_scale", 1) / FONT_SIZE_AT_SCALE_1;
    const double nearest = fmin(fmax(scale, setting->least), setting->most);

    if (nearest != scale)
        fg_mango_note(job->option ? job->option : fg_mango_find(job->config, "font_scale"), "the nearest scale is %g",
                      nearest);
    set(job, "%.2f", nearest);
}

/* Ours are at scale 1. */
static void set_pixels(const struct job *job, double pixels)
{
    set(job, "%.0f", round(pixels / job->settings->scale) + 0.0);
}

static void as_pixels(const struct job *job)
{
    set_pixels(job, (double)integer(job));
}

static void as_margin(const struct job *job)
{
    const bool has_offset =
        fg_mango_integer(job->config, "offset_x", 0) > 0 || fg_mango_integer(job->config, "offset_y", 0) > 0;

    if (integer(job) || has_offset)
        set(job, "0");
}

/* MangoHud's go right and down from every position. */
static void as_offset(const struct job *job)
{
    char position[FG_SETTING_VALUE_SIZE];

    fg_setting_format(fg_setting_find("position"), job->settings, position);
    const bool is_reversed = strstr(position, strcmp(job->mapping->key, "offset_x") ? "bottom" : "right");
    set_pixels(job, (double)integer(job) * (is_reversed ? -1 : 1));
}

static void as_share(const struct job *job)
{
    const double share = fg_mango_real(job->config, job->mapping->from, strtod(job->mapping->otherwise, nullptr));
    set(job, "%.3f", share > 0 ? fmin(share, 1) : 0);
}

static void as_colour(const struct job *job)
{
    set(job, "%06lx", strtol(job->value, nullptr, 16) & 0xffffff);
}

static void as_path(const struct job *job)
{
    if (strchr("/~", *job->value))
        set(job, "%s", job->value);
    else
        fg_mango_note(job->option, "left out: '%s' starts with neither / nor ~", job->value);
}

static void as_limits(const struct job *job)
{
    char limits[FG_MANGO_VALUE_SIZE + 8] = "";
    char item[FG_MANGO_VALUE_SIZE];
    unsigned count = 0;

    for (const char *list = job->value; fg_mango_next_item(&list, item);) {
        char *end;
        const double rate = fmax(strtod(item, &end), 0);
        if (end == item) {
            fg_mango_note(job->option, "MangoHud ignored '%s'", item);
        } else if (count++ == FG_LIMIT_LIST_SIZE) {
            fg_mango_note(job->option, "only the first %d rates are brought over", FG_LIMIT_LIST_SIZE);
            break;
        } else {
            fg_format(item, sizeof item, "%g", rate + 0.0);
            join(limits, ",", item);
        }
    }
    if (count)
        set(job, "%s", limits);
}

static void as_method(const struct job *job)
{
    if (!strcmp(job->value, "early"))
        set(job, "early");
    else if (strcmp(job->value, "late") != 0)
        fg_mango_note(job->option, "MangoHud read '%s' as late, and so it is here", job->value);
}

/* By their numbers. */
static const struct {
    const char *ours, *vulkans;
} vsyncs[] = {{"adaptive", "fifo_relaxed"}, {"off", "immediate"}, {"mailbox", "mailbox"}, {"on", "fifo"}};

static void as_vsync(const struct job *job)
{
    const long number = integer(job);
    const struct fg_mango_option *mode = fg_mango_find(job->config, "vulkan_present_mode");
    char long_name[64];

    if (mode && *mode->value) {
        for (size_t i = 0; i < FG_COUNT(vsyncs); i++) {
            fg_format(long_name, sizeof long_name, "VK_PRESENT_MODE_%s_KHR", vsyncs[i].vulkans);
            if (!strcasecmp(mode->value, vsyncs[i].vulkans) || !strcasecmp(mode->value, long_name)) {
                set(job, "%s", vsyncs[i].ours);
                return;
            }
        }
        fg_mango_note(mode, "no equal for '%s'", mode->value);
    } else if (number >= 0 && number < (long)FG_COUNT(vsyncs)) {
        set(job, "%s", vsyncs[number].ours);
    } else if (number != -1) {
        fg_mango_note(job->option, "MangoHud ignored %ld: it takes 0 to 3", number);
    }
}

static void as_interval(const struct job *job)
{
    if (integer(job) >= -1)
        set(job, "%ld", integer(job));
    else if (job->settings->pace.vsync != FG_WISH_GAME)
        fg_mango_note(fg_mango_find(job->config, fg_mango_find(job->config, "vsync") ? "vsync" : "vulkan_present_mode"),
                      "here it holds for OpenGL too, unless gl_vsync is set");
}

static void as_chord(const struct job *job)
{
    char chord[FG_MANGO_VALUE_SIZE + 8] = "";
    char item[FG_MANGO_VALUE_SIZE];

    for (const char *list = job->value; fg_mango_next_item(&list, item);)
        join(chord, "+", item);
    set(job, "%s", *chord ? chord : "none");
}

/* MangoHud has no such key, so ours gives way to the user's. */
static void as_spare_chord(const struct job *job)
{
    for (int action = 0; action < FG_ACTION_COUNT; action++)
        if (action != FG_ACTION_SAVE && !strcasecmp(job->settings->keys[action], job->settings->keys[FG_ACTION_SAVE]))
            set(job, "none");
}

static void as_seconds(const struct job *job)
{
    set(job, "%lds", integer(job));
}

static void as_milliseconds(const struct job *job)
{
    set(job, "%ldms", integer(job));
}

static void as_address(const struct job *job)
{
    if (*fg_mango_text(job->config, "gpu_list", ""))
        fg_mango_note(job->option, "left out: MangoHud ignored it beside gpu_list");
    else if (*job->value)
        set(job, "%s", job->value);
}

/* MangoHud's names are plain ones, and add to its own list. */
static void as_blocklist(const struct job *job)
{
    char names[FG_MANGO_VALUE_SIZE + 8] = "default";
    char item[FG_MANGO_VALUE_SIZE];

    for (const char *list = job->value; fg_mango_next_item(&list, item);) {
        if (*item == '-' || strpbrk(item, "*?[/\\") || strlen(item) >= FG_BLOCKLIST_ENTRY_SIZE)
            fg_mango_note(job->option, "'%s' is left out, since it is no plain name of a program", item);
        else
            join(names, ",", item);
    }
    set(job, "%s", names);
}

static const struct mapping mappings[] = {
    {"row", "", as_rows, "", "What the HUD shows"},
    {"hidden", "no_display", as_hidden, "0", nullptr},
    {"horizontal", "horizontal", as_switch, nullptr, nullptr},

    {"position", "position", as_position, nullptr, "How it looks"},
    {"scale", "font_size", as_scale, "", nullptr},
    {"margin", "hud_no_margin", as_margin, "0", nullptr},
    {"offset_x", "offset_x", as_offset, nullptr, nullptr},
    {"offset_y", "offset_y", as_offset, nullptr, nullptr},
    {"corners", "round_corners", as_pixels, "0", nullptr},
    {"opacity", "background_alpha", as_share, "0.5", nullptr},
    {"text_opacity", "alpha", as_share, "1", nullptr},
    {"font_file", "font_file", as_path, nullptr, nullptr},
    {"text_colour", "text_color", as_colour, "ffffff", nullptr},
    {"label_colour", "text_color", as_colour, "ffffff", nullptr},
    {"background_colour", "background_color", as_colour, "020202", nullptr},
    {"frame_colour", "frametime_color", as_colour, "00ff00", nullptr},
    {"cpu_colour", "cpu_color", as_colour, "2e97cb", nullptr},
    {"gpu_colour", "gpu_color", as_colour, "2e9762", nullptr},
    {"ram_colour", "ram_color", as_colour, "c26693", nullptr},
    {"vram_colour", "vram_color", as_colour, "ad64c1", nullptr},

    {"fps_limit", "fps_limit", as_limits, nullptr, "The game's pace"},
    {"fps_limit_method", "fps_limit_method", as_method, nullptr, nullptr},
    {"vsync", "vsync", as_vsync, "-1", nullptr},
    {"gl_vsync", "gl_vsync", as_interval, "-2", nullptr},

    {"key_hud", "toggle_hud", as_chord, nullptr, "Keys"},
    {"key_position", "toggle_hud_position", as_chord, nullptr, nullptr},
    {"key_preset", "toggle_preset", as_chord, nullptr, nullptr},
    {"key_reset", "reset_fps_metrics", as_chord, nullptr, nullptr},
    {"key_limit", "toggle_fps_limit", as_chord, nullptr, nullptr},
    {"key_log", "toggle_logging", as_chord, nullptr, nullptr},
    {"key_save", "its usual key is taken", as_spare_chord, "", nullptr},

    {"log_folder", "output_folder", as_path, nullptr, "Logs"},
    {"log_autostart", "autostart_log", as_switch, nullptr, nullptr},
    {"log_delay", "autostart_log", as_seconds, nullptr, nullptr},
    {"log_duration", "log_duration", as_seconds, nullptr, nullptr},
    {"log_interval", "log_interval", as_milliseconds, nullptr, nullptr},

    {"gpu", "pci_dev", as_address, nullptr, "Which GPU, and which programs"},
    {"blocklist", "blacklist", as_blocklist, nullptr, nullptr},
};

void fg_mango_translate(const struct fg_mango *config, struct fg_settings *settings)
{
    fg_settings_init(settings);
    fg_mango_review(config);
    for (const struct mapping *mapping = mappings; mapping < mappings + FG_COUNT(mappings); mapping++) {
        const struct fg_mango_option *option =
            strchr(mapping->from, ' ') ? nullptr : fg_mango_find(config, mapping->from);
        const struct job job = {config, mapping, option, option ? option->value : mapping->otherwise, settings};
        if (job.value)
            mapping->convert(&job);
    }
}

void fg_mango_write(const struct fg_settings *settings, const struct fg_settings *base, bool with_headings, FILE *out)
{
    const char *heading = nullptr;

    for (const struct mapping *mapping = mappings; mapping < mappings + FG_COUNT(mappings); mapping++) {
        const struct fg_setting *setting = fg_setting_find(mapping->key);
        heading = mapping->heading ? mapping->heading : heading;
        if (fg_setting_is_same(setting, settings, base))
            continue;
        if (heading && with_headings)
            fprintf(out, "\n# %s\n", heading);
        heading = nullptr;
        fg_setting_write(setting, settings,
                         *mapping->from && strcmp(mapping->from, mapping->key) != 0 ? mapping->from : nullptr, out);
    }
}
