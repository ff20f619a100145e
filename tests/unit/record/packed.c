#include "collector/feed/file.h"
#include "collector/feed/frames.h"
#include "collector/log/rows.h"
#include "tests/unit/support.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FRAMES = 3000, FRAMES_PER_SAMPLE = 100 };

static struct fg_frame frames[FRAMES];
static struct fg_readings samples[FRAMES / FRAMES_PER_SAMPLE], latest;
static struct fg_feed_writer feed;
static struct fg_feed_frames ring;
static unsigned seen;

static int64_t any_time(void)
{
    return random_below(8) ? (int64_t)random_below(1U << 31) >> random_below(31) << random_below(12) : -1;
}

static int64_t any_reading(int64_t old)
{
    const int64_t choices[] = {FG_NO_READING, 0, INT64_MAX, -any_time(), any_time(), old, old, old};
    return choices[random_below(FG_COUNT(choices))];
}

static int make_up(void **state)
{
    for (unsigned i = 0; i < FRAMES; i++) {
        struct fg_frame *frame = &frames[i];
        frame->number = i ^ random_below(2);
        frame->stream = random_below(2);
        frame->bound = random_below(FG_BOUND_COUNT);
        frame->time_ns = any_time() + 1;
        frame->frame_ns = any_time();
        frame->cpu_ns = any_time();
        frame->present_ns = any_time();
        frame->limiter_ns = any_time();
        frame->gpu_ns = any_time();
        frame->gpu_span_ns = any_time();
        for (unsigned work = 0; work < FG_WORK_COUNT; work++)
            frames[i].work[work] = (double)any_time();
        if (!random_below(9))
            frames[i].blame = (struct fg_blame){FG_CAUSE_IO, 1, (float)i, -1, "loader"};
    }
    for (unsigned i = 0; i < FG_COUNT(samples); i++)
        for (unsigned id = 0; id < FG_READING_COUNT; id++)
            samples[i].units[id] = any_reading(i ? samples[i - 1].units[id] : FG_NO_READING);
    return fg_feed_writer_init(&feed);
}

static int withdraw(void **state)
{
    fg_feed_writer_finish(&feed);
    return 0;
}

static void take_sample(void *context, const struct fg_readings *readings)
{
    latest = *readings;
}

static void expect_frame(void *context, const struct fg_frame *frame)
{
    assert_memory_equal(frame, &frames[seen], sizeof *frame);
    assert_int_equal(memcmp(&latest, &samples[seen++ / FRAMES_PER_SAMPLE], sizeof latest), 0);
}

static void format_frame(void *context, const struct fg_frame *frame)
{
    const struct fg_columns columns = fg_columns_of_frames(true);
    static const struct fg_log_cells cells;
    char row[FG_LOG_FRAME_SIZE];

    assert_in_range(fg_log_format_row(row, &columns, frame, &cells), 1, sizeof row);
    seen++;
}

static const struct fg_block_visitor expecting = {take_sample, expect_frame, nullptr};
static const struct fg_block_visitor formatting = {take_sample, format_frame, nullptr};

static void feed_frames(unsigned count, unsigned frames_per_flush)
{
    for (unsigned i = 0; i < count; i++) {
        fg_feed_frames_add(&ring, &feed, &frames[i], &samples[i / FRAMES_PER_SAMPLE], i % FRAMES_PER_SAMPLE == 0);
        if ((i + 1) % frames_per_flush == 0)
            fg_feed_frames_flush(&ring, &feed);
    }
}

static struct fg_feed_cursor lease(void)
{
    struct fg_feed_cursor cursor;

    assert_true(fg_feed_frames_start(&ring));
    fg_feed_frames_flush(&ring, &feed);
    assert_int_equal(fg_feed_cursor_init(&cursor, feed.fd), 0);
    seen = 0;
    return cursor;
}

static void every_reader_gets_every_frame_and_sample_exactly(void **state)
{
    struct fg_feed_cursor cursors[] = {lease(), lease()};

    feed_frames(FRAMES, 1000);
    for (size_t i = 0; i < FG_COUNT(cursors); i++, seen = 0) {
        assert_int_equal(fg_feed_cursor_read(&cursors[i], feed.fd, &expecting), 0);
        assert_int_equal(seen, FRAMES);
    }
    fg_feed_frames_stop(&ring, &feed);
}

static void what_a_reader_misses_is_counted(void **state)
{
    struct fg_feed_cursor cursor = lease();

    feed_frames(FG_FEED_BLOCKS + 50, 1);
    seen = 50;
    assert_int_equal(fg_feed_cursor_read(&cursor, feed.fd, &expecting), 50);
    assert_int_equal(seen, FG_FEED_BLOCKS + 50);

    fg_feed_frames_lose(&ring, &feed, 7);
    feed_frames(20, 20);
    fg_feed_frames_stop(&ring, &feed);
    feed_frames(300, 300);
    assert_int_equal(fg_feed_cursor_read(&cursor, feed.fd, &expecting), 327);
}

static void the_ring_takes_memory_only_during_a_lease(void **state)
{
    struct stat before;
    struct stat after;

    fstat(feed.fd, &before);
    feed_frames(FRAMES, FRAMES + 1);
    fstat(feed.fd, &after);
    assert_int_equal(after.st_blocks, before.st_blocks);
    lease();
    feed_frames(FRAMES, FRAMES);
    fg_feed_frames_stop(&ring, &feed);
    fstat(feed.fd, &after);
    assert_int_equal(after.st_blocks, before.st_blocks);
}

static void a_damaged_block_gives_only_frames_that_can_be_written(void **state)
{
    struct fg_packer packer;
    struct fg_block good;

    fg_block_begin(&good, &packer, 0, true);
    for (unsigned i = 0; fg_block_add(&good, &packer, &frames[i], i ? nullptr : samples); i++)
        continue;
    assert_int_equal(fg_block_unpack(&good, &formatting), good.frame_count);
    for (int round = 0; round < 2000; round++) {
        struct fg_block block = good;
        for (int edit = 0; edit < 4; edit++)
            ((uint8_t *)&block)[random_below(sizeof block)] = (uint8_t)random_below(256);
        block.length = round % 4 ? block.length : (uint16_t)random_below(1 << 16);
        seen = 0;
        const uint32_t given = fg_block_unpack(&block, &formatting);
        assert_int_equal(given, seen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_gets_every_frame_and_sample_exactly),
        cmocka_unit_test(what_a_reader_misses_is_counted),
        cmocka_unit_test(the_ring_takes_memory_only_during_a_lease),
        cmocka_unit_test(a_damaged_block_gives_only_frames_that_can_be_written),
    };
    return cmocka_run_group_tests(tests, make_up, withdraw);
}
