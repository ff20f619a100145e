/* The game's log, whether `run --log` or a command started it. Collector thread only; only the last two block. */
#pragma once

#include "overlay/core/outlet.h"

/* Zeroed storage has no log. */
struct fg_logging {
    struct fg_log *log;    /* that takes the frames, or NULL */
    struct fg_log *ending; /* that is writing its last rows, or NULL */
    struct fg_askers starters, stoppers;
    bool is_by_command; /* `log` is */
    bool has_failed;    /* the one of `run --log` could not be made */
};

/* Starts the log of `run --log`, if there is one. */
void fg_logging_init(struct fg_logging *logging, const struct fg_outlet *outlet);

void fg_logging_start(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_asker asker);
void fg_logging_stop(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_asker asker);

/* Hands the rows over, answers those whose file is ready, and sets the log's state and path in `game`. */
void fg_logging_tend(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_game *game);

/* Waits until every row is written. False if the deadline came first. */
bool fg_logging_sync(struct fg_logging *logging, int64_t deadline_ns);

void fg_logging_finish(struct fg_logging *logging);
