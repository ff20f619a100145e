/*
 * A per-frame log. Its owner adds rows to memory and never waits for the disk; a worker creates the file and writes.
 * One thread owns a log.
 */
#pragma once

#include "collector/log/about.h"
#include "collector/log/rows.h"

struct fg_log;

/* Receives one line for the user, on the owner's thread or the worker's. */
typedef void fg_log_notify(const char *format, ...) FG_PRINTF(1, 2);

/* Starts a log at `path` (see fg_log_claim). The strings are borrowed. On failure it notifies and returns NULL. */
struct fg_log *fg_log_create(const char *path, const char *program, fg_log_notify *notify);

/* Writes what is left, however long that takes. Accepts NULL. */
void fg_log_destroy(struct fg_log *log);

/* Rows added from now on carry this snapshot's values. */
void fg_log_set_sample(struct fg_log *log, const struct fg_snapshot *snapshot);

/* Says what the main stream is drawn with. `changes` is counted here. */
void fg_log_describe(struct fg_log *log, struct fg_log_output output);

/* Drops the row if 16 MiB are already waiting for the disk. */
void fg_log_add(struct fg_log *log, const struct fg_frame *frame);

/* Counts frames that never reached the log. The first loss of any kind is notified. */
void fg_log_lose(struct fg_log *log, uint64_t frames);

/* Those two as a sink. */
struct fg_frame_sink fg_log_sink(struct fg_log *log);

/* False once a row has been lost, or if the file could not be created. */
bool fg_log_is_whole(const struct fg_log *log);

/* Hands the rows to the worker, unless it is still writing earlier ones. */
void fg_log_flush(struct fg_log *log);

/* Hands the rows over and waits until they are written. False if the deadline came first. */
bool fg_log_sync(struct fg_log *log, int64_t deadline_ns);
