#include "overlay/core/tracker.h"
#include "tests/unit/support.h"

#include <pthread.h>

enum { CAPACITY = FG_RING_PAGES * FG_RING_PAGE_STAMPS, FRAMES_PER_THREAD = 50000 };

static struct fg_streams streams;
static struct fg_tracker tracker;
static atomic_int threads_done;

static int clean_up(void **state)
{
    for (size_t i = 0; i < FG_STREAM_LIMIT; i++)
        fg_ring_finish(&streams.places[i].ring);
    streams = (struct fg_streams){};
    fg_tracker_finish(&tracker);
    return 0;
}

static void present(uintptr_t surface, int64_t ns)
{
    struct fg_stream *stream = fg_stream_lock(&streams, surface, ns);

    fg_stream_stamp(&streams, stream, (struct fg_stamp){.ns = ns});
    fg_flag_unlock(&stream->busy);
}

static void a_ring_keeps_order_through_bursts_and_reuses_its_pages(void **state)
{
    struct fg_ring *ring = &streams.places[0].ring;
    const struct fg_stamp *first_page = nullptr;
    const struct fg_stamp *stamps;
    uint32_t pushed = 0;
    uint32_t popped = 0;

    assert_int_equal(fg_ring_init(ring), 0);
    for (int round = 0; round < 3000; round++) {
        for (uint32_t count = random_below(1000); count; count--)
            assert_true(fg_ring_push(ring, (struct fg_stamp){.frame = pushed++}));
        for (uint32_t count; (count = fg_ring_peek(ring, &stamps)); fg_ring_pop(ring, count), popped += count) {
            first_page = first_page ? first_page : stamps;
            count = 1 + random_below(count);
            assert_int_equal(stamps[count - 1].frame, popped + count - 1);
            assert_in_range(stamps - first_page, 0, 6 * FG_RING_PAGE_STAMPS);
        }
    }
    assert_int_equal(popped, pushed);
}

static void an_overflow_leaves_a_gap_and_no_false_frame_time(void **state)
{
    for (int frame = 1; frame <= CAPACITY + 1000; frame++)
        present(1, frame);
    assert_true(fg_tracker_drain(&tracker, &streams, nullptr));
    assert_int_equal(tracker.tracks[0]->frames, CAPACITY);
    present(1, CAPACITY + 1001);
    assert_true(fg_tracker_drain(&tracker, &streams, nullptr));
    fg_tracker_report(&tracker, &streams, &(struct fg_thread_load){}, CAPACITY);
    assert_int_equal(tracker.tracks[0]->frames, CAPACITY + 1001);
    assert_float_equal((tracker.tracks[0]->values[FG_MAX_FRAME_MS].number * 1e6), 1, 1e-3);
}

static void a_reused_handle_is_a_new_stream(void **state)
{
    present(7, 1000);
    present(7, 2000);
    fg_stream_close(&streams, 7);
    present(7, 9000);
    fg_tracker_drain(&tracker, &streams, nullptr);
    assert_int_equal(tracker.tracks[0]->stream, 1);
    assert_int_equal(tracker.tracks[0]->frames, 1);
    assert_true(fg_stream_graph(&streams.places[0])[FG_GRAPH_FRAMES - 1] < 0);
}

static void the_idlest_surface_gives_up_its_place(void **state)
{
    for (uintptr_t surface = 2; surface < 100; surface++) {
        present(1, (int64_t)surface * 10);
        present(surface, (int64_t)surface * 10 - 1);
    }
    fg_tracker_drain(&tracker, &streams, nullptr);
    assert_int_equal(tracker.tracks[0]->stream, 0);
    assert_int_equal(tracker.tracks[0]->frames, 98);
}

static void the_main_stream_is_the_largest_that_presents(void **state)
{
    for (int64_t ms = 1; ms <= 3000; ms++) {
        present(1, ms * FG_MS);
        if (ms % 10 == 0 && ms <= 1000)
            present(2, ms * FG_MS);
    }
    streams.places[0].size = 100 << 16 | 100;
    streams.places[1].size = 800 << 16 | 600;
    fg_tracker_drain(&tracker, &streams, nullptr);
    fg_tracker_report(&tracker, &streams, &(struct fg_thread_load){}, 1500 * FG_MS);
    assert_int_equal(tracker.main, 1);
    fg_tracker_report(&tracker, &streams, &(struct fg_thread_load){}, 3000 * FG_MS);
    assert_int_equal(tracker.main, 0);
}

static void *present_many(void *surface)
{
    for (int frame = 0; frame < FRAMES_PER_THREAD; frame++)
        present(*(const uintptr_t *)surface, fg_now());
    threads_done++;
    return nullptr;
}

static void threads_lose_no_frame_even_on_one_surface(void **state)
{
    uintptr_t surfaces[] = {1, 2, 2};
    pthread_t threads[FG_COUNT(surfaces)];

    for (size_t i = 0; i < FG_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, present_many, &surfaces[i]), 0);
    while (threads_done < (int)FG_COUNT(threads)) {
        fg_tracker_drain(&tracker, &streams, nullptr);
        fg_tracker_report(&tracker, &streams, &(struct fg_thread_load){}, fg_now());
    }
    for (size_t i = 0; i < FG_COUNT(threads); i++)
        pthread_join(threads[i], nullptr);
    fg_tracker_drain(&tracker, &streams, nullptr);
    assert_int_equal(tracker.tracks[0]->frames + tracker.tracks[1]->frames, 3 * FRAMES_PER_THREAD);
    assert_null(tracker.tracks[2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_ring_keeps_order_through_bursts_and_reuses_its_pages, clean_up),
        cmocka_unit_test_teardown(an_overflow_leaves_a_gap_and_no_false_frame_time, clean_up),
        cmocka_unit_test_teardown(a_reused_handle_is_a_new_stream, clean_up),
        cmocka_unit_test_teardown(the_idlest_surface_gives_up_its_place, clean_up),
        cmocka_unit_test_teardown(the_main_stream_is_the_largest_that_presents, clean_up),
        cmocka_unit_test_teardown(threads_lose_no_frame_even_on_one_surface, clean_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
