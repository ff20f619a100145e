/*
 * The flight recorder's memory: the last minute of frames and samples, or as much of it as fits. One thread owns it;
 * zeroed storage is empty.
 */
#pragma once

#include "collector/clock.h"
#include "collector/log/packed.h"

#define FG_RECORDER_NS (60 * FG_SECOND)
enum { FG_RECORDER_BLOCKS = 56 };

struct fg_recorder {
    struct fg_block *blocks[FG_RECORDER_BLOCKS]; /* the oldest first; allocated as they are needed */
    unsigned count;
    uint64_t begun;  /* blocks, ever */
    uint64_t frames; /* ever, lost ones included */
    struct fg_packer packer;
};

/* `readings` are the latest sample, and `are_new` if no earlier frame had them. */
void fg_recorder_add(struct fg_recorder *recorder, const struct fg_frame *frame, const struct fg_readings *readings,
                     bool are_new);

void fg_recorder_lose(struct fg_recorder *recorder, uint64_t frames);

/* `count` blocks side by side, which the caller frees. nullptr if it is empty or memory ran out. */
struct fg_block *fg_recorder_copy(const struct fg_recorder *recorder);

void fg_recorder_finish(struct fg_recorder *recorder);
