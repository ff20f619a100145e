#include "monitor/compare/gate.h"
#include "collector/util.h"
#include "tests/unit/support.h"

#include <string.h>

static void forms_are_read(void **state)
{
    struct fg_gates gates = {};
    char error[FG_GATE_ERROR_SIZE];

    assert_true(fg_gates_parse(&gates, "avg_fps<60 fps, p99_frame_ms >= 20.1ms,avg_fps < - 3 %", error));
    assert_true(fg_gates_parse(&gates, " p99_frame_ms>+5% ", error));
    assert_int_equal(gates.count, 4);
    assert_string_equal(gates.list[0].text, "avg_fps < 60");
    assert_string_equal(gates.list[1].text, "p99_frame_ms >= 20.1");
    assert_string_equal(gates.list[2].text, "avg_fps < -3%");
    assert_string_equal(gates.list[3].text, "p99_frame_ms > +5%");
    assert_true(gates.list[2].is_relative && gates.list[2].limit == -3 && !gates.list[0].is_relative);
    assert_false(fg_gate_is_past(&gates.list[0], 60, 60));
    assert_true(fg_gate_is_past(&gates.list[0], 59.999, 60));
    assert_true(fg_gate_is_past(&gates.list[1], 20.1F, 20.1));
}

static void what_could_be_misread_is_refused(void **state)
{
    static const char *const cases[][2] = {{"avg_fps < 3%", "needs its sign"},
                                           {"avg_fps < -3", "in percent"},
                                           {"avg_fps > -3%", "nothing has changed"},
                                           {"p99_frame_ms < +5%", "nothing has changed"},
                                           {"avg_fps < -100%", "never"},
                                           {"hitches < 0", "never"},
                                           {"bound_gpu_pct > +5%", "plain number"},
                                           {"avg_fsp < 60", "did you mean avg_fps"},
                                           {"avg_fps", "quotes"},
                                           {"avg_fps = 60", "must follow"},
                                           {"avg_fps < 59,5", "decimal point"},
                                           {"avg_fps < nan", "must be a number"},
                                           {"avg_fps < 0x10", "must be a number"},
                                           {"p99_frame_ms > 2 s", "cannot follow"},
                                           {"60 > avg_fps", "starts with a figure"},
                                           {"", "starts with a figure"},
                                           {"avg_fps < 60 or hitches > 1", "commas"}};
    char error[FG_GATE_ERROR_SIZE];

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        assert_false(fg_gates_parse(&(struct fg_gates){}, cases[i][0], error));
        if (!strstr(error, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error);
    }
}

static void damaged_conditions_are_refused_or_read_back(void **state)
{
    char error[FG_GATE_ERROR_SIZE];

    for (int round = 0; round < 3000; round++) {
        char text[] = "avg_fps <= -3.25 %, hitches > 10";
        struct fg_gates gates = {};
        mutate(text);
        if (!fg_gates_parse(&gates, text, error))
            continue;
        assert_true(fg_gates_parse(&gates, gates.list[0].text, error));
        assert_string_equal(gates.list[gates.count - 1].text, gates.list[0].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forms_are_read),
        cmocka_unit_test(what_could_be_misread_is_refused),
        cmocka_unit_test(damaged_conditions_are_refused_or_read_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
