#include "collector/perf/answer.h"
#include "collector/perf/figures.h"
#include "tests/unit/support.h"

enum { MISSING = -1 };

static void answers_follow_the_thresholds(void **state)
{
    static const struct {
        double figures[FG_FIGURE_COUNTED + 1]; /* IPC, clock, cache, branch, front end, back end, counted */
        const char *answer;
    } cases[] = {
        {{0.4, 4000, 20, 1, MISSING, MISSING, 100}, "waits on memory"},
        {{0.4, 4000, 20, MISSING, 5, 70, 20}, "waits on memory"},
        {{0.4, 4000, 20, 1, 5, 70, 19}, ""},
        {{0.4, 4000, 20, 1, 5, 70, MISSING}, ""},
        {{0.4, 4000, 20, 1, 5, 10, 100}, ""},
        {{0.4, 4000, 1, 1, MISSING, MISSING, 100}, ""},
        {{0.4, 4000, MISSING, MISSING, MISSING, MISSING, 100}, ""},
        {{0.9, 4000, 6, 30, MISSING, MISSING, 100}, "mispredicts branches"},
        {{0.9, 4000, 12, 16, MISSING, MISSING, 100}, "waits on memory"},
        {{1.4, 4000, 0.1, 10, 50, MISSING, 100}, "mispredicts branches"},
        {{1.4, 4000, 0.1, 9, MISSING, MISSING, 100}, ""},
        {{0.8, 4000, 0.1, 2, 50, MISSING, 100}, "waits on code"},
        {{0.8, 4000, 0.1, MISSING, 50, MISSING, 100}, ""},
        {{2.0, 4000, 8, 1, MISSING, MISSING, 100}, "runs freely"},
        {{3.1, MISSING, MISSING, MISSING, MISSING, MISSING, 100}, "runs freely"},
        {{MISSING, 4000, 20, 30, 50, 50, 100}, ""},
    };
    static const enum fg_source_id sources[] = {FG_SOURCE_CPU_PERF, FG_SOURCE_GAME_PERF};

    for (size_t i = 0; i < FG_COUNT(cases) * 2; i++) {
        struct fg_value values[FG_METRIC_COUNT] = {};
        for (unsigned figure = 0; figure <= FG_FIGURE_COUNTED; figure++)
            if (cases[i / 2].figures[figure] >= 0)
                fg_value_set(&values[fg_first_figure(sources[i % 2]) + figure], cases[i / 2].figures[figure]);
        assert_string_equal(fg_cpu_answer_text(fg_cpu_answer_of(values, sources[i % 2])), cases[i / 2].answer);
        assert_int_equal(fg_cpu_answer_of(values, sources[1 - i % 2]), FG_CPU_NO_ANSWER);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(answers_follow_the_thresholds)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
