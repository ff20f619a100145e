#include "overlay/core/builds.h"
#include "collector/clock.h"
#include "collector/util.h"
#include "tests/unit/support.h"

#include <pthread.h>
#include <string.h>

enum { BUILDS_PER_THREAD = 10000 };

static struct fg_builds builds;
static struct fg_builds_reader reader;
static atomic_int threads_done;

static int clean_up(void **state)
{
    memset(&builds, 0, sizeof builds);
    reader = (struct fg_builds_reader){};
    return 0;
}

static void build(pid_t thread, int64_t least_ns)
{
    const struct fg_building building = fg_build_begin(&builds, thread);
    fg_build_end(&builds, &building, least_ns);
}

static void a_build_shows_while_it_is_under_way_and_once_when_it_has_ended(void **state)
{
    struct fg_build seen[FG_BUILDS_AT_ONCE];
    const struct fg_building building = fg_build_begin(&builds, 7);

    assert_int_equal(fg_builds_under_way(&builds, seen), 1);
    assert_true(seen->thread == 7 && seen->begin_ns == building.begin_ns && seen->end_ns == FG_NEVER);
    assert_false(fg_builds_next(&builds, &reader, seen));
    fg_build_end(&builds, &building, 0);
    build(8, 3600 * FG_SECOND);
    assert_int_equal(fg_builds_under_way(&builds, seen), 0);
    assert_true(fg_builds_next(&builds, &reader, seen));
    assert_true(seen->thread == 7 && seen->begin_ns == building.begin_ns);
    assert_in_range(seen->end_ns, building.begin_ns, fg_now());
    assert_false(fg_builds_next(&builds, &reader, seen));
}

static void too_many_at_once_show_when_they_end(void **state)
{
    struct fg_building buildings[FG_BUILDS_AT_ONCE + 3];
    struct fg_build seen[FG_BUILDS_AT_ONCE];

    for (size_t i = 0; i < FG_COUNT(buildings); i++)
        buildings[i] = fg_build_begin(&builds, (pid_t)i + 1);
    assert_int_equal(fg_builds_under_way(&builds, seen), FG_BUILDS_AT_ONCE);
    for (size_t i = 0; i < FG_COUNT(buildings); i++) {
        fg_build_end(&builds, &buildings[i], 0);
        assert_true(fg_builds_next(&builds, &reader, seen));
        assert_int_equal(seen->thread, i + 1);
    }
}

static void a_slow_reader_loses_the_oldest_and_knows_it(void **state)
{
    struct fg_build seen;

    reader.next = UINT32_MAX - 100;
    builds.started = reader.next;
    builds.written = reader.next;
    for (pid_t thread = 1; thread <= FG_BUILDS_KEPT + 9; thread++)
        build(thread, 0);
    assert_true(fg_builds_next(&builds, &reader, &seen));
    assert_int_equal(seen.thread, 10);
    assert_int_equal(reader.lost, 9);
}

/* A record tells its thread twice, which shows if it is torn. */
static void *build_many(void *thread)
{
    for (int i = 0; i < BUILDS_PER_THREAD; i++) {
        struct fg_building building = fg_build_begin(&builds, *(const pid_t *)thread);
        building.begin_ns = building.thread;
        fg_build_end(&builds, &building, 0);
    }
    threads_done++;
    return nullptr;
}

static void among_threads_each_is_read_whole_or_counted_as_lost(void **state)
{
    pid_t ids[] = {1, 2, 3};
    pthread_t threads[FG_COUNT(ids)];
    struct fg_build seen[FG_BUILDS_AT_ONCE];
    uint32_t read = 0;
    int64_t last_ns = 0;

    for (size_t i = 0; i < FG_COUNT(ids); i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, build_many, &ids[i]), 0);
    for (bool last = false; !last;) {
        last = threads_done == (int)FG_COUNT(ids);
        for (size_t count = fg_builds_under_way(&builds, seen); count--;)
            assert_in_range(seen[count].thread, 1, 3);
        for (; fg_builds_next(&builds, &reader, seen); read++, last_ns = seen->end_ns)
            assert_true(seen->begin_ns == seen->thread && seen->end_ns >= last_ns);
    }
    for (size_t i = 0; i < FG_COUNT(ids); i++)
        pthread_join(threads[i], nullptr);
    assert_int_equal(read + reader.lost, FG_COUNT(ids) * BUILDS_PER_THREAD);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_build_shows_while_it_is_under_way_and_once_when_it_has_ended, clean_up),
        cmocka_unit_test_teardown(too_many_at_once_show_when_they_end, clean_up),
        cmocka_unit_test_teardown(a_slow_reader_loses_the_oldest_and_knows_it, clean_up),
        cmocka_unit_test_teardown(among_threads_each_is_read_whole_or_counted_as_lost, clean_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
