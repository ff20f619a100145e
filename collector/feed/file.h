/* Reads and writes of a feed's parts, for both of its ends. A feed is in memory, so none blocks. No state. */
#pragma once

#include "collector/feed/format.h"

#include <sys/types.h>

#define FG_FEED_AT(part) ((off_t)offsetof(struct fg_feed_file, part))

/* These say whether all of it was moved. */
bool fg_feed_get(int fd, off_t at, void *part, size_t size);
bool fg_feed_put(int fd, off_t at, const void *part, size_t size);

/* A checksum that goes on from `sum`, which starts as FG_FEED_MAGIC. */
uint64_t fg_feed_sum(uint64_t sum, const void *bytes, size_t size);

/* For a record whose first 8 bytes are its seal. A read is false too if the seal does not fit the rest. */
bool fg_feed_get_sealed(int fd, off_t at, void *record, size_t size);
bool fg_feed_put_sealed(int fd, off_t at, void *record, size_t size);

/* Maps the bell, only ever to be given to the kernel, which answers a missing page with an error. nullptr and errno. */
void *fg_feed_map_bell(int fd);
void fg_feed_unmap_bell(void *bell);

/* Opens a feed by its name, if it is private to this user, even for root. Returns a descriptor or a negative errno. */
int fg_feed_open(const char *name, int access);

bool fg_feed_is_alive(int fd);
