/*
 * Frames and samples, packed into blocks that can each be read alone. A frame takes about 6 bytes at a resolution of
 * 1 us, and 11 at 1 ns. Plain data, used by one thread at a time.
 */
#pragma once

#include "collector/frames/frame.h"
#include "collector/log/readings.h"

enum { FG_BLOCK_SIZE = 4096, FG_PACKED_FIELDS = 11 + FG_WORK_COUNT };

/* Fixed widths, since it is part of the feed. */
struct fg_block {
    uint64_t seal, number;     /* the feed's */
    uint64_t first_frame;      /* how many came before it, lost ones included */
    int64_t first_ns, last_ns; /* its frames' times */
    uint32_t frame_count;
    uint16_t length;
    uint16_t is_coarse; /* times are rounded to 1 us */
    uint8_t bytes[FG_BLOCK_SIZE - 48];
};

/* What the next frame and sample are told as changes of. */
struct fg_packer {
    int64_t fields[FG_PACKED_FIELDS];
    struct fg_readings readings;
};

void fg_block_begin(struct fg_block *block, struct fg_packer *packer, uint64_t first_frame, bool is_coarse);

/*
 * Adds a frame, after `readings` unless they are nullptr. False if the block is full, and then it takes no more. An
 * empty block takes any.
 */
bool fg_block_add(struct fg_block *block, struct fg_packer *packer, const struct fg_frame *frame,
                  const struct fg_readings *readings);

struct fg_block_visitor {
    void (*sample)(void *context, const struct fg_readings *readings);
    void (*frame)(void *context, const struct fg_frame *frame);
    void *context;
};

/* Trusts nothing but that the block is whole in memory. Stops at what is malformed. Returns the frames it gave. */
uint32_t fg_block_unpack(const struct fg_block *block, const struct fg_block_visitor *visitor);
