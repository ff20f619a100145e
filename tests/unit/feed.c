#include "collector/clock.h"
#include "collector/feed/reader.h"
#include "collector/feed/writer.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct fg_feed_writer writer;
static struct fg_snapshot sent, received;
static struct fg_game game;

static int publish(void **state)
{
    const struct fg_game playing = {.program = "a\033[2Jgame", .width = 800, .bar_count = 2, .bar_ms = {1, 2}};

    fg_value_set(&sent.values[FG_FPS], 59.94);
    fg_value_miss(&sent.values[FG_RAM_USED_MIB], FG_DENIED, "not yours");
    sent.sources = FG_ALL_SOURCES & ~FG_SOURCE_BIT(FANS);
    fg_value_set(&sent.values[FG_FAN_RPM], 900);
    sent.thread_count = 1;
    sent.threads[0] = (struct fg_game_thread){7, 2, 80, -1, 1.5, -1, "a\033[2Jworker", "2-3"};
    sent.cpu_span = 3;
    sent.cpus[2] = (struct fg_cpu){.load_pct = 42, .has_load = true, .online = true};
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

static void metrics_go_by_name(void **state)
{
    struct fg_feed_metric *metrics = writer.file->metrics;

    metrics[FG_FRAME_MS] = metrics[FG_FPS];
    metrics[FG_FPS] = (struct fg_feed_metric){"from_the_future", FG_OK, 1, ""};
    assert_int_equal(read_back(), 0);
    assert_float_equal(received.values[FG_FPS].number, 59.94, 0);
    assert_int_equal(received.values[FG_FRAME_MS].status, FG_UNSUPPORTED);
}

static void torn_old_and_foreign_feeds_give_no_numbers(void **state)
{
    writer.file->head.updated_ns -= 3 * FG_SECOND;
    assert_int_equal(read_back(), -ETIMEDOUT);
    writer.file->head.version++;
    assert_int_equal(read_back(), -EPROTONOSUPPORT);
    writer.file->head.sequence++;
    assert_int_equal(read_back(), -EAGAIN);
}

static void a_damaged_feed_stays_within_bounds(void **state)
{
    static struct fg_feed_file good;
    static const uint32_t spans[] = {120, offsetof(struct fg_feed_file, metrics[FG_METRIC_COUNT])};

    memcpy(&good, writer.file, sizeof good);
    for (int round = 0; round < 1000; round++) {
        memcpy(writer.file, &good, spans[1]);
        for (int edit = 0; edit < 8; edit++)
            ((uint8_t *)writer.file)[16 + random_below(spans[round % 2])] =
                (uint8_t)(random_below(2) ? 255 : random_below(256));
        if (read_back())
            continue;
        assert_true(received.cpu_span <= FG_CPU_LIMIT && game.bar_count <= FG_FEED_BAR_LIMIT);
        assert_true(received.thread_count <= FG_THREAD_LIMIT);
        assert_true(strlen(game.program) < sizeof game.program);
        for (int id = 0; id < FG_METRIC_COUNT; id++)
            assert_true(received.values[id].status < FG_STATUS_COUNT && isfinite(received.values[id].number));
    }
    memcpy(writer.file, &good, spans[1]);
    assert_int_equal(ftruncate(writer.fd, 100), 0);
    assert_int_equal(read_back(), -EBADMSG);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_reader_gets_what_was_published, publish, withdraw),
        cmocka_unit_test_setup_teardown(metrics_go_by_name, publish, withdraw),
        cmocka_unit_test_setup_teardown(torn_old_and_foreign_feeds_give_no_numbers, publish, withdraw),
        cmocka_unit_test_setup_teardown(a_damaged_feed_stays_within_bounds, publish, withdraw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
