/*
 * The game's log, whether `run --log`, a key, a command or `log_autostart` started it. Times are by the frames' clock.
 * Collector thread only; only the last two block.
 */
#pragma once

#include "overlay/core/outlet.h"

/* A log, and the span of frames that it is for. Zeroed storage is none. */
struct fg_timed_log {
    struct fg_log *log;
    int64_t begin_ns, end_ns;
    bool is_in_folder;       /* and not that of `run --log` */
    bool is_over, is_closed; /* a frame from after its end has come; it has been told to end */
    bool is_cancelled, is_announced, is_told;
    struct fg_askers starters, stoppers;
};

/* Zeroed storage has no log. */
struct fg_logging {
    struct fg_timed_log running; /* or waiting for its beginning */
    struct fg_timed_log ending;  /* is past its end, and takes or writes its last rows */
    bool has_failed;             /* the one of `run --log` could not be made */

    /* The latest that has ended. */
    char *last_path; /* nullptr if there is none */
    uint64_t last_lost_rows;
    struct fg_summary last_summary;
};

/* Starts the log of `run --log`, or else that of `autostart`. */
void fg_logging_init(struct fg_logging *logging, struct fg_outlet *outlet);

/* With the outlet's timing, but for what the order's details say. */
void fg_logging_start(struct fg_logging *logging, struct fg_outlet *outlet, const struct fg_order *order);

/* Cancels one that has not begun. */
void fg_logging_stop(struct fg_logging *logging, struct fg_outlet *outlet, struct fg_asker asker);

void fg_logging_await(struct fg_logging *logging, struct fg_outlet *outlet, struct fg_asker asker);

/* Whether the running log is for that moment. */
bool fg_logging_covers(const struct fg_logging *logging, int64_t time_ns);

/* `marked_ns` is when the frame's first marker was put, or FG_NEVER. */
void fg_logging_add(struct fg_logging *logging, const struct fg_frame *frame, int64_t marked_ns);

void fg_logging_lose(struct fg_logging *logging, const struct fg_outlet *outlet, uint64_t frames);

/* After the outlet has a new sample. */
void fg_logging_sample(struct fg_logging *logging, const struct fg_outlet *outlet);

/*
 * Hands the rows over, ends what is due, answers those whose file is ready, and sets the log's state and path in
 * `game`. `active_ns` is the time of the latest frame or marker, or FG_NEVER if rows are on their way.
 */
void fg_logging_tend(struct fg_logging *logging, struct fg_outlet *outlet, int64_t active_ns, struct fg_game *game);

/* At exit: tells of the logs as if they had ended, once fg_logging_sync has written them. */
void fg_logging_take_leave(struct fg_logging *logging, struct fg_outlet *outlet);

/* At exit: sums up, and waits until every row is written. False if the deadline came first. */
bool fg_logging_sync(struct fg_logging *logging, const struct fg_outlet *outlet, int64_t deadline_ns);

void fg_logging_finish(struct fg_logging *logging);
