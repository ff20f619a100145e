#include "collector/frames/stats.h"
#include "collector/frames/scale.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>

static struct fg_frame_stats stats;
static struct fg_value values[FG_METRIC_COUNT];
static int64_t now;

static void add(int count, int64_t frame_ns)
{
    while (count--)
        fg_frame_stats_add(&stats, now += frame_ns, frame_ns);
}

static double reported(enum fg_metric_id id)
{
    fg_frame_stats_report(&stats, now, values);
    assert_int_equal(values[id].status, FG_OK);
    return values[id].number;
}

static int reset(void **state)
{
    fg_frame_stats_reset(&stats);
    return 0;
}

static void fps_is_frames_over_time(void **state)
{
    for (int i = 0; i < 50; i++) {
        add(1, FG_MS);
        add(1, 4 * FG_MS);
    }
    assert_float_equal(reported(FG_FPS), 400, 1e-3);
    assert_float_equal(reported(FG_AVG_FPS), 400, 1e-3);
    assert_float_equal(reported(FG_FRAME_MS), 2.5, 1e-6);
}

static void the_low_rounds_up_to_whole_frames(void **state)
{
    add(98, 10 * FG_MS);
    add(1, 30 * FG_MS);
    add(1, 50 * FG_MS);
    assert_float_equal(reported(FG_LOW_1PCT_FPS), 20, 1e-4);
    assert_float_equal(reported(FG_P99_FRAME_MS), 30, 1e-4);
    add(1, 10 * FG_MS);
    assert_float_equal(reported(FG_LOW_1PCT_FPS), 25, 1e-4);
    add(899, 10 * FG_MS);
    assert_float_equal(reported(FG_LOW_0_1PCT_FPS), 20, 1e-4);
    add(1, 10 * FG_MS);
    assert_float_equal(reported(FG_LOW_0_1PCT_FPS), 25, 1e-4);
}

static void the_histogram_is_of_the_recent_frames(void **state)
{
    static float recent_ms[FG_RECENT_LIMIT];
    uint32_t expected[FG_HISTOGRAM_BINS] = {};

    for (int i = 0; i < 3 * FG_RECENT_LIMIT; i++)
        add(1, i % 9 ? random_below(1U << 27) >> random_below(28) : FG_MS);
    const uint32_t count = fg_frame_stats_newest(&stats, 1, recent_ms, FG_RECENT_LIMIT);
    for (uint32_t i = 0; i < count; i++) {
        const double bin = floor(log2((double)recent_ms[i]) * FG_HISTOGRAM_BINS_PER_OCTAVE) + FG_HISTOGRAM_MS_BIN;
        expected[(int)FG_CLAMP(bin, 0, FG_HISTOGRAM_BINS - 1)]++;
    }
    assert_memory_equal(stats.histogram, expected, sizeof expected);
    add(1, 3600 * FG_SECOND);
    assert_int_equal(stats.histogram[FG_HISTOGRAM_BINS - 1], 1);
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void statistics_match_a_sort(void **state)
{
    static int frames_us[FG_RECENT_LIMIT];

    for (int round = 0; round < 60; round++) {
        const int count = round ? 1 + (int)random_below(round % 2 ? 400 : FG_RECENT_LIMIT) : FG_RECENT_LIMIT;
        const int slow = (count + 99) / 100;
        const int rank = (count * 99 + 99) / 100;
        double slow_us = 0;
        fg_frame_stats_reset(&stats);
        for (int i = 0; i < count; i++)
            add(1, (frames_us[i] = 1 + (int)random_below(1500)) * INT64_C(1000));
        qsort(frames_us, (size_t)count, sizeof *frames_us, ascending);
        for (int i = count - slow; i < count; i++)
            slow_us += frames_us[i];
        assert_float_equal((reported(FG_LOW_1PCT_FPS) * slow_us / slow / 1e6), 1, 1e-5);
        assert_float_equal(reported(FG_P99_FRAME_MS) * 1000, frames_us[rank - 1], 1e-2);
        assert_float_equal(reported(FG_MAX_FRAME_MS) * 1000, frames_us[count - 1], 1e-2);
    }
}

static void a_hitch_leaves_after_thirty_seconds_or_many_frames(void **state)
{
    add(1, 500 * FG_MS);
    add(2999, 10 * FG_MS);
    assert_float_equal(reported(FG_MAX_FRAME_MS), 500, 0);
    add(1, 10 * FG_MS);
    assert_float_equal(reported(FG_MAX_FRAME_MS), 10, 0);
    add(FG_RECENT_LIMIT, FG_MS);
    assert_float_equal(reported(FG_MAX_FRAME_MS), 1, 0);
}

static void no_frames_is_missing_and_never_zero(void **state)
{
    fg_frame_stats_report(&stats, now, values);
    assert_int_equal(values[FG_LOW_1PCT_FPS].status, FG_STALE);
    add(10, 10 * FG_MS);
    fg_frame_stats_report(&stats, now + 2 * FG_SECOND, values);
    assert_int_equal(values[FG_FPS].status, FG_STALE);
    add(1, 4 * FG_SECOND);
    assert_float_equal(reported(FG_FPS), 0.25, 1e-6);
    fg_frame_stats_report(&stats, now + 3 * FG_SECOND, values);
    assert_int_equal(values[FG_FPS].status, FG_STALE);
}

static void bars_cover_their_span_and_keep_every_spike(void **state)
{
    float bars[100];

    add(3000, FG_MS);
    add(1, 60 * FG_MS);
    add(900, FG_MS);
    assert_int_equal(fg_frame_stats_frames_per_bar(&stats, 100, FG_SECOND), 16);
    assert_int_equal(fg_frame_stats_newest(&stats, 16, bars, 100), 100);
    for (int i = 0; i < 100; i++)
        assert_float_equal(bars[i], (i == 43 ? 60 : 1), 0);
}

static void the_scale_ignores_a_spike_and_does_not_flicker(void **state)
{
    const float sixty[] = {16.7F, 16.6F, 900, 16.7F, 16.8F};
    const float seventy[] = {12.5F};

    assert_float_equal(fg_frame_scale_fit(sixty, 5, (struct fg_frame_scale){}).top_ms, 50, 0);
    assert_float_equal(fg_frame_scale_fit(seventy, 1, (struct fg_frame_scale){}).top_ms, 30, 0);
    assert_float_equal(fg_frame_scale_fit(seventy, 1, (struct fg_frame_scale){50, 29}).top_ms, 50, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_histogram_is_of_the_recent_frames, reset),
        cmocka_unit_test_setup(fps_is_frames_over_time, reset),
        cmocka_unit_test_setup(the_low_rounds_up_to_whole_frames, reset),
        cmocka_unit_test_setup(statistics_match_a_sort, reset),
        cmocka_unit_test_setup(a_hitch_leaves_after_thirty_seconds_or_many_frames, reset),
        cmocka_unit_test_setup(no_frames_is_missing_and_never_zero, reset),
        cmocka_unit_test_setup(bars_cover_their_span_and_keep_every_spike, reset),
        cmocka_unit_test(the_scale_ignores_a_spike_and_does_not_flicker),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
