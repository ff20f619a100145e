/* The commands of MangoHud's `exec` that need no shell. None is run. No state; any thread. */
#pragma once

#include "monitor/import/options.h"

enum fg_mango_command { FG_MANGO_OTHER, FG_MANGO_ECHO, FG_MANGO_CAT };

/* `operand` gets the text of a plain `echo`, or the path, from / or ~/, of the one file of a plain `cat`. */
enum fg_mango_command fg_mango_read_command(const char *command, char operand[FG_MANGO_VALUE_SIZE]);
