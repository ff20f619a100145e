/* Lists of the ids of processes or threads. One thread at a time. */
#pragma once

#include "collector/root.h"

/* Zeroed storage is empty. */
struct fg_ids {
    pid_t *ids;
    size_t count, capacity;
};

/* False if out of memory. */
bool fg_ids_add(struct fg_ids *ids, pid_t id);

/* Replaces the list with the numbers in a folder under the root, in order. Returns 0 or a negative errno. */
int fg_ids_read(struct fg_ids *ids, const struct fg_scope *scope, const char *folder);

void fg_ids_finish(struct fg_ids *ids);

/* Searches an ordered array of anything that starts with its id. nullptr if it is not there. */
void *fg_find_id(const void *items, size_t count, size_t size, pid_t id);

/*
 * Adds to such an array an item for each of the ordered `ids` that it lacks, zeroed but for the id, and leaves only
 * those in `ids`. Returns the array, which may have moved. If memory runs out nothing is added, and `error` is set.
 */
void *fg_merge_ids(void *items, size_t *count, size_t size, struct fg_ids *ids, int *error);
