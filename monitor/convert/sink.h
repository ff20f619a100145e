/* Text on its way to a file, for rows that come too fast for printf. One thread at a time. */
#pragma once

#include <stdint.h>
#include <string.h>

struct fg_sink {
    int fd;
    int error; /* the first errno, after which nothing is written */
    uint64_t written;
    size_t length;
    char buffer[1 << 16];
};

void fg_sink_flush(struct fg_sink *sink);

static inline void fg_sink_bytes(struct fg_sink *sink, const char *bytes, size_t count)
{
    for (size_t room; count > (room = sizeof sink->buffer - sink->length); bytes += room, count -= room) {
        memcpy(sink->buffer + sink->length, bytes, room);
        sink->length += room;
        fg_sink_flush(sink);
    }
    memcpy(sink->buffer + sink->length, bytes, count);
    sink->length += count;
}

static inline void fg_sink_text(struct fg_sink *sink, const char *text)
{
    fg_sink_bytes(sink, text, strlen(text));
}

/* A finite number, rounded to at most 6 decimals, with no zeros at their end. */
void fg_sink_number(struct fg_sink *sink, double number, int decimals);
