#include "collector/log/recorder.h"

#include <stdlib.h>
#include <string.h>

static struct fg_block *take_oldest(struct fg_recorder *recorder)
{
    struct fg_block *oldest = recorder->blocks[0];

    recorder->count--;
    for (unsigned i = 0; i < recorder->count; i++)
        recorder->blocks[i] = recorder->blocks[i + 1];
    return oldest;
}

static struct fg_block *next_block(struct fg_recorder *recorder, int64_t time_ns)
{
    const bool has_old = recorder->count && time_ns - recorder->blocks[0]->last_ns > FG_RECORDER_NS;
    struct fg_block *block = has_old || recorder->count == FG_RECORDER_BLOCKS ? nullptr : malloc(sizeof *block);

    if (!block && recorder->count)
        block = take_oldest(recorder);
    if (block) {
        fg_block_begin(block, &recorder->packer, recorder->frames, true);
        recorder->blocks[recorder->count++] = block;
        recorder->begun++;
    }
    return block;
}

void fg_recorder_add(struct fg_recorder *recorder, const struct fg_frame *frame, const struct fg_readings *readings,
                     bool are_new)
{
    struct fg_block *block = recorder->count ? recorder->blocks[recorder->count - 1] : nullptr;

    /* A block has no gap, so that what was lost is known from where the next one starts. */
    if (!block || block->first_frame + block->frame_count != recorder->frames ||
        !fg_block_add(block, &recorder->packer, frame, are_new ? readings : nullptr)) {
        block = next_block(recorder, frame->time_ns);
        if (block)
            fg_block_add(block, &recorder->packer, frame, readings);
    }
    recorder->frames++;
}

void fg_recorder_lose(struct fg_recorder *recorder, uint64_t frames)
{
    recorder->frames += frames;
}

struct fg_block *fg_recorder_copy(const struct fg_recorder *recorder)
{
    struct fg_block *blocks = recorder->count ? malloc(recorder->count * sizeof *blocks) : nullptr;

    for (unsigned i = 0; blocks && i < recorder->count; i++)
        blocks[i] = *recorder->blocks[i];
    return blocks;
}

void fg_recorder_finish(struct fg_recorder *recorder)
{
    while (recorder->count)
        free(take_oldest(recorder));
}
