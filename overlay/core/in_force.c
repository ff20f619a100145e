#include "overlay/core/in_force.h"

#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

static bool parse(struct fg_settings *settings, const struct fg_setting *setting, const char *value,
                  struct fg_value_context *context)
{
    char line[FG_LINE_SIZE] = "";

    if (setting->type->repeats)
        fg_setting_parse(setting, line, settings, context);
    fg_format(line, sizeof line, "%s", value);
    return fg_setting_parse(setting, line, settings, context);
}

/* A change that the base makes wrong, as by taking away what it names, is dropped. Returns whether none was. */
static bool lay_over(struct fg_in_force *in_force, unsigned names_others)
{
    struct fg_value_context context = {};

    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        char **change = &in_force->changes[setting - fg_setting_table];
        if (*change && (setting->flags & FG_NAMES_OTHERS) == names_others &&
            !parse(in_force->copy, setting, *change, &context)) {
            free(*change);
            *change = nullptr;
            return false;
        }
    }
    return true;
}

static void rebuild(struct fg_in_force *in_force)
{
    do
        *in_force->copy = *in_force->base;
    while (!lay_over(in_force, FG_NAMES_OTHERS) || !lay_over(in_force, 0));
    in_force->now = in_force->copy;
}

void fg_in_force_follow(struct fg_in_force *in_force, const struct fg_settings *base)
{
    for (size_t row = 0; fg_setting_table[row].key; row++) {
        if (in_force->changes[row] && !fg_setting_is_same(&fg_setting_table[row], in_force->base, base)) {
            free(in_force->changes[row]);
            in_force->changes[row] = nullptr;
        }
    }
    in_force->now = in_force->base = base;
    if (in_force->copy)
        rebuild(in_force);
}

bool fg_in_force_change(struct fg_in_force *in_force, const struct fg_setting *setting, const char *value,
                        char error[FG_SETTING_ERROR_SIZE])
{
    struct fg_value_context context = {.cause = "the game is out of memory"};
    char **change = &in_force->changes[setting - fg_setting_table];
    char *kept = strdup(value);

    if (!in_force->copy && (in_force->copy = malloc(sizeof *in_force->copy)))
        rebuild(in_force);
    if (kept && in_force->copy && parse(in_force->copy, setting, value, &context)) {
        free(*change);
        *change = kept;
        return true;
    }
    fg_format(error, FG_SETTING_ERROR_SIZE, "%s", context.cause);
    free(kept);
    if (in_force->copy)
        rebuild(in_force);
    return false;
}

void fg_in_force_finish(struct fg_in_force *in_force)
{
    for (size_t row = 0; row < FG_SETTING_LIMIT; row++)
        free(in_force->changes[row]);
    free(in_force->copy);
    *in_force = (struct fg_in_force){};
}
