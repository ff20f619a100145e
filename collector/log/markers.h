/* Markers on their way to a frame. Plain data, used by one thread at a time; zeroed storage is empty. */
#pragma once

#include <stdint.h>

enum {
    FG_MARKER_SIZE = 101,   /* holds a name */
    FG_MARKERS_SIZE = 1024, /* holds all that wait, and so any frame's */
    FG_MARKER_LIMIT = 64,
};

#define FG_MARKER_SEPARATOR '|'

struct fg_markers {
    unsigned count;
    int64_t times_ns[FG_MARKER_LIMIT]; /* in order, by the frames' clock */
    char names[FG_MARKERS_SIZE];       /* with the separator between them */
};

/* What is wrong with a name, or nullptr. */
const char *fg_marker_fault(const char *name);

/* Takes a name that has no fault. False if there is no room. */
bool fg_markers_add(struct fg_markers *markers, const char *name, int64_t time_ns);

static inline bool fg_markers_are_due(const struct fg_markers *markers, int64_t time_ns)
{
    return markers->count && markers->times_ns[0] <= time_ns;
}

/* Moves those that are due into `out`, with the separator between them. */
void fg_markers_take(struct fg_markers *markers, int64_t time_ns, char out[FG_MARKERS_SIZE]);
