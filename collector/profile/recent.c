#include "collector/profile/recent.h"

#include "collector/util.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SAMPLE = sizeof(struct fg_profile_sample) + FG_STACK_LIMIT / sizeof(uint32_t) * sizeof(uint64_t) };

static inline uint32_t sift(const struct fg_perf_record *record, const struct fg_code *code, size_t word_size,
                            uint64_t *words)
{
    uint32_t count = 0;

    for (size_t at = 0; at + word_size <= record->stack_size; at += word_size) {
        uint64_t value = 0;
        memcpy(&value, record->stack + at, word_size);
        if (value && !(value >> FG_STACK_VALUE_BITS) &&
            (value - record->sample.sp <= record->stack_size || fg_code_may_be_at(code, value)))
            words[count++] = (uint64_t)at << FG_STACK_VALUE_BITS | value;
    }
    return count;
}

/* A register that holds no address in the stack is of no use, and may hold the player's data. */
static uint64_t if_in_stack(const struct fg_perf_record *record, uint64_t value)
{
    return value - record->sample.sp <= record->stack_size ? value : 0;
}

struct fg_profile_sample *fg_recent_add(struct fg_recent *recent, const struct fg_perf_record *record,
                                        const struct fg_code *code)
{
    struct fg_recent_block *block = &recent->blocks[recent->newest];

    if (block->size + LARGEST_SAMPLE > FG_RECENT_BLOCK_SIZE) {
        recent->newest = (recent->newest + 1) % FG_RECENT_BLOCKS;
        block = &recent->blocks[recent->newest];
        recent->forgotten_ns = FG_MAX(recent->forgotten_ns, block->latest_ns);
        block->size = 0;
    }
    if (!block->samples && !(block->samples = malloc(FG_RECENT_BLOCK_SIZE))) {
        recent->forgotten_ns = FG_MAX(recent->forgotten_ns, record->time_ns);
        return nullptr;
    }
    struct fg_profile_sample *sample = (void *)(block->samples + block->size);
    uint64_t *words = (void *)(sample + 1);
    *sample = record->sample;
    sample->weight = 1;
    sample->bx = if_in_stack(record, sample->bx);
    sample->bp = if_in_stack(record, sample->bp);
    sample->word_count = sample->flags & FG_SAMPLE_32_BIT ? sift(record, code, sizeof(uint32_t), words)
                                                          : sift(record, code, sizeof(uint64_t), words);
    block->size += fg_profile_sample_size(sample);
    block->latest_ns = FG_MAX(block->latest_ns, sample->time_ns);
    return sample;
}

void fg_recent_write(struct fg_recent *recent, struct fg_profile_writer *writer, int64_t from_ns, int64_t to_ns)
{
    for (const struct fg_recent_block *block = recent->blocks; block < recent->blocks + FG_RECENT_BLOCKS; block++) {
        for (size_t at = 0; at < block->size && block->latest_ns >= from_ns;) {
            struct fg_profile_sample *sample = (void *)(block->samples + at);
            at += fg_profile_sample_size(sample);
            if (sample->weight && sample->time_ns >= from_ns && sample->time_ns < to_ns) {
                fg_profile_writer_add(writer, FG_RECORD_SAMPLE, sample, fg_profile_sample_size(sample), nullptr);
                sample->weight = 0;
            }
        }
    }
}

void fg_recent_finish(struct fg_recent *recent)
{
    for (size_t i = 0; i < FG_RECENT_BLOCKS; i++)
        free(recent->blocks[i].samples);
    *recent = (struct fg_recent){};
}
