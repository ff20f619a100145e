#include "monitor/compare/judge.h"
#include "tests/unit/compare/simulation.h"
#include "tests/unit/support.h"

/* Of a figure with these values in A's runs and then B's. The others are missing. */
static struct fg_ruling rule(const char *condition, const double *values, size_t each)
{
    static struct fg_trial trials[10];
    static struct fg_side sides[2];
    static struct fg_gates gates;
    static struct fg_comparison comparison;
    char error[FG_GATE_ERROR_SIZE];

    gates.count = 0;
    assert_true(fg_gates_parse(&gates, condition, error));
    for (size_t i = 0; i < 2 * each; i++)
        for (unsigned id = 0; id < FG_STAT_COUNT; id++)
            trials[i].figures.values[id] = id == gates.list->id ? values[i] : (double)NAN;
    sides[0] = (struct fg_side){trials, each};
    sides[1] = (struct fg_side){trials + each, each};
    fg_compare(&comparison, sides, &gates);
    return comparison.rulings[0];
}

static void a_gate_passes_only_what_is_shown_to_be_safe(void **state)
{
    assert_int_equal(rule("avg_fps < -3%", (double[]){100, 101, 99, 90, 91, 89}, 3).result, FG_GATE_FAILED);
    assert_int_equal(rule("avg_fps < -3%", (double[]){100, 101, 99, 101, 100, 102}, 3).result, FG_GATE_PASSED);
    assert_int_equal(rule("avg_fps < -3%", (double[]){100, 110, 90, 100, 110, 91}, 3).result, FG_GATE_UNSURE);
    assert_int_equal(rule("avg_fps < -3%", (double[]){100, 110, 90, 90, 100, 80}, 3).result, FG_GATE_UNSURE);
    assert_int_equal(rule("avg_fps < -3%", (double[]){100, 50}, 1).result, FG_GATE_UNJUDGED);
    assert_int_equal(rule("avg_fps < -3%", (double[]){100, NAN, 99, 101, 100, 102}, 3).result, FG_GATE_UNJUDGED);
    assert_int_equal(rule("avg_fps < 60", (double[]){100, 50}, 1).result, FG_GATE_FAILED);
    assert_int_equal(rule("avg_fps < 60", (double[]){NAN, 70}, 1).result, FG_GATE_PASSED);
    assert_int_equal(rule("avg_fps < 60", (double[]){70, NAN}, 1).result, FG_GATE_UNJUDGED);
}

static void runs_that_agree_exactly_are_not_taken_for_certain(void **state)
{
    const struct fg_difference *row = rule("avg_fps < -3%", (double[]){60, 60, 60, 59.99, 59.99, 59.99}, 3).difference;

    assert_true(row->verdict == FG_CANNOT_TELL && row->low < 0 && row->high > 0);
    assert_int_equal(rule("avg_fps < -3%", (double[]){60, 60, 60, 50, 50, 50}, 3).difference->verdict, FG_WORSE);
    assert_int_equal(rule("hitches > +5%", (double[]){0, 0, 0, 0, 0, 0}, 3).result, FG_GATE_UNSURE);
    assert_int_equal(rule("hitches > +5%", (double[]){0, 0, 0, 1, 1, 1}, 3).result, FG_GATE_UNSURE);
    assert_int_equal(rule("hitches > +5%", (double[]){0, 0, 0, 5, 5, 5}, 3).result, FG_GATE_FAILED);
    assert_int_equal(rule("hitches > 0", (double[]){5, 5, 5, 0, 0, 0}, 3).difference->verdict, FG_BETTER);
}

static void equal_builds_are_flagged_at_the_stated_rate(void **state)
{
    for (int is_skewed = 0; is_skewed < 2; is_skewed++) {
        const struct findings found =
            simulate(&(struct experiment){{5, 5}, 200, 500, .noise_pct = {2, 2}, .is_skewed = is_skewed, .seed = 1});
        assert_true(found.any <= 5);
        assert_true(found.average > 0.5 && found.average < 4); /* 2.5, and two standard errors */
        assert_true(found.by_frames > 50);
    }
}

static void a_regression_of_3_percent_is_caught(void **state)
{
    const struct findings found = simulate(
        &(struct experiment){{8, 8}, 1000, 60, .noise_pct = {1, 1}, .loss_pct = 3, .gate = "avg_fps < -2%", .seed = 2});

    assert_true(found.worse > 90 && found.covered > 90);
    assert_true(found.gates[FG_GATE_FAILED] > 85 && found.gates[FG_GATE_PASSED] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gate_passes_only_what_is_shown_to_be_safe),
        cmocka_unit_test(runs_that_agree_exactly_are_not_taken_for_certain),
        cmocka_unit_test(equal_builds_are_flagged_at_the_stated_rate),
        cmocka_unit_test(a_regression_of_3_percent_is_caught),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
