#include "monitor/compare/welch.h"
#include "collector/util.h"
#include "monitor/compare/student.h"
#include "tests/unit/support.h"

#include <math.h>

#define assert_near(value, wanted) assert_true(fabs((value) / (wanted) - 1) < 1e-7)

/* SciPy's t.isf(chance / 2, freedom). */
static void quantiles_are_the_known_ones(void **state)
{
    static const double known[][3] = {{0.05, 1, 12.706204736},    {0.05, 2, 4.3026527299},  {0.05, 8, 2.3060041350},
                                      {0.025, 3.7, 3.6452778976}, {0.001, 4, 8.6103015814}, {0.4, 10, 0.87905782855},
                                      {0.05, 1000, 1.9623390808}, {1e-4, 1.2, 1543.3946194}};

    for (size_t i = 0; i < FG_COUNT(known); i++) {
        assert_near(fg_t_quantile(known[i][0], known[i][1]), known[i][2]);
        assert_near(fg_t_tails(-known[i][2], known[i][1]), known[i][0]);
    }
    assert_near(fg_t_tails(0, 5), 1);
    for (int round = 0; round < 1000; round++) {
        const double chance = pow(10, (1 + random_below(500)) / -100.0);
        assert_near(fg_t_quantile(chance, 1), 1 / tan(M_PI * chance / 2));
        assert_near(fg_t_quantile(chance, 2), (1 - chance) * sqrt(2 / (chance * (2 - chance))));
    }
}

static struct fg_moments moments_of(const double *values, size_t count)
{
    struct fg_moments moments = {};

    for (size_t i = 0; i < count; i++)
        fg_moments_add(&moments, values[i]);
    return moments;
}

/* Variances of 2.5 each: the error is 1, with 8 degrees of freedom. */
static void an_interval_is_welchs(void **state)
{
    const struct fg_moments sides[] = {moments_of((double[]){1, 2, 3, 4, 5}, 5),
                                       moments_of((double[]){8, 7, 6, 5, 4}, 5)};
    const struct fg_welch welch = fg_welch(sides, 1e-9, 0.05);

    assert_near(welch.low, 3 - 2.3060041350);
    assert_near(welch.high, 3 + 2.3060041350);
    assert_near(welch.p_value, fg_t_tails(3, 8));
    assert_int_equal(fg_welch_runs_needed(&welch, welch.detectable * 1.001), 5);
    assert_int_equal(fg_welch_runs_needed(&welch, sqrt(2.5)), 17); /* the tables' number for one deviation */
    assert_int_equal(fg_welch_runs_needed(&welch, 0), FG_RUNS_LIMIT + 1);
}

static void two_runs_that_agree_do_not_borrow_certainty(void **state)
{
    const struct fg_moments sides[] = {moments_of((double[]){3, 3.001}, 2),
                                       moments_of((double[]){0, 1, 2, 0, 1, 2, 0, 1, 2, 1}, 10)};

    assert_true(fg_welch(sides, 1e-9, 0.05).p_value > 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_the_known_ones),
        cmocka_unit_test(an_interval_is_welchs),
        cmocka_unit_test(two_runs_that_agree_do_not_borrow_certainty),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
