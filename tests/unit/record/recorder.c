#include "collector/log/claim.h"
#include "collector/log/folder.h"
#include "collector/log/save.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct fg_recorder recorder;
static struct fg_readings readings;
static struct fg_frame frame;
static struct fg_save_result result;
static char name[PATH_MAX];

static int begin(void **state)
{
    fg_recorder_finish(&recorder);
    recorder = (struct fg_recorder){};
    frame =
        (struct fg_frame){.number = UINT64_MAX, .limiter_ns = -1, .gpu_ns = -1, .work = {-1, -1, -1, -1, -1, -1, 0}};
    fg_readings_clear(&readings);
    return scratch_create(state);
}

/* Every time varies by a good part of itself, and 40 metrics change twice a second. */
static void play(int fps, int seconds)
{
    const int64_t period_ns = FG_SECOND / fps;

    for (int i = 0; i < fps * seconds; i++) {
        const bool samples = i % (fps / 2) == 0;
        for (int id = FG_CPU_LOAD_PCT; samples && id < FG_CPU_LOAD_PCT + 40; id++)
            readings.units[id] = random_below(1000);
        frame.number++;
        frame.frame_ns = period_ns * 3 / 4 + random_below((uint32_t)period_ns / 2);
        frame.time_ns += frame.frame_ns;
        frame.cpu_ns = frame.frame_ns - frame.present_ns;
        frame.present_ns = random_below((uint32_t)period_ns / 2);
        frame.gpu_span_ns = random_below((uint32_t)period_ns);
        fg_recorder_add(&recorder, &frame, &readings, samples);
    }
}

static void ignore(const char *format, ...)
{
}

static const char *save(const char *trigger)
{
    struct fg_log_plan plan = {
        FG_LOG_IN_FOLDER, scratch, FG_TRIGGER_TAG, -1, {"game", 0, trigger}, fg_columns_of_frames(false), 0,
        ignore,           nullptr};

    fg_columns_add(&plan.columns, FG_CPU_LOAD_PCT);
    struct fg_save *saving = fg_save_start(&recorder, &plan, &(struct fg_log_output){});
    assert_non_null(saving);
    const struct fg_frame later = {.number = frame.number + 1, .time_ns = frame.time_ns};
    fg_recorder_add(&recorder, &later, &readings, false); /* recording goes on meanwhile */
    result = *fg_save_await(saving, FG_NEVER);
    fg_save_destroy(saving);
    fg_format(name, sizeof name, "%s", result.text + strlen(scratch));
    return result.has_file ? scratch_read(name) : nullptr;
}

static double cell(const char *row, int index)
{
    while (index--)
        row = strchr(row, ',') + 1;
    return strtod(row, nullptr);
}

static void a_minute_at_240_fps_is_small_and_comes_back_to_the_microsecond(void **state)
{
    play(240, 150);
    assert_in_range(recorder.count * FG_BLOCK_SIZE, 1, 150 << 10);
    const char *row = fg_next_line(save(nullptr));
    assert_float_equal(result.seconds, 60, 0.01);
    assert_int_equal(result.lost_rows, 0);

    for (const char *next; *(next = fg_next_line(row)); row = next) {
        assert_true(cell(next, 0) == cell(row, 0) + 1);
        assert_true(fabs(cell(next, 2) - 1000 * (cell(next, 1) - cell(row, 1))) < 1e-6);
        assert_true(fabs(cell(next, 2) - cell(next, 4) - cell(row, 5)) < 1e-6);
    }
    assert_true(cell(row, 0) == (double)frame.number);
    assert_true(fabs(cell(row, 2) * FG_MS - (double)frame.frame_ns) <= 1000);
    assert_true(fabs(cell(row, 8) * FG_MS - (double)frame.gpu_span_ns) <= 501);
    assert_float_equal(cell(row, 17) * 10, readings.units[FG_CPU_LOAD_PCT], 1e-3);
}

static void a_fast_game_keeps_its_newest_frames(void **state)
{
    play(20000, 5);
    assert_int_equal(recorder.count, FG_RECORDER_BLOCKS);
    assert_non_null(fg_find_line(save(nullptr), "99999,"));
    assert_in_range(result.seconds * 10, 15, 40);
}

static void lost_frames_are_counted_in_the_save(void **state)
{
    play(60, 1);
    fg_recorder_lose(&recorder, 5);
    play(60, 1);
    assert_non_null(save(nullptr));
    assert_int_equal(result.lost_rows, 5);
}

static void triggers_stop_at_the_folders_limit_and_remove_nothing(void **state)
{
    play(60, 1);
    for (int i = 1; i < FG_TRIGGER_FILE_LIMIT; i++) {
        fg_format(name, sizeof name, "/old%d" FG_TRIGGER_TAG ".csv", i);
        scratch_write(name, "kept");
    }
    assert_non_null(save("fps < 5"));
    assert_true(fg_format(name + strlen(name), 32, FG_LOG_ABOUT_SUFFIX));
    assert_non_null(fg_find_line(scratch_read(name), "trigger = fps < 5\n"));
    assert_null(save("fps < 5"));
    assert_int_equal(fg_log_count_tagged(scratch, FG_TRIGGER_TAG), FG_TRIGGER_FILE_LIMIT);
    assert_non_null(save(nullptr));
}

#define recorder_test(function) cmocka_unit_test_setup_teardown(function, begin, scratch_destroy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        recorder_test(a_minute_at_240_fps_is_small_and_comes_back_to_the_microsecond),
        recorder_test(a_fast_game_keeps_its_newest_frames),
        recorder_test(lost_frames_are_counted_in_the_save),
        recorder_test(triggers_stop_at_the_folders_limit_and_remove_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
