/* The settings that a command works with: the file, FRAMEGLASS_CONFIG and its own --set options. Main thread only. */
#pragma once

#include "collector/settings/load.h"

/* Zeroed storage is ready. It is large. */
struct fg_gathered {
    char options[FG_SET_SIZE];
    struct fg_surroundings around;
    char room[FG_SURROUNDINGS_SIZE];
    struct fg_load load;
    struct fg_settings settings;
    struct fg_origin origins[FG_SETTING_LIMIT];
    bool is_misused;
};

/* Keeps the KEY=VALUE of a --set. False for wrong usage, which it reports. */
bool fg_gather_option(struct fg_gathered *gathered, const char *assignment);

/*
 * Reads the settings of a program, or of none, and prints each problem. `app_id`, if not nullptr, replaces Steam's.
 * False if a --set is wrong.
 */
bool fg_gather(struct fg_gathered *gathered, const char *program, const char *app_id);

struct fg_origin fg_gathered_origin(const struct fg_gathered *gathered, const char *key);

/* Whether this machine has the CPU events that the settings name. If not, `message` says why. */
bool fg_check_events(const struct fg_settings *settings, char message[FG_SETTING_ERROR_SIZE]);
