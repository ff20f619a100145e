/* Finds and reads the file of settings. Any thread; needs only libc. */
#pragma once

#include "collector/settings/settings.h"

#include <stdint.h>

#define FG_CONFIG_VARIABLE "FRAMEGLASS_CONFIG"

/* How `frameglass run` says which problems it has told of. */
#define FG_TOLD_VARIABLE "FRAMEGLASS_TOLD"

enum { FG_SETTINGS_FILE_LIMIT = 256 * 1024, FG_SURROUNDINGS_SIZE = 2 * FG_SET_SIZE + 4 * PATH_MAX };

/* What settings depend on besides the file. nullptr stands for what is unset or empty. */
struct fg_surroundings {
    const char *program, *app_id;
    const char *home, *config_home, *folder;
    const char *variable, *options, *told;
    const char *too_long; /* the name of a variable that was left out */
};

/* Copies all but `program` from the environment into `room`, of which it touches only what it fills. No malloc. */
void fg_surroundings_take(struct fg_surroundings *around, char room[FG_SURROUNDINGS_SIZE]);

/* Whether FRAMEGLASS_CONFIG is the path of a file, and not pairs. */
bool fg_variable_names_file(const struct fg_surroundings *around);

/* The absolute path of the file, which need not exist. False if there is no folder for it. */
bool fg_settings_path(const struct fg_surroundings *around, char out[PATH_MAX]);

/* Changes whenever the file does, behind a link too. */
struct fg_file_stamp {
    int64_t error; /* an errno, or 0 */
    int64_t device, inode, size, written_ns, changed_ns;
};

struct fg_file_stamp fg_file_stamp_of(const char *path);
bool fg_file_stamps_match(const struct fg_file_stamp *a, const struct fg_file_stamp *b);

/* A file's text, in a mapping of its own. */
struct fg_settings_file {
    char *text;                 /* nullptr if there is a fault */
    const char *fault;          /* constant */
    struct fg_file_stamp stamp; /* from before it was read */
};

/* Opens a pipe, a device or what another user has planted only if it `may_wait`, as a check of a named file does. */
struct fg_settings_file fg_settings_file_read(const char *path, bool may_wait);
void fg_settings_file_finish(struct fg_settings_file *file);
