/* A program's settings, from every place. Any thread, in any locale; needs only libc, and 64 KB of stack. */
#pragma once

#include "collector/settings/file.h"
#include "collector/settings/merge.h"

enum { FG_PROBLEM_SIZE = 900, FG_MARKS_SIZE = 1024 };

/* What a reading found, for the next one to compare with. */
struct fg_settings_record {
    struct fg_file_stamp stamp;
    char marks[FG_MARKS_SIZE]; /* a word for each problem, as far as there is room, whatever its line */
};

/* Starts zeroed but for the first five, of which only `around` is needed. */
struct fg_load {
    const struct fg_surroundings *around;
    const char *known;          /* the marks of problems that are no news */
    struct fg_origin *origins;  /* one for each row of the table */
    fg_problem_handler *report; /* gets each new problem, with its file and line in front */
    void *user;

    struct fg_settings_record record;
    unsigned new_problems;
    char first_problem[FG_PROBLEM_SIZE]; /* the first new one, or else the first known one */
};

/* Fills zeroed storage. What has a problem is left out, and the rest counts. It reads a file, and so may block. */
void fg_settings_load(struct fg_settings *settings, struct fg_load *load);

/* The first new problem, and how many follow. */
void fg_load_summarise(const struct fg_load *load, char out[FG_PROBLEM_SIZE]);

/* Puts the file and the line, or the variable's name, in front of a message. */
void fg_describe_problem(const char *path, struct fg_origin where, const char *message, char out[FG_PROBLEM_SIZE]);
