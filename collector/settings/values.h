/* The types of the settings' values. No state; any thread; needs only libc. LC_NUMERIC must be C. */
#pragma once

#include "collector/settings/table.h"

/* In values.c: those that are a word or a number. An off_switch is kept as its opposite. */
extern const struct fg_setting_type fg_switch_type, fg_off_switch_type, fg_choice_type, fg_number_type, fg_whole_type,
    fg_share_type, fg_time_type, fg_colour_type, fg_limits_type;

/* In texts.c: those that are kept as text. */
extern const struct fg_setting_type fg_file_type, fg_folder_type, fg_names_type, fg_blocklist_type, fg_trigger_type,
    fg_address_type, fg_chord_type, fg_row_type;

/* A time such as "500ms", "1,5 s" or "2m"; seconds if it has no unit. Negative if it is none. */
double fg_read_seconds(const char *text);

bool fg_read_colour(const char *text, uint32_t *colour);

/* Makes a path absolute, by the context's home and folder. On failure it may say why in the context. */
bool fg_resolve_path(const char *text, struct fg_value_context *context, char out[PATH_MAX]);
