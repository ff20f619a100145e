#include "collector/clock.h"
#include "collector/log/claim.h"
#include "collector/log/log.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 5000 };

static int longest_first(const void *a, const void *b)
{
    return (*(const int64_t *)a < *(const int64_t *)b) - (*(const int64_t *)a > *(const int64_t *)b);
}

static double rate_of(const int64_t *ns, unsigned count)
{
    double sum = 0;

    for (unsigned i = 0; i < count; i++)
        sum += (double)ns[i];
    return count / sum * FG_SECOND;
}

static void it_is_within_its_stated_error_of_the_definitions(void **state)
{
    static int64_t ns[MOST_FRAMES];

    for (unsigned round = 0; round < 120; round++) {
        const unsigned count = round < 3 ? round + 1 : round < 6 ? round + 96 : 1 + random_below(MOST_FRAMES);
        const unsigned shift = random_below(24);
        struct fg_totals totals = {};
        for (unsigned i = 0; i < count; i++) {
            ns[i] = (int64_t)(1 + (random_below(1U << 16) >> random_below(8))) << shift;
            fg_totals_add(&totals, &(struct fg_frame){.frame_ns = ns[i], .blame.cause = i % 7 ? 0 : FG_CAUSE_IO});
        }
        const struct fg_summary summary = fg_totals_summary(&totals);
        fg_totals_finish(&totals);
        qsort(ns, count, sizeof *ns, longest_first);
        const unsigned rank = (99 * count + 99) / 100;
        assert_true(summary.frames == count && summary.hitches == (count + 6) / 7);
        assert_true(fabs(summary.avg_fps / rate_of(ns, count) - 1) < 1e-12);
        assert_true(fabs(summary.low_1pct_fps / rate_of(ns, (count + 99) / 100) - 1) < 5e-4);
        assert_true(fabs(summary.low_0_1pct_fps / rate_of(ns, (count + 999) / 1000) - 1) < 5e-4);
        assert_true(fabs(summary.p99_frame_ms * FG_MS / (double)ns[count - rank] - 1) < 5e-4);
    }
}

static void it_is_of_the_stream_with_the_most_frames(void **state)
{
    struct fg_totals totals = {};

    fg_totals_add(&totals, &(struct fg_frame){.stream = 3, .frame_ns = -1});
    assert_int_equal(fg_totals_summary(&totals).frames, 0);
    for (uint32_t i = 0; i < 100; i++) {
        fg_totals_add(&totals, &(struct fg_frame){.stream = 10 + i, .frame_ns = FG_SECOND});
        fg_totals_add(&totals, &(struct fg_frame){.stream = 3, .frame_ns = 10 * FG_MS});
    }
    const struct fg_summary summary = fg_totals_summary(&totals);
    assert_true(summary.stream == 3 && summary.frames == 100 && summary.p99_frame_ms == 10);
    fg_totals_finish(&totals);
}

FG_PRINTF(1, 2) static void refuse_notice(const char *format, ...)
{
    abort();
}

static struct fg_log *open_log(int64_t interval_ns)
{
    char *folder = strdup(scratch);
    struct fg_log *log = fg_log_create(&(struct fg_log_plan){.place = FG_LOG_IN_FOLDER,
                                                             .path = folder,
                                                             .tag = "",
                                                             .subject.program = "game",
                                                             .columns.of_frames = true,
                                                             .interval_ns = interval_ns,
                                                             .notify = refuse_notice});
    free(folder); /* as a reload does */
    return log;
}

static void an_interval_keeps_hitches_and_markers_and_sums_up_every_frame(void **state)
{
    struct fg_log *log = open_log(100 * FG_MS);
    char path[PATH_MAX];
    char numbers[128] = "";

    for (unsigned i = 0; i < 35; i++)
        fg_log_add(log, &(struct fg_frame){.number = i,
                                           .time_ns = i * (10 * FG_MS),
                                           .frame_ns = 10 * FG_MS,
                                           .blame.cause = i == 13 ? FG_CAUSE_IO : 0,
                                           .marker = i == 25 ? "here" : nullptr});
    fg_log_end(log);
    assert_true(fg_log_sync(log, FG_NEVER));
    const char *name = fg_log_status(log).path + strlen(scratch);
    for (const char *line = scratch_read(name); *(line = fg_next_line(line));)
        fg_format(numbers + strlen(numbers), 8, "%.*s ", (int)strcspn(line, ","), line);
    assert_string_equal(numbers, "0 10 13 20 25 30 ");
    fg_format(path, sizeof path, "%s" FG_LOG_ABOUT_SUFFIX, name);
    assert_non_null(strstr(scratch_read(path), "\ninterval_s = 0.1\n"));
    assert_non_null(strstr(scratch_read(path), "\nframes = 35\nduration_s = 0.350000\navg_fps = 100\n"));
    fg_log_destroy(log);
}

static void a_cancelled_log_is_removed_only_if_it_has_no_row(void **state)
{
    for (int rows = 0; rows < 2; rows++) {
        struct fg_log *log = open_log(0);
        if (rows)
            fg_log_add(log, &(struct fg_frame){});
        fg_log_cancel(log);
        assert_true(fg_log_sync(log, FG_NEVER));
        assert_int_equal(!access(fg_log_status(log).path, F_OK), rows);
        fg_log_destroy(log);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_within_its_stated_error_of_the_definitions),
        cmocka_unit_test(it_is_of_the_stream_with_the_most_frames),
        scratch_test(an_interval_keeps_hitches_and_markers_and_sums_up_every_frame),
        scratch_test(a_cancelled_log_is_removed_only_if_it_has_no_row),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
