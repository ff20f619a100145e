/*
 * Lines for the game's stderr. Our other threads have descriptors of their own, and a write on a game's thread could
 * block or raise SIGPIPE, so one thread that shares the game's descriptors writes them all. Needs only libc.
 */
#pragma once

#include "collector/util.h"

#include <stdint.h>

/* Notes what stderr is. If the game later puts another file on descriptor 2, nothing is written to it. */
void fg_notices_init(void);

/* Queues a line, which gets the prefix "frameglass: ". Any thread; never blocks. It is dropped if 16 are waiting. */
void fg_notify(const char *format, ...) FG_PRINTF(1, 2);

/* Writes lines as they come, until fg_notices_end. The calling thread has every signal blocked. */
void fg_notices_serve(void);
void fg_notices_end(void);

/* Has the serving thread call a function, once. One call at a time. Any thread; never blocks. */
void fg_notices_call(void (*function)(void));

/* Waits until the queued lines are written, or until the deadline. */
void fg_notices_await(int64_t deadline_ns);

/* For a game's thread when no thread of ours could start: writes the queued lines if that is safe at once. */
void fg_notices_write_now(void);
