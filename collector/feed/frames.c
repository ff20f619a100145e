#include "collector/feed/frames.h"

#include "collector/feed/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ATTEMPTS = 4, RING_AT = (sizeof(struct fg_feed_file) / FG_BLOCK_SIZE + 1) * FG_BLOCK_SIZE };

struct fg_feed_packing {
    struct fg_packer packer;
    struct fg_block block; /* not begun while it has no frame */
};

static off_t block_at(uint64_t number)
{
    return RING_AT + (off_t)(number % FG_FEED_BLOCKS) * FG_BLOCK_SIZE;
}

/* Blocks tell readings by their places in the table. */
static uint64_t table_sum(void)
{
    uint64_t sum = FG_FEED_MAGIC;

    for (const struct fg_metric *metric = fg_metrics; metric < fg_metrics + FG_METRIC_COUNT; metric++) {
        sum = fg_feed_sum(sum, metric->name, strlen(metric->name));
        sum = fg_feed_sum(sum, &(int[]){metric->decimals, (int)metric->source}, 2 * sizeof(int));
    }
    return sum;
}

bool fg_feed_frames_start(struct fg_feed_frames *frames)
{
    frames->progress.table = table_sum();
    if (!frames->packing)
        frames->packing = calloc(1, sizeof *frames->packing);
    return frames->packing != nullptr;
}

void fg_feed_frames_stop(struct fg_feed_frames *frames, const struct fg_feed_writer *feed)
{
    if (!frames->packing)
        return;
    free(frames->packing);
    frames->packing = nullptr;
    if (feed->bell && ftruncate(feed->fd, RING_AT))
        return; /* the ring stays, and nothing else is lost */
}

/* A block that cannot be written is one that readers count as missed. */
static void put_block(struct fg_feed_frames *frames, const struct fg_feed_writer *feed)
{
    if (!frames->packing || !frames->packing->block.frame_count)
        return;
    struct fg_block *block = &frames->packing->block;
    block->number = frames->progress.blocks++;
    if (feed->bell)
        fg_feed_put_sealed(feed->fd, block_at(block->number), block, sizeof *block);
    block->frame_count = 0;
}

void fg_feed_frames_flush(struct fg_feed_frames *frames, const struct fg_feed_writer *feed)
{
    put_block(frames, feed);
    if (feed->bell)
        fg_feed_put_sealed(feed->fd, FG_FEED_AT(progress), &frames->progress, sizeof frames->progress);
}

void fg_feed_frames_add(struct fg_feed_frames *frames, const struct fg_feed_writer *feed, const struct fg_frame *frame,
                        const struct fg_readings *readings, bool are_new)
{
    struct fg_feed_packing *packing = frames->packing;

    if (packing && (!packing->block.frame_count ||
                    !fg_block_add(&packing->block, &packing->packer, frame, are_new ? readings : nullptr))) {
        put_block(frames, feed);
        fg_block_begin(&packing->block, &packing->packer, frames->progress.frames, false);
        fg_block_add(&packing->block, &packing->packer, frame, readings);
    }
    frames->progress.frames++;
}

void fg_feed_frames_lose(struct fg_feed_frames *frames, const struct fg_feed_writer *feed, uint64_t count)
{
    put_block(frames, feed);
    frames->progress.frames += count;
}

static bool get_progress(int fd, struct fg_feed_progress *progress)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        if (fg_feed_get_sealed(fd, FG_FEED_AT(progress), progress, sizeof *progress))
            return true;
    return false;
}

int fg_feed_cursor_init(struct fg_feed_cursor *cursor, int fd)
{
    struct fg_feed_progress progress;

    if (!get_progress(fd, &progress))
        return -EBADMSG;
    *cursor = (struct fg_feed_cursor){progress.blocks, progress.frames};
    return progress.table == table_sum() ? 0 : -EPROTONOSUPPORT;
}

uint64_t fg_feed_cursor_read(struct fg_feed_cursor *cursor, int fd, const struct fg_block_visitor *visitor)
{
    struct fg_feed_progress progress;
    struct fg_block block;
    uint64_t given = 0;

    if (!get_progress(fd, &progress) || progress.blocks < cursor->block || progress.frames < cursor->frame)
        return 0;
    if (progress.blocks - cursor->block > FG_FEED_BLOCKS)
        cursor->block = progress.blocks - FG_FEED_BLOCKS;
    for (; cursor->block < progress.blocks; cursor->block++)
        if (fg_feed_get_sealed(fd, block_at(cursor->block), &block, sizeof block) && block.number == cursor->block)
            given += fg_block_unpack(&block, visitor);
    const uint64_t presented = progress.frames - cursor->frame;
    cursor->frame = progress.frames;
    return presented - FG_MIN(given, presented);
}
