/* Turns text into settings, key by key. Any thread; needs only libc, and 40 KB of stack. LC_NUMERIC must be C. */
#pragma once

#include "collector/settings/table.h"

/* Each overrides those before it. */
enum fg_from { FG_FROM_DEFAULT, FG_FROM_FILE, FG_FROM_SECTION, FG_FROM_VARIABLE, FG_FROM_OPTION };

struct fg_origin {
    enum fg_from place;
    unsigned line; /* of the file, from 1; else 0 */
};

/* Something that was left out, and why. The message is valid during the call, and may quote the user's text. */
typedef void fg_problem_handler(struct fg_origin where, const char *message, void *user);

/* Any of the pointers may be nullptr. */
struct fg_merge {
    const char *file, *variable, *options; /* the texts; that of the options has a KEY=VALUE on each line */
    const char *program, *app_id;          /* choose the file's sections */
    const char *path;                      /* the file's, from whose folder its relative paths start */
    const char *home, *folder;             /* for ~, and for other relative paths */
    struct fg_origin *origins;             /* gets one for each row of the table that is set */
    fg_problem_handler *report;
    void *user;
};

/* Lays the texts over `settings`, and returns the number of problems. Other games' sections are not looked at. */
unsigned fg_settings_merge(struct fg_settings *settings, const struct fg_merge *merge);

/* The defaults with a file's text over them: its top, and the sections of `program` if that is not nullptr. */
unsigned fg_settings_parse(struct fg_settings *settings, const char *text, const char *program,
                           fg_problem_handler *report, void *user);

/* Whether the entries under this heading hold for every game. */
bool fg_is_top_section(const char *section);
