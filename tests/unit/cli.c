#include "monitor/cli.h"
#include "collector/clock.h"
#include "collector/text.h"
#include "tests/unit/support.h"

static int64_t duration(const char *text)
{
    int64_t ns;
    return fg_parse_duration(text, &ns) ? ns : -1;
}

static void durations_take_units(void **state)
{
    static const char *const bad[] = {"", "s", "0", "-1s", "nan", "inf", "1e99", "1,500s", "5 days"};

    assert_int_equal(duration("250ms"), 250 * FG_MS);
    assert_int_equal(duration("1.5"), 1500 * FG_MS);
    assert_int_equal(duration("1,5s"), 1500 * FG_MS);
    assert_int_equal(duration("2 S"), 2 * FG_SECOND);
    assert_int_equal(duration("1m"), 60 * FG_SECOND);
    for (size_t i = 0; i < FG_COUNT(bad); i++)
        assert_int_equal(duration(bad[i]), -1);
}

static void damaged_numbers_are_refused_or_positive(void **state)
{
    for (int round = 0; round < 5000; round++) {
        char time[] = "1500.25ms";
        char number[] = "2147483647";
        pid_t pid = 1;
        mutate(time);
        mutate(number);
        fg_parse_pid(number, &pid);
        assert_true(pid > 0 && (duration(time) == -1 || duration(time) > 0));
    }
}

static void control_characters_become_text(void **state)
{
    char text[] = "a\033b\n\177\302\233\303\251";

    fg_make_printable(text);
    assert_string_equal(text, "a?b????\303\251");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_take_units),
        cmocka_unit_test(damaged_numbers_are_refused_or_positive),
        cmocka_unit_test(control_characters_become_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
