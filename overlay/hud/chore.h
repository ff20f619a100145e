/* A thread for reading that may block, so that the collector thread need not. One thread owns a chore. */
#pragma once

#include "collector/event.h"

#include <stddef.h>

struct fg_chore;

/*
 * Its data starts zeroed. `finish` frees what the data holds, and `done` is signalled after each run; both may be
 * nullptr. nullptr if there is no memory or no thread.
 */
struct fg_chore *fg_chore_create(size_t data_size, void (*run)(void *data), void (*finish)(void *data),
                                 struct fg_event *done);

/* One that is running is left to end by itself. Accepts nullptr. */
void fg_chore_destroy(struct fg_chore *chore);

/* nullptr while it runs, and for no chore. */
void *fg_chore_data(struct fg_chore *chore);

/* Runs it once. It must not be running. */
void fg_chore_start(struct fg_chore *chore);
