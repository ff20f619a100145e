/* The records in a ring that the kernel fills for the events of events.h. One thread at a time. */
#pragma once

#include "collector/profile/format.h"

#include <linux/perf_event.h>

enum { FG_PERF_RECORD_LIMIT = 1 << 16 };

struct fg_perf_ring {
    struct perf_event_mmap_page *control;
    const unsigned char *data;
    size_t size;   /* of the data: a power of two */
    uint64_t head; /* where the records end that were there at fg_perf_ring_look */
};

enum fg_perf_news { FG_PERF_SAMPLE, FG_PERF_MAPPING, FG_PERF_NAME, FG_PERF_BIRTH, FG_PERF_LOST, FG_PERF_THROTTLE };

/* Pointers are valid until the next record is read. */
struct fg_perf_record {
    enum fg_perf_news news;
    int64_t time_ns;
    bool has_task; /* not for a task that has been reaped, or is outside our pid namespace */
    uint32_t pid, thread;
    uint32_t parent; /* of a birth */
    uint64_t lost;
    const char *text; /* a name, or a mapping's path */
    struct fg_profile_mapping mapping;

    uint64_t event_id;
    struct fg_profile_sample sample; /* with no name, weight or words */
    const unsigned char *stack;
    size_t stack_size;
};

/* A pass over the records that fg_perf_ring_look found. */
struct fg_perf_cursor {
    const struct fg_perf_ring *ring;
    uint64_t at;
    bool samples;           /* it reads only samples, or only the rest */
    unsigned char *scratch; /* FG_PERF_RECORD_LIMIT bytes, for a record that wraps */
    unsigned damaged;       /* records that made no sense */
};

/* Notes how far the kernel has written, and returns how many bytes are still free. */
size_t fg_perf_ring_look(struct fg_perf_ring *ring);

struct fg_perf_cursor fg_perf_ring_begin(const struct fg_perf_ring *ring, bool samples, unsigned char *scratch);

/* False at the end. Records of other types are passed over. */
bool fg_perf_ring_next(struct fg_perf_cursor *cursor, struct fg_perf_record *record);

/* Gives the records' room back to the kernel. */
void fg_perf_ring_release(struct fg_perf_ring *ring);
