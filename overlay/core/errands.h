/*
 * A thread that shares the game's descriptors, for a library whose own belong to the whole process. It is started when
 * it is first needed. Any of our threads.
 */
#pragma once

#include "overlay/core/link.h"

void fg_errands_init(struct fg_link *link);

/* An fg_errand. One runs at a time; the first is to load the library, and the second to start it. False once the
 * process is exiting. */
bool fg_errands_run(void (*run)(void *), void *argument);

/* Ends the thread, and waits a moment for an errand that is running. Any thread. */
void fg_errands_finish(void);
