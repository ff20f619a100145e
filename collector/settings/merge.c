#include "collector/settings/merge.h"

#include "collector/settings/syntax.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* One walk over one place. */
struct pass {
    struct fg_settings *settings;
    const struct fg_merge *merge;
    enum fg_from place;
    bool takes_names; /* only the settings that others refer to, or only the rest */
    bool has_rows;
    unsigned problems;
};

bool fg_is_top_section(const char *section)
{
    static const char names[][12] = {"", "*", "general", "global", "default", "defaults", "settings", "frameglass"};

    for (size_t i = 0; i < FG_COUNT(names); i++)
        if (!strcasecmp(section, names[i]))
            return true;
    return false;
}

static size_t length_without_exe(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && !strcasecmp(dot, ".exe") ? (size_t)(dot - name) : strlen(name);
}

static bool is_of_game(const char *section, const struct fg_merge *merge)
{
    const size_t length = length_without_exe(section);

    if (merge->app_id && !strcmp(section, merge->app_id))
        return true;
    return merge->program && length == length_without_exe(merge->program) &&
           !strncasecmp(section, merge->program, length);
}

static bool is_in_place(const struct pass *pass, const char *section)
{
    if (pass->place == FG_FROM_SECTION)
        return !fg_is_top_section(section) && is_of_game(section, pass->merge);
    return fg_is_top_section(section);
}

/* The first good row of a place replaces those of the places before. */
static bool set(struct pass *pass, const struct fg_setting *setting, char *value, struct fg_value_context *context)
{
    char *rows = (char *)pass->settings + setting->offset;

    if (!setting->type->repeats || pass->has_rows)
        return fg_setting_parse(setting, value, pass->settings, context);
    char earlier[FG_SETTING_VALUE_SIZE];
    fg_setting_format(setting, pass->settings, earlier);
    *rows = 0;
    pass->has_rows = fg_setting_parse(setting, value, pass->settings, context);
    if (!pass->has_rows)
        fg_format(rows, setting->size, "%s", earlier);
    return pass->has_rows;
}

static void take(const struct fg_entry *entry, void *user)
{
    struct pass *pass = user;
    const struct fg_merge *merge = pass->merge;

    if (!is_in_place(pass, entry->section))
        return;
    const struct fg_setting *setting = entry->fault ? nullptr : fg_setting_find(entry->key);
    const struct fg_origin origin = {pass->place, entry->line};
    struct fg_value_context context = {
        .home = merge->home, .folder = merge->folder, .file = entry->line ? merge->path : nullptr};

    if (pass->takes_names != (setting && setting->flags & FG_NAMES_OTHERS))
        return;
    if (setting && set(pass, setting, entry->value, &context)) {
        if (merge->origins)
            merge->origins[setting - fg_setting_table] = origin;
        return;
    }
    if (!setting && !entry->fault)
        fg_setting_describe_unknown(entry->key, context.cause);
    pass->problems++;
    if (merge->report)
        merge->report(origin, entry->fault ? entry->fault : context.cause, merge->user);
}

static void walk(struct pass *pass)
{
    const struct fg_merge *merge = pass->merge;

    if (pass->place <= FG_FROM_SECTION && merge->file)
        fg_split_file(merge->file, take, pass);
    else if (pass->place == FG_FROM_VARIABLE && merge->variable)
        fg_split_pairs(merge->variable, false, take, pass);
    else if (pass->place == FG_FROM_OPTION && merge->options)
        fg_split_pairs(merge->options, true, take, pass);
}

unsigned fg_settings_merge(struct fg_settings *settings, const struct fg_merge *merge)
{
    unsigned problems = 0;

    for (int round = 0; round < 2; round++) {
        for (enum fg_from place = FG_FROM_FILE; place <= FG_FROM_OPTION; place++) {
            struct pass pass = {.settings = settings, .merge = merge, .place = place, .takes_names = !round};
            walk(&pass);
            problems += pass.problems;
        }
    }
    return problems;
}

unsigned fg_settings_parse(struct fg_settings *settings, const char *text, const char *program,
                           fg_problem_handler *report, void *user)
{
    const struct fg_merge merge = {
        .file = text, .program = program, .home = getenv("HOME"), .report = report, .user = user};

    fg_settings_init(settings);
    return fg_settings_merge(settings, &merge);
}
