/*
 * A log of frames or of samples. Its owner adds rows to memory and never waits for the disk; a worker creates the file
 * and writes. One thread owns a log.
 */
#pragma once

#include "collector/event.h"
#include "collector/log/about.h"
#include "collector/log/rows.h"

struct fg_log;

/* Receives one line for the user, on the owner's thread or the worker's. */
typedef void fg_log_notify(const char *format, ...) FG_PRINTF(1, 2);

enum fg_log_place {
    FG_LOG_AT_PATH,   /* its first rows claim `path`; see fg_log_claim */
    FG_LOG_IN_FOLDER, /* it claims a name with `tag` in the folder `path` at once; see folder.h */
    FG_LOG_IN_FILE,   /* `fd` is the new file `path`, and is the log's from now on */
    FG_LOG_TO_STDOUT, /* with no file beside it; `path` is only for messages */
};

/* A log copies the texts, and borrows `progress` for its life. */
struct fg_log_plan {
    enum fg_log_place place;
    const char *path, *tag;
    int fd;
    struct fg_log_subject subject;
    struct fg_columns columns;
    int64_t interval_ns; /* each one of time_s gets a row at most, besides hitches and markers; 0 for every row */
    fg_log_notify *notify;
    struct fg_event *progress; /* signalled when the phase changes; may be nullptr */
};

/* Has the plan point to copies of its texts. Returns their memory, which the caller frees, or nullptr if there is none.
 */
char *fg_log_plan_copy_texts(struct fg_log_plan *plan);

enum fg_log_phase { FG_LOG_OPENING, FG_LOG_OPEN, FG_LOG_ENDED };

struct fg_log_status {
    enum fg_log_phase phase;
    const char *path;    /* valid as long as the log; once it is open, the one that it took */
    const char *failure; /* why there is no file, or nullptr */
    int error;           /* the negative errno of the latest write that failed, or 0 */
    uint64_t lost_rows;
    struct fg_summary summary; /* as of fg_log_sum_up */
};

/* On failure it notifies and returns nullptr. */
struct fg_log *fg_log_create(const struct fg_log_plan *plan);

/* Sums up the frames so far, for the status and the file beside the log. */
void fg_log_sum_up(struct fg_log *log);

/* As fg_log_end, for a log in the folder that is not wanted after all. Its files are removed if it has no row. */
void fg_log_cancel(struct fg_log *log);

/* Sums up, and has the worker write the rest and close the file. Never blocks. Only the next three may follow. */
void fg_log_end(struct fg_log *log);

/* Waits until the rows are written, or if it was told to end until it has. False if the deadline came first. */
bool fg_log_sync(struct fg_log *log, int64_t deadline_ns);

struct fg_log_status fg_log_status(const struct fg_log *log);

/* Ends the log, however long that takes. Accepts nullptr. */
void fg_log_destroy(struct fg_log *log);

/* Rows added from now on carry these. */
void fg_log_set_sample(struct fg_log *log, const struct fg_readings *readings);

/* Says what the main stream is drawn with. `changes` is counted here. */
void fg_log_describe(struct fg_log *log, struct fg_log_output output);

/* Drops the row if 16 MiB are already waiting for the disk. */
void fg_log_add(struct fg_log *log, const struct fg_frame *frame);

#define FG_LOSS_TOO_FAST "frames came faster than they could be collected"

/* Counts rows that never reached the log. The first loss of any kind is notified. */
void fg_log_lose(struct fg_log *log, uint64_t rows, const char *cause);

/* Those two as a sink. */
struct fg_frame_sink fg_log_sink(struct fg_log *log);

/* Hands the rows to the worker, unless it is still writing earlier ones. */
void fg_log_flush(struct fg_log *log);
