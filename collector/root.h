/* Reads of /proc and /sys under a replaceable root. Every call may block, so none belongs on a game's thread. */
#pragma once

#include "collector/util.h"

#include <dirent.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct fg_cpu_set;

/* Hears of each file that is read, by its path under the root. For a link, `content` is its target. On any worker. */
typedef void fg_witness(const char *path, const char *content, size_t size, bool is_link);

/* Runs a function on a thread that shares the game's descriptors, and waits for it. False if there can be none. */
typedef bool fg_errand(void (*run)(void *), void *argument);

/* What is being measured. */
struct fg_scope {
    const char *root; /* a folder with captured proc/ and sys/ trees, or nullptr for this machine; borrowed */
    pid_t pid;        /* the process, or 0 for our own */
    bool inside_game; /* our own process is the game */
    const struct fg_cpu_set *first_affinity; /* the CPUs that it was started on, or nullptr; borrowed */
    fg_witness *witness;                     /* may be nullptr */
    fg_errand *errand;                       /* nullptr outside a game */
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

/* Opens a file under the root for reading. Returns a descriptor or a negative errno. */
int fg_open_file(const struct fg_scope *scope, const char *path);

/* Reads a link's target. Returns 0 or a negative errno. */
int fg_read_link(const struct fg_scope *scope, const char *path, char *out, size_t size);

enum { FG_NAME_SIZE = 64 };

/* A folder's entries, in the order of the numbers in their names. Zeroed storage is empty. */
struct fg_names {
    char (*names)[FG_NAME_SIZE];
    size_t count;
};

/* Replaces `names` with the entries that match a pattern of fnmatch's. Returns 0 or a negative errno. */
int fg_names_read(struct fg_names *names, const struct fg_scope *scope, const char *pattern, const char *path_format,
                  ...) FG_PRINTF(4, 5);

void fg_names_finish(struct fg_names *names);

/* Whether to look again at what seldom changes: every 10 s, and always in a captured tree. `due_ns` starts at 0. */
bool fg_survey_is_due(const struct fg_scope *scope, int64_t *due_ns);

/* Opens a folder under the root, for closedir; nullptr and errno on failure. */
DIR *fg_open_folder(const struct fg_scope *scope, const char *path);

/* The N of the folder's next entry that is named `prefix` followed by a number N, or -1 at the end. */
int fg_next_numbered(DIR *folder, const char *prefix);

/* Writes "/proc/PID/name", or "/proc/self/name", for the scope's process. */
void fg_process_path(const struct fg_scope *scope, const char *name, char *out, size_t size);
