/* The file beside a log that says what was run on what. Reads and writes files, so it runs on the log's worker. */
#pragma once

#include "collector/frames/graphics.h"
#include "collector/log/summary.h"

#include <sys/types.h>

/* The main stream. */
struct fg_log_output {
    struct fg_graphics graphics;
    uint32_t stream;
    uint32_t width, height; /* pixels; 0 if unknown */
    uint32_t changes;       /* how often it has been described anew */
};

/* What a log is of. The strings are borrowed. */
struct fg_log_subject {
    const char *program; /* nullptr for the machine alone */
    pid_t pid;           /* 0 for this process; negative if it is not known */
    const char *trigger; /* the conditions that had it saved, or nullptr */
};

/* Creates the file and describes the subject. Returns a descriptor, which the caller owns, or a negative errno. */
int fg_log_about_create(const char *log_path, const struct fg_log_subject *subject, int64_t interval_ns);

/* Removes the file that was created so. */
void fg_log_about_remove(const char *log_path);

/* Writes the last sections anew from `offset`, where the new file ended. Accepts a negative descriptor. */
void fg_log_about_describe(int fd, off_t offset, struct fg_log_output output, const struct fg_summary *summary);

/* Updates lost_rows in place, which works on a full disk too. Accepts a negative descriptor. */
void fg_log_about_count_lost(int fd, uint64_t rows);
