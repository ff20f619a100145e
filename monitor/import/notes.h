/* What an import tells on stderr. Main thread only. */
#pragma once

#include "collector/util.h"

struct fg_mango_option;

/* Leaves printable UTF-8, with '?' for the rest. */
void fg_mango_clean(char *text);

/* Names the option's file, line and key, unless it is nullptr. A note that has been given is not given again. */
void fg_mango_note(const struct fg_mango_option *option, const char *format, ...) FG_PRINTF(2, 3);

/* Gives the notes about options, each file's by line, and forgets all. */
void fg_mango_notes_flush(void);
