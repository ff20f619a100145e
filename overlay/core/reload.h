/* Follows the file of settings, on a thread of its own. Collector thread only. */
#pragma once

#include "overlay/core/link.h"

struct fg_reload;

/* Starts from the link's first settings. nullptr if there is no file to follow, or no thread; the others accept that.
 */
struct fg_reload *fg_reload_create(struct fg_link *link);

/* The same, with another time between looks at the file than half a second. */
struct fg_reload *fg_reload_create_polling(struct fg_link *link, int64_t poll_ns);

/*
 * The newest settings if they have changed since the last call, or else nullptr; never blocks. A change signals the
 * link's `wake`. Those of FG_AT_START keep their first values. What it returns is constant, and lasts until the call
 * after the one that returns its successor, so the two can be compared.
 */
const struct fg_settings *fg_reload_take(struct fg_reload *reload);

/* Why the file's latest change is not in force, once, or else nullptr; never blocks. The caller frees it. */
char *fg_reload_take_problem(struct fg_reload *reload);

/* Frees what it has returned. Gives up on a thread that a file system holds. */
void fg_reload_destroy(struct fg_reload *reload);
