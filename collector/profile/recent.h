/* The latest samples, in bounded memory, with their stacks cut down to what unwinding needs. One thread owns them. */
#pragma once

#include "collector/profile/code.h"
#include "collector/profile/ring.h"

enum { FG_RECENT_BLOCK_SIZE = 256 << 10, FG_RECENT_BLOCKS = 128 };

/* Zeroed storage is valid. */
struct fg_recent {
    struct fg_recent_block {
        unsigned char *samples;
        size_t size;
        int64_t latest_ns;
    } blocks[FG_RECENT_BLOCKS];
    size_t newest;
    int64_t forgotten_ns; /* the time of the latest sample that had to make room */
};

/* Returns the stored sample, with a weight of 1, or nullptr if memory ran out. */
struct fg_profile_sample *fg_recent_add(struct fg_recent *recent, const struct fg_perf_record *record,
                                        const struct fg_code *code);

/* Writes the samples of a time that have not been written before. */
void fg_recent_write(struct fg_recent *recent, struct fg_profile_writer *writer, int64_t from_ns, int64_t to_ns);

void fg_recent_finish(struct fg_recent *recent);
