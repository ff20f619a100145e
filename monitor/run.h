/* What `run` and `bench` do before a game starts: they put the overlay's orders into this process's environment. Each
 * prints why it fails. Main thread only. */
#pragma once

#include "monitor/config/gather.h"

/* The game may change its folder before it presents. Takes a ~ for the home. Returns 0 or a negative errno, silently.
 */
int fg_make_absolute(const char *given, char path[PATH_MAX]);

/* Has the next game log to a file, which must not exist. */
bool fg_pass_log(const char *given);

/* Once: passes the settings and the overlay on. `log` is the first game's, or nullptr. Returns an exit status. */
int fg_prepare_games(const struct fg_gathered *gathered, const char *log, const char *command);
