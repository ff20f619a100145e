/* Writes settings as a file's text, which reads back the same. Any thread. LC_NUMERIC must be C. */
#pragma once

#include "collector/settings/table.h"

#include <stdio.h>

/* A KEY = VALUE line for each setting that differs from `base`, or for every one if that is nullptr. */
void fg_settings_write(const struct fg_settings *settings, const struct fg_settings *base, FILE *out);

/* The line of one setting, or a line for each row. `remark`, if not nullptr, follows each as a comment. */
void fg_setting_write(const struct fg_setting *setting, const struct fg_settings *settings, const char *remark,
                      FILE *out);
