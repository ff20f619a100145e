/* Small files under the root that are read again and again, such as a sensor's. May block; one thread at a time. */
#pragma once

#include "collector/root.h"

/* Keeps its file open while there are descriptors to spare. Zeroed storage is closed. */
struct fg_gauge {
    int fd;
    bool is_open;
};

/*
 * Each takes a gauge, which is always given the same path, or nullptr to read once. They return a negative errno on
 * failure: -EBADMSG for content that is not what was asked for.
 */

/* Returns the length, and terminates what it read. */
int fg_read_bytes(struct fg_gauge *gauge, const struct fg_scope *scope, char *out, size_t size, const char *path_format,
                  ...) FG_PRINTF(5, 6);

/* One whole number and nothing else. Returns 0. */
int fg_read_number(struct fg_gauge *gauge, const struct fg_scope *scope, int64_t *number, const char *path_format, ...)
    FG_PRINTF(4, 5);

/* The first line, as printable text with no space around it; empty on failure. Returns 0. */
int fg_read_line(struct fg_gauge *gauge, const struct fg_scope *scope, char *out, size_t size, const char *path_format,
                 ...) FG_PRINTF(5, 6);

void fg_gauge_close(struct fg_gauge *gauge);
