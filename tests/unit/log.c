#include "collector/log/log.h"
#include "collector/clock.h"
#include "collector/frames/waiting.h"
#include "collector/log/claim.h"
#include "collector/log/folder.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static atomic_int notices;

static void count_notice(const char *format, ...)
{
    notices++;
}

static struct fg_log *start(void)
{
    static char path[PATH_MAX];

    notices = 0;
    fg_format(path, sizeof path, "%s", scratch_path("/run.csv"));
    struct fg_log_plan plan = {
        .path = path, .subject = {.program = "game"}, .columns = fg_columns_of_frames(false), .notify = count_notice};
    fg_columns_add_sources(&plan.columns, FG_LOG_SOURCES);
    struct fg_log *log = fg_log_create(&plan);
    assert_non_null(log);
    return log;
}

static struct fg_frame frame_at(uint64_t number, uint32_t stream, int64_t time_ns, int64_t frame_ns)
{
    return (struct fg_frame){number, stream, FG_BOUND_UNKNOWN, time_ns, frame_ns, -1, -1, -1, -1, -1,
                             {},     {},     nullptr,          0,       0};
}

static void add_frames(struct fg_log *log, uint64_t from, uint64_t to)
{
    for (uint64_t number = from; number < to; number++) {
        const struct fg_frame frame = frame_at(number, 0, (int64_t)number * FG_MS, FG_MS);
        fg_log_add(log, &frame);
        if (number % 100 == 0)
            fg_log_flush(log);
    }
}

static int count_rows(const char *text)
{
    int rows = -1;

    for (; *text; text = fg_next_line(text))
        rows++;
    assert_int_equal(text[-1], '\n');
    return rows;
}

static const char *row_of(const struct fg_columns *columns, const struct fg_frame *frame,
                          const struct fg_snapshot *snapshot)
{
    static char row[FG_LOG_FRAME_SIZE + FG_LOG_CELLS_SIZE];
    struct fg_readings readings;
    struct fg_log_cells cells;

    fg_readings_take(&readings, snapshot, FG_ALL_SOURCES);
    fg_log_format_cells(&cells, columns, &readings);
    row[fg_log_format_row(row, columns, frame, &cells)] = 0;
    return row;
}

static void columns_are_data_and_missing_values_are_empty_cells(void **state)
{
    static struct fg_snapshot snapshot;
    const struct fg_frame frame = {
        0, 3, FG_BOUND_GPU, 0, -1, -1, 1500, -1, 0, -1, {36, -1, 0, -1, 1.5, 2, 1}, {}, nullptr, 0, 0};
    struct fg_columns columns = fg_columns_of_frames(true);
    char error[FG_NAMED_ERROR_SIZE];

    columns.names[FG_NAMED_CPU] = "page-faults,cs";
    columns.names[FG_NAMED_GPU] = "num draws";
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++)
        assert_true(fg_named_parse(&snapshot.named[kind], columns.names[kind], error));
    fg_columns_add(&columns, FG_CPU_TEMP_C);
    fg_columns_add_sources(&columns, FG_SOURCE_BIT(CPU_TEMP) | FG_SOURCE_BIT(FANS) | FG_SOURCE_BIT(FRAMES));
    fg_columns_add_named(&columns);
    fg_value_set(&snapshot.values[FG_CPU_TEMP_C], -0.25);
    snapshot.named[FG_NAMED_CPU].items[1] = (struct fg_named){"cs", {12.5, FG_OK, ""}, 50, 77};

    char *header = fg_log_format_header(&columns);
    assert_string_equal(
        header, "frame,time_s,frame_ms,stream,cpu_ms,present_ms,limiter_ms,gpu_ms,gpu_span_ms,bound,cause,culprit,"
                "running_ms,waiting_ms,blocked_ms,marker,vertices_per_frame,primitives_per_frame,"
                "fragments_per_frame,compute_per_frame,overdraw_ratio,submits_per_frame,builds_per_frame,"
                "cpu_temp_c,fan_rpm,page-faults_per_s,page-faults_counted_pct,page-faults_count,cs_per_s,"
                "cs_counted_pct,cs_count,gl_num draws_per_frame,gl_num draws_frames_pct\n");
    free(header);
    assert_string_equal(row_of(&columns, &frame, &snapshot),
                        "0,0.000000,,3,,0.001500,,0.000000,,gpu,,,,,,,36,,0,,1.50,2,1,-0.250,,,,,12.50,50.0,77,,\n");
}

static void a_culprit_stays_text(void **state)
{
    static const struct fg_snapshot snapshot;
    static const char *const cases[][2] = {
        {"Worker 3", "Worker 3"},
        {"a,\"b\"", "\"a,\"\"b\"\"\""},
        {"=1+1", "'=1+1"},
        {" @SUM(A1)", " '@SUM(A1)"},
        {"a;-1", "\"a;'-1\""},
        {"a\nb\302\233", "a?b??"},
        {"\303\251\346\227", "\303\251??"},
        {"\355\240\200\370\220\200\200", "???????"},
    };
    struct fg_frame frame = frame_at(1, 0, 0, -1);
    char expected[256];

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        frame.blame = (struct fg_blame){FG_CAUSE_WORKER, 1.5F, -1, 60, ""};
        fg_format(frame.blame.culprit, sizeof frame.blame.culprit, "%s", cases[i][0]);
        fg_format(expected, sizeof expected, "1,0.000000,,0,,,,,,,worker,%s,1.500,,60.000,\n", cases[i][1]);
        assert_string_equal(row_of(&(struct fg_columns){.of_frames = true}, &frame, &snapshot), expected);
    }
}

static void numbers_match_printf(void **state)
{
    for (int round = 0; round < 5000; round++) {
        const int64_t time_us = (int64_t)random_below(1U << 30) >> random_below(31) << random_below(8);
        const int64_t frame_ns = (int64_t)random_below(1U << 30) >> random_below(31) << random_below(8);
        const uint64_t number = round ? random_below(1U << 30) : UINT64_MAX;
        char row[FG_LOG_FRAME_SIZE] = "";
        char expected[FG_LOG_FRAME_SIZE];
        const struct fg_frame frame = frame_at(number, 7, time_us * 1000, frame_ns);
        fg_log_format_row(row, &(struct fg_columns){.of_frames = true}, &frame, &(struct fg_log_cells){});
        fg_format(expected, sizeof expected, "%" PRIu64 ",%.6f,%.6f,7,,,,,,,,,,,,", number, (double)time_us / 1e6,
                  (double)frame_ns / 1e6);
        assert_string_equal(row, expected);
    }
}

static void every_row_reaches_the_file(void **state)
{
    struct fg_log *log = start();

    add_frames(log, 0, 20000);
    assert_true(fg_log_sync(log, FG_NEVER));
    assert_int_equal(count_rows(scratch_read("/run.csv")), 20000);
    assert_non_null(fg_find_line(scratch_read("/run.csv"), "19999,19.999000,1.000000,0,"));
    assert_non_null(fg_find_line(scratch_read("/run.csv" FG_LOG_ABOUT_SUFFIX), "format = 1\n"));
    fg_log_destroy(log);
    assert_int_equal(notices, 0);
}

static void a_full_disk_leaves_whole_rows_is_told_once_and_may_pass(void **state)
{
    struct rlimit limit;
    uint64_t lost;

    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){15000, limit.rlim_max});
    struct fg_log *log = start();
    add_frames(log, 0, 1000);
    fg_log_sync(log, FG_NEVER);
    setrlimit(RLIMIT_FSIZE, &limit);
    const int kept = count_rows(scratch_read("/run.csv"));
    add_frames(log, 1000, 1010);
    fg_log_destroy(log);

    assert_in_range(kept, 100, 200);
    assert_int_equal(count_rows(scratch_read("/run.csv")), kept + 10);
    const char *count = fg_find_line(scratch_read("/run.csv" FG_LOG_ABOUT_SUFFIX), "lost_rows =");
    assert_true(fg_scan_u64(&count, &lost));
    assert_int_equal(lost, 1000 - kept);
    assert_int_equal(notices, 1);
}

#define SINK(log) ((struct fg_frame_sink[]){fg_log_sink(log)})

static void add_waiting(struct fg_waiting *waiting, struct fg_log *log, uint64_t number, uint32_t stream,
                        int64_t due_ns)
{
    const struct fg_frame frame = frame_at(number, stream, 0, -1);
    fg_waiting_add(waiting, SINK(log), &frame, due_ns ? due_ns : 1000, due_ns);
}

static int rows_written(struct fg_log *log)
{
    assert_true(fg_log_sync(log, FG_NEVER));
    return count_rows(scratch_read("/run.csv"));
}

static void rows_wait_in_order_for_their_gpu_times_but_not_past_their_due(void **state)
{
    struct fg_waiting waiting = {};
    struct fg_log *log = start();

    add_waiting(&waiting, log, 0, 0, 0);
    add_waiting(&waiting, log, 1, 0, 100);
    add_waiting(&waiting, log, 2, 0, 100);
    add_waiting(&waiting, log, 2, 1, 200);
    add_waiting(&waiting, log, 3, 0, 0);
    fg_waiting_release(&waiting, SINK(log), 99);
    assert_int_equal(rows_written(log), 1);
    fg_waiting_fill(&waiting, SINK(log), 0, 2, 5 * FG_MS, -1, 0);
    assert_int_equal(rows_written(log), 3);
    fg_waiting_release(&waiting, SINK(log), 200);
    fg_waiting_fill(&waiting, SINK(log), 1, 2, 7 * FG_MS, -1, 0);
    assert_int_equal(rows_written(log), 5);
    assert_non_null(fg_find_line(scratch_read("/run.csv"), "1,0.000000,,0,,,,,,"));
    assert_non_null(fg_find_line(scratch_read("/run.csv"), "2,0.000000,,0,,,,5.000000,,"));
    assert_non_null(fg_find_line(scratch_read("/run.csv"), "2,0.000000,,1,,,,,,"));
    fg_waiting_finish(&waiting);
    fg_log_destroy(log);
}

static void a_slow_streams_row_holds_up_no_other_past_its_due(void **state)
{
    struct fg_waiting waiting = {};
    struct fg_log *log = start();

    add_waiting(&waiting, log, 5, 1, 2000);
    add_waiting(&waiting, log, 90, 0, 100);
    add_waiting(&waiting, log, 91, 0, 120);
    fg_waiting_release(&waiting, SINK(log), 100);
    assert_int_equal(rows_written(log), 2);
    fg_waiting_finish(&waiting);
    fg_log_destroy(log);
}

static void no_waiting_row_is_lost_or_misplaced(void **state)
{
    enum { ROWS = 30000 };
    struct fg_waiting waiting = {};
    struct fg_log *log = start();

    for (uint32_t number = 0; number < ROWS; number++) {
        add_waiting(&waiting, log, number, 0, random_below(4));
        if (number < ROWS / 2 && !random_below(20))
            fg_waiting_fill(&waiting, SINK(log), 0, number - random_below(100), 1, -1, 0);
    }
    assert_in_range(waiting.capacity, 1, 8192);
    fg_waiting_release(&waiting, SINK(log), FG_NEVER);
    assert_int_equal(rows_written(log), ROWS);
    const char *line = scratch_read("/run.csv");
    for (long number = 0; *(line = fg_next_line(line)); number++)
        assert_int_equal(strtol(line, nullptr, 10), number);
    fg_waiting_finish(&waiting);
    fg_log_destroy(log);
}

static void the_file_beside_it_names_the_latest_output_once(void **state)
{
    struct fg_log_output output = {{.family = FG_API_VULKAN, .api = "Vulkan 1.3", .device = "a\nb"}, 0, 1920, 1080, 0};
    struct fg_log *log = start();

    fg_log_describe(log, output);
    add_frames(log, 0, 1);
    assert_true(fg_log_sync(log, FG_NEVER));
    output.width = output.height = 64;
    fg_log_describe(log, output);
    fg_log_describe(log, output);
    fg_log_destroy(log);
    assert_true(fg_starts_with(
        strstr(scratch_read("/run.csv" FG_LOG_ABOUT_SUFFIX), "[graphics]"),
        "[graphics]\nstream = 0\napi = Vulkan 1.3\ndevice = a?b\nresolution = 64x64\nchanges = 1\n\n[summary]\n"));
}

static void a_taken_name_is_left_alone(void **state)
{
    char path[PATH_MAX];

    scratch_write("/run.csv", "mine");
    scratch_write("/run.my_game_.1.csv", "mine");
    assert_int_equal(fg_log_check(scratch_path("/run.csv")), -EEXIST);
    assert_int_equal(close(fg_log_claim(scratch_path("/run.csv"), "my/game\n", path)), 0);
    assert_string_equal(path, scratch_path("/run.my_game_.2.csv"));
    assert_string_equal(scratch_read("/run.csv"), "mine");
}

static void a_log_in_a_folder_has_a_dated_name_of_its_own(void **state)
{
    char path[PATH_MAX];
    char name[128];

    for (int round = 0; round < 200; round++) {
        const time_t now = (time_t)random_below(1U << 31);
        for (int copy = 0; copy < 2; copy++) {
            assert_int_equal(close(fg_log_claim_dated(scratch_path("/a/b"), "my/game", "_x", now, path)), 0);
            if (copy)
                strftime(name, sizeof name, "/a/b/my_game_%F_%H-%M-%SZ_x.1.csv", gmtime(&now));
            else
                strftime(name, sizeof name, "/a/b/my_game_%F_%H-%M-%SZ_x.csv", gmtime(&now));
            assert_string_equal(path, scratch_path(name));
        }
    }
    scratch_write("/a/b/game_x.csv" FG_LOG_ABOUT_SUFFIX, "");
    assert_int_equal(fg_log_count_tagged(scratch_path("/a/b"), "_x"), 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_data_and_missing_values_are_empty_cells),
        cmocka_unit_test(a_culprit_stays_text),
        scratch_test(a_log_in_a_folder_has_a_dated_name_of_its_own),
        cmocka_unit_test(numbers_match_printf),
        scratch_test(every_row_reaches_the_file),
        scratch_test(a_full_disk_leaves_whole_rows_is_told_once_and_may_pass),
        scratch_test(rows_wait_in_order_for_their_gpu_times_but_not_past_their_due),
        scratch_test(a_slow_streams_row_holds_up_no_other_past_its_due),
        scratch_test(no_waiting_row_is_lost_or_misplaced),
        scratch_test(the_file_beside_it_names_the_latest_output_once),
        scratch_test(a_taken_name_is_left_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
