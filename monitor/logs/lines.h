/* A log's lines, through one small buffer, so that a pipe and a file that shrinks are no special case. Main thread. */
#pragma once

#include "collector/util.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FG_CSV_LINE_LIMIT = 128 * 1024, /* bytes */
    FG_CSV_SLACK = 64,              /* bytes that may be read on either side of any line or cell */
};

/* Borrowed, with no terminator. */
struct fg_csv_text {
    const char *start, *end;
};

static inline size_t fg_csv_length(struct fg_csv_text text)
{
    return (size_t)(text.end - text.start);
}

/* For "%.*s": as much as a message should quote. */
#define FG_CSV_QUOTE(text) (int)FG_MIN(fg_csv_length(text), 60), (text).start

struct fg_csv_lines {
    const char *name; /* for messages */
    uint64_t number;  /* of the latest line, from 1 */
    bool has_quote;   /* in that line */
    bool is_open;     /* it has no line end */
    bool has_failed;  /* and has said why */
    bool is_capframex_json;

    int fd;
    char *memory, *buffer;
    const char *at, *end;
    const char *quote; /* the first from `at` on, or `end` */
    bool has_ended, ends_in_cr, shows_progress;
    uint64_t size, done; /* bytes; the size is 0 if it is not known */
    int64_t next_progress_ns;
};

/* Takes "-" for stdin. Refuses what is not text. Must be closed in any case. */
bool fg_csv_open(struct fg_csv_lines *lines, const char *path);
void fg_csv_close(struct fg_csv_lines *lines);

/* For what is not CSV: the next bytes, or 0 at the end and on failure. */
size_t fg_csv_take(struct fg_csv_lines *lines, void *out, size_t size);

/* Goes on with that file, from its start. Does not take the descriptor. */
bool fg_csv_read_instead(struct fg_csv_lines *lines, int fd);

/* The next line, valid until the one after. False at the end, and on failure. */
bool fg_csv_next(struct fg_csv_lines *lines, struct fg_csv_text *line);

/* Looks at the whole lines that are in the buffer. `cursor` starts at `lines->at`. */
bool fg_csv_peek(const struct fg_csv_lines *lines, const char **cursor, struct fg_csv_text *line);

/* Say why the file, or its latest line, cannot be read. They return false. */
bool fg_csv_refuse(struct fg_csv_lines *lines, const char *format, ...) FG_PRINTF(2, 3) FG_COLD;
bool fg_csv_refuse_line(struct fg_csv_lines *lines, const char *format, ...) FG_PRINTF(2, 3) FG_COLD;
