/* The folder for logs that nobody has named. These may block. */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

#define FG_TRIGGER_TAG "_trigger"

/* Copies `setting`, or if that is empty the default, by the environment that the process started with. */
bool fg_log_folder(const char *setting, char folder[PATH_MAX]);

/* Creates the folders above a file. Returns 0, a negative errno or -FG_EPLANTED, and leaves `path` as it was. */
int fg_make_folders_for(char *path, mode_t mode);

/*
 * Creates the folder and, in it, PROGRAM_DATE_TIME with `tag` and a number if that is taken. The date is UTC's.
 * Returns a descriptor, which the caller owns, a negative errno or -FG_EPLANTED.
 */
int fg_log_claim_dated(const char *folder, const char *program, const char *tag, int64_t unix_s, char path[PATH_MAX]);

/* How many logs in the folder have that tag, but for planted ones. */
unsigned fg_log_count_tagged(const char *folder, const char *tag);
