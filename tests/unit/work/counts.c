#include "overlay/core/frame.h"
#include "overlay/core/tracker.h"
#include "tests/unit/support.h"

#include <string.h>

static struct fg_streams streams;
static struct fg_tracker tracker;
static struct fg_frame rows[8];
static size_t row_count;
static int64_t now_ns;

static void add_row(void *context, const struct fg_frame *frame)
{
    rows[row_count++ % FG_COUNT(rows)] = *frame;
}

static const struct fg_frame_sink sink = {.add = add_row};

/* The frames lie in the past, but their rows are not due for seconds. */
static int set_up(void **state)
{
    now_ns = fg_now() - FG_SECOND;
    streams.counters_on = true;
    return 0;
}

static int clean_up(void **state)
{
    fg_ring_finish(&streams.places[0].ring);
    memset(&streams, 0, sizeof streams);
    fg_tracker_finish(&tracker);
    row_count = 0;
    return 0;
}

static struct fg_frame_id present(bool counted)
{
    struct fg_stream *stream = fg_stream_lock(&streams, 1, now_ns += FG_MS);

    fg_stream_stamp_calls(&streams, stream, FG_API_GL);
    const struct fg_frame_id id =
        fg_stream_stamp(&streams, stream, (struct fg_stamp){.ns = now_ns, .length_ns = FG_SECOND, .counted = counted});
    fg_flag_unlock(&stream->busy);
    return id;
}

static const struct fg_value *report(void)
{
    assert_true(fg_tracker_drain(&tracker, &streams, &sink));
    tracker.tracks[0]->description.graphics.family = FG_API_GL;
    fg_tracker_report(&tracker, &streams, &(struct fg_thread_load){}, now_ns);
    return tracker.tracks[0]->values;
}

static void a_frame_has_the_calls_of_its_own_api_since_the_previous_present(void **state)
{
    streams.calls[FG_API_GL].builds = 30;
    present(false);
    streams.calls[FG_API_GL].builds += 3;
    streams.calls[FG_API_GL].submits += 2;
    streams.calls[FG_API_VULKAN].builds += 100;
    present(false);
    present(false);
    const struct fg_value *values = report();
    assert_true(rows[0].work[FG_WORK_BUILDS] < 0);
    assert_float_equal(rows[1].work[FG_WORK_BUILDS], 3, 0);
    assert_float_equal(rows[1].work[FG_WORK_SUBMITS], 2, 0);
    assert_float_equal(rows[2].work[FG_WORK_BUILDS], 0, 0);
    assert_float_equal(values[FG_BUILDS_PER_FRAME].number, 1.5, 0);
    assert_float_equal(values[FG_BUILD_COUNT].number, 33, 0);
}

static void a_row_waits_for_its_counts_until_a_later_frame_has_its_own(void **state)
{
    present(false);
    present(true);
    const struct fg_frame_id id = present(true);
    report();
    assert_int_equal(row_count, 1);
    for (unsigned work = 0; work < FG_WORK_STATISTICS; work++)
        fg_frame_add_count(streams.places, id, work, 10 + work, work == FG_WORK_COMPUTE ? "taken" : nullptr);
    const struct fg_value *values = report();
    assert_int_equal(row_count, 3);
    assert_true(rows[1].work[FG_WORK_FRAGMENTS] < 0 && rows[2].work[FG_WORK_COMPUTE] < 0);
    assert_float_equal(rows[2].work[FG_WORK_FRAGMENTS], 12, 0);
    assert_float_equal(values[FG_FRAGMENTS_PER_FRAME].number, 12, 0);
    assert_string_equal(values[FG_COMPUTE_PER_FRAME].reason, "taken");
}

static void a_named_counter_is_the_mean_of_the_frames_that_counted_it(void **state)
{
    streams.gpu_events = "first,second\nhidden=no\n";
    for (int frame = 0; frame < 8; frame++) {
        const struct fg_frame_id id = present(false);
        if (frame % 4 == 0)
            fg_frame_add_count(streams.places, id, FG_WORK_EVENT + 1, 10 + frame, nullptr);
    }
    report();
    const struct fg_named_list *events = tracker.tracks[0]->gpu_events;
    assert_int_equal(events->count, 2);
    assert_int_equal(events->items[0].value.status, FG_STALE);
    assert_float_equal(events->items[1].value.number, 12, 0);
    assert_float_equal(events->items[1].counted_pct, 25, 0);

    /* In a slow game a period can pass without its turn. */
    present(false);
    report();
    assert_int_equal(events->items[1].value.status, FG_OK);
    for (int frame = 0; frame < FG_WORK_KEPT_FRAMES; frame++)
        present(false);
    report();
    assert_int_equal(events->items[1].value.status, FG_STALE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_frame_has_the_calls_of_its_own_api_since_the_previous_present, set_up,
                                        clean_up),
        cmocka_unit_test_setup_teardown(a_row_waits_for_its_counts_until_a_later_frame_has_its_own, set_up, clean_up),
        cmocka_unit_test_setup_teardown(a_named_counter_is_the_mean_of_the_frames_that_counted_it, set_up, clean_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
