/*
 * A benchmark's folder. A run is played into the folder `uncounted` in it, and its log moves up only once it has ended
 * well, so what is at the top is always fit to compare. Each prints why it fails. Main thread only.
 */
#pragma once

#include <limits.h>

#define FG_UNCOUNTED "uncounted"

struct fg_bench_folder {
    char path[PATH_MAX / 2]; /* as the user knows it */
    char settings[PATH_MAX]; /* absolute: the file that its games read in place of the user's */
    bool is_new;
};

/* Takes `wanted` if it is new or empty, or for nullptr makes up a name from the command's. */
bool fg_bench_folder_create(struct fg_bench_folder *folder, const char *wanted, const char *command);

/* Undoes that, if no run has left anything. */
void fg_bench_folder_discard(const struct fg_bench_folder *folder);

/* Of a file in `uncounted`. */
void fg_bench_folder_path(const struct fg_bench_folder *folder, const char *run, const char *ending,
                          char out[PATH_MAX]);

/* Moves a log and what is beside it up, to RUN.csv, which is written to `out`. */
bool fg_bench_folder_keep(const struct fg_bench_folder *folder, const char *log, const char *run, char out[PATH_MAX]);
