/* Reads of /proc and /sys under a replaceable root. Every call may block, so none belongs on a game's thread. */
#pragma once

#include "collector/util.h"

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct fg_cpu_set;

/* What is being measured. */
struct fg_scope {
    const char *root; /* a folder with captured proc/ and sys/ trees, or NULL for this machine; borrowed */
    pid_t pid;        /* the process, or 0 for our own */
    bool inside_game; /* our own process is the game */
    const struct fg_cpu_set *first_affinity; /* the CPUs that it was started on, or NULL; borrowed */
};

/* The text of a file, in a buffer that is reused. Zeroed storage is valid. One thread at a time. */
struct fg_file {
    char *text; /* terminated; valid after a read that returned 0 */
    size_t capacity;
    int fd;
    bool is_open;
};

/* Reads the file at an absolute path under the root. Returns 0 or a negative errno; -EFBIG past 16 MiB. */
int fg_file_read(struct fg_file *file, const struct fg_scope *scope, const char *path_format, ...) FG_PRINTF(3, 4);

/* The same for a file that is read again and again: on this machine it stays open. Always pass the same path. */
int fg_file_reread(struct fg_file *file, const struct fg_scope *scope, const char *path);

void fg_file_finish(struct fg_file *file);

/* Opens a folder under the root, for closedir; NULL and errno on failure. */
DIR *fg_open_folder(const struct fg_scope *scope, const char *path);

/* The N of the folder's next entry that is named `prefix` followed by a number N, or -1 at the end. */
int fg_next_numbered(DIR *folder, const char *prefix);

/* Writes "/proc/PID/name", or "/proc/self/name", for the scope's process. */
void fg_process_path(const struct fg_scope *scope, const char *name, char *out, size_t size);
