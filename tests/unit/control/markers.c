#include "collector/log/packed.h"
#include "collector/log/rows.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

static void each_comes_once_in_the_order_of_its_time(void **state)
{
    for (int round = 0; round < 300; round++) {
        struct fg_markers markers = {};
        const unsigned count = random_below(FG_MARKER_LIMIT + 1);
        char names[FG_MARKERS_SIZE];
        unsigned taken = 0;
        long latest = -1;

        for (unsigned i = 0; i < count; i++) {
            const unsigned time = random_below(50);
            fg_format(names, sizeof names, "%u", time * 100 + i);
            assert_true(fg_markers_add(&markers, names, time));
        }
        for (int64_t time = 0; time < 60; time += random_below(10)) {
            const bool are_due = fg_markers_are_due(&markers, time);
            fg_markers_take(&markers, time, names);
            assert_int_equal(are_due, *names != 0);
            for (char *rest = are_due ? names : nullptr, *name; (name = strsep(&rest, "|")); taken++) {
                assert_true(strtol(name, nullptr, 10) > latest);
                latest = strtol(name, nullptr, 10);
                assert_true(latest / 100 <= time);
            }
        }
        assert_true(taken == count && !markers.count && !*markers.names);
    }
}

static void what_does_not_fit_is_refused_and_the_rest_stays(void **state)
{
    struct fg_markers markers = {};
    char name[FG_MARKER_SIZE + 1] = "";

    memset(name, 'x', FG_MARKER_SIZE);
    assert_non_null(strstr(fg_marker_fault(name), "100 bytes"));
    assert_null(fg_marker_fault(name + 1));
    assert_true(fg_marker_fault(" ") && fg_marker_fault("a|b") && fg_marker_fault("a\nb"));
    while (fg_markers_add(&markers, name + 1, 1))
        continue;
    assert_true(markers.count == 10 && strlen(markers.names) == 10 * FG_MARKER_SIZE - 1);
    while (fg_markers_add(&markers, "y", 0))
        continue;
    assert_int_equal(strlen(markers.names), FG_MARKERS_SIZE - 1);
}

static void ignore_sample(void *context, const struct fg_readings *readings)
{
}

static void expect_marker(void *context, const struct fg_frame *frame)
{
    static char row[FG_LOG_FRAME_SIZE + FG_LOG_MARKER_SIZE];
    static const struct fg_log_cells cells;

    if (frame->number % 2)
        assert_null(frame->marker);
    else
        assert_string_equal(frame->marker, context);
    assert_in_range(fg_log_format_row(row, &(struct fg_columns){.of_frames = true}, frame, &cells), 1, sizeof row);
}

static void a_block_takes_the_longest_with_any_sample(void **state)
{
    static struct fg_block block;
    static struct fg_packer packer;
    static struct fg_readings readings;

    for (int round = 0; round < 200; round++) {
        char names[FG_MARKERS_SIZE] = "";
        struct fg_frame frame = {.marker = names};
        memset(names, '"', round ? 1 + random_below(sizeof names - 1) : sizeof names - 1);
        for (unsigned i = 0; i < FG_READING_COUNT; i++)
            readings.units[i] = INT64_MAX >> round % 64;
        fg_block_begin(&block, &packer, 0, round % 2);
        while (fg_block_add(&block, &packer, &frame, frame.number ? nullptr : &readings))
            frame.marker = ++frame.number % 2 ? nullptr : names;
        assert_true(frame.number > 0 && block.length <= sizeof block.bytes);
        assert_int_equal(fg_block_unpack(&block, &(struct fg_block_visitor){ignore_sample, expect_marker, names}),
                         frame.number);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_comes_once_in_the_order_of_its_time),
        cmocka_unit_test(what_does_not_fit_is_refused_and_the_rest_stays),
        cmocka_unit_test(a_block_takes_the_longest_with_any_sample),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
