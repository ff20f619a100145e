/* Writes a copy of the flight recorder as an ordinary log, on a thread of its own. One thread owns a save. */
#pragma once

#include "collector/log/log.h"
#include "collector/log/recorder.h"

#include <limits.h>

enum { FG_TRIGGER_FILE_LIMIT = 50 }; /* in a folder */

struct fg_save;

struct fg_save_result {
    bool has_file;
    double seconds;
    uint64_t lost_rows;
    char text[PATH_MAX]; /* the file, or why there is none */
};

/*
 * Never blocks. The plan is for FG_LOG_IN_FOLDER; its `progress` is signalled when the save is done. One that has a
 * trigger is refused if the folder is at its limit. nullptr if the recorder is empty, or memory or threads ran out.
 */
struct fg_save *fg_save_start(const struct fg_recorder *recorder, const struct fg_log_plan *plan,
                              const struct fg_log_output *output);

/* nullptr if it is not done by the deadline, which may have passed. Valid as long as the save. */
const struct fg_save_result *fg_save_await(struct fg_save *save, int64_t deadline_ns);

/* Waits until it is done. Accepts nullptr. */
void fg_save_destroy(struct fg_save *save);
