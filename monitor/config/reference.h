/* What derives from the table of settings for people to read. An int is the exit status. Main thread only. */
#pragma once

#include "collector/settings/table.h"

#define FG_AT_START_NOTE "A change counts from the game's next start."

/* "0xffffff" in the table is "ffffff" here. */
void fg_format_default(const struct fg_setting *setting, char out[FG_SETTING_VALUE_SIZE]);

/* The manual's table. */
int fg_print_settings_markdown(void);

/* Writes a file in which every setting is a comment, where games look for it. It never replaces one. */
int fg_write_starter(void);
