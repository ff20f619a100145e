#include "collector/clock.h"
#include "collector/feed/file.h"
#include "collector/feed/reader.h"
#include "collector/feed/writer.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct fg_feed_writer writer;
static struct fg_snapshot sent, received;
static struct fg_game game;

static int publish(void **state)
{
    const struct fg_game playing = {.program = "a\033[2Jgame",
                                    .width = 800,
                                    .bar_count = 2,
                                    .bar_ms = {1, 2},
                                    .bar_cause = {0, FG_CAUSE_IO},
                                    .histogram = {[48] = 7},
                                    .hitch_count = 1,
                                    .hitches = {{.frame_ms = 61, .blame = {FG_CAUSE_IO, 1, 2, 58, "a\033b"}}},
                                    .log_path = "/a\nb"};
    char cause[FG_NAMED_ERROR_SIZE];

    fg_value_set(&sent.values[FG_FPS], 59.94);
    fg_value_miss(&sent.values[FG_RAM_USED_MIB], FG_DENIED, "not yours");
    sent.sources = FG_ALL_SOURCES & ~FG_SOURCE_BIT(FANS);
    fg_value_set(&sent.values[FG_FAN_RPM], 900);
    sent.thread_count = 1;
    sent.threads[0] = (struct fg_game_thread){7, 2, 80, -1, 1.5, -1, "a\033[2Jworker", "2-3"};
    sent.cpu_span = 3;
    sent.cpus[2] = (struct fg_cpu){.load_pct = 42, .has_load = true, .online = true};
    fg_named_parse(&sent.named[FG_NAMED_CPU], "cs,page-faults", cause);
    fg_named_parse(&sent.named[FG_NAMED_GPU], "num draws", cause);
    sent.named[FG_NAMED_CPU].items[1] = (struct fg_named){"page-faults", {12.5, FG_OK, ""}, 50, 77};
    sent.counted_thread_count = 1;
    sent.counted_threads[0] = (struct fg_counted_thread){7, "a\033b", 1.5F, NAN, 2, 3, 100, {4, 5}};
    const int error = fg_feed_writer_init(&writer);
    fg_feed_publish(&writer, &playing, &sent);
    return error;
}

static int withdraw(void **state)
{
    fg_feed_writer_finish(&writer);
    return 0;
}

static int read_back(void)
{
    return fg_feed_read(writer.fd, &game, &received);
}

static void a_reader_gets_what_was_published(void **state)
{
    struct stat status;

    assert_int_equal(read_back(), 0);
    assert_float_equal(received.values[FG_FPS].number, 59.94, 0);
    assert_int_equal(received.values[FG_RAM_USED_MIB].status, FG_DENIED);
    assert_string_equal(received.values[FG_RAM_USED_MIB].reason, "not yours");
    assert_true(received.cpus[2].has_load && received.cpus[2].load_pct == 42 && !received.cpus[2].allowed);
    assert_string_equal(game.program, "a?[2Jgame");
    assert_int_equal(received.thread_count, 1);
    assert_string_equal(received.threads->name, "a?[2Jworker");
    assert_true(received.threads->cpu_pct == 80 && received.threads->wait_pct < 0);
    assert_false(fg_value_ok(&received.values[FG_FAN_RPM]) || received.sources & FG_SOURCE_BIT(FANS));
    assert_int_equal(fstat(writer.fd, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

#define PUT(part, ...) assert_true(fg_feed_put(writer.fd, FG_FEED_AT(part), &(__VA_ARGS__), sizeof(__VA_ARGS__)))

static void hitches_and_counters_come_through(void **state)
{
    const struct fg_named *named = received.named[FG_NAMED_CPU].items;
    const struct fg_counted_thread *thread = received.counted_threads;

    assert_int_equal(read_back(), 0);
    assert_true(game.bar_cause[1] == FG_CAUSE_IO && game.histogram[48] == 7 && game.hitches->blame.blocked_ms == 58);
    assert_string_equal(game.hitches->blame.culprit, "a?b");
    assert_string_equal(game.log_path, "/a?b");
    assert_true(named[0].value.status == FG_STALE && named[0].total < 0);
    assert_true(named[1].value.number == 12.5 && named[1].counted_pct == 50 && named[1].total == 77);
    assert_string_equal(received.named[FG_NAMED_GPU].items->name, "num draws");
    assert_true(received.counted_thread_count == 1 && thread->effective_mhz < 0 && thread->events_per_s[1] == 5);
    assert_string_equal(thread->name, "a?b");
    PUT(named[FG_NAMED_CPU][0].name, "=1+1");
    assert_int_equal(read_back(), -EBADMSG);
}

static void metrics_go_by_name(void **state)
{
    PUT(metrics[FG_FRAME_MS], (struct fg_feed_metric){"fps", {59.94, FG_OK, "", 0}});
    PUT(metrics[FG_FPS], (struct fg_feed_metric){"from_the_future", {1, FG_OK, "", 0}});
    assert_int_equal(read_back(), 0);
    assert_float_equal(received.values[FG_FPS].number, 59.94, 0);
    assert_int_equal(received.values[FG_FRAME_MS].status, FG_UNSUPPORTED);
}

static void torn_old_and_foreign_feeds_give_no_numbers(void **state)
{
    PUT(head.updated_ns, (int64_t){fg_now() - 3 * FG_SECOND});
    assert_int_equal(read_back(), -ETIMEDOUT);
    PUT(head.version, (uint32_t){FG_FEED_VERSION + 1});
    assert_int_equal(read_back(), -EPROTONOSUPPORT);
    PUT(head.sequence, (uint32_t){3});
    assert_int_equal(read_back(), -EAGAIN);
}

static void assert_within_bounds(void)
{
    assert_true(received.cpu_span <= FG_CPU_LIMIT && game.bar_count <= FG_FEED_BAR_LIMIT);
    assert_true(received.thread_count <= FG_THREAD_LIMIT && game.hitch_count <= FG_FEED_HITCH_LIMIT);
    assert_true(received.counted_thread_count <= FG_COUNTED_THREAD_LIMIT && game.log_state <= FG_LOG_DAMAGED);
    assert_true(strlen(game.program) < sizeof game.program && strlen(game.log_path) < sizeof game.log_path);
    for (uint32_t i = 0; i < game.bar_count; i++)
        assert_true(game.bar_cause[i] < FG_CAUSE_COUNT);
    for (uint32_t i = 0; i < game.hitch_count; i++)
        assert_true(game.hitches[i].blame.cause < FG_CAUSE_COUNT && isfinite(game.hitches[i].frame_ms));
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        assert_true(received.values[id].status < FG_STATUS_COUNT && isfinite(received.values[id].number));
}

static void a_damaged_feed_stays_within_bounds_and_heals(void **state)
{
    static char good[FG_FEED_AT(answers)];
    static const uint32_t spans[][2] = {{16, 32},
                                        {FG_FEED_AT(game), 100},
                                        {FG_FEED_AT(game.hitch_count), 200},
                                        {FG_FEED_AT(named), 400},
                                        {16, sizeof good - 16}};

    assert_true(fg_feed_get(writer.fd, 0, good, sizeof good));
    for (int round = 0; round < 1000; round++) {
        const uint32_t *span = spans[round % 5];
        assert_true(fg_feed_put(writer.fd, 0, good, sizeof good));
        for (int edit = round % 8; edit >= 0; edit--)
            fg_feed_put(writer.fd, span[0] + random_below(span[1]),
                        &(uint8_t){(uint8_t)(random_below(2) ? 255 : random_below(256))}, 1);
        if (!read_back())
            assert_within_bounds();
    }
    assert_true(fg_feed_put(writer.fd, 0, good, sizeof good));
    assert_int_equal(ftruncate(writer.fd, 100), 0);
    assert_int_equal(read_back(), -EBADMSG);
    fg_feed_publish(&writer, &(struct fg_game){}, &sent);
    assert_int_equal(read_back(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_reader_gets_what_was_published, publish, withdraw),
        cmocka_unit_test_setup_teardown(metrics_go_by_name, publish, withdraw),
        cmocka_unit_test_setup_teardown(torn_old_and_foreign_feeds_give_no_numbers, publish, withdraw),
        cmocka_unit_test_setup_teardown(a_damaged_feed_stays_within_bounds_and_heals, publish, withdraw),
        cmocka_unit_test_setup_teardown(hitches_and_counters_come_through, publish, withdraw),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
