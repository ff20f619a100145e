#include "collector/settings/trigger.h"
#include "collector/clock.h"
#include "collector/log/columns.h"
#include "collector/settings/settings.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[FG_NAMED_KINDS] = {"cs,cpu/event=1/", nullptr};
static struct fg_trigger trigger;
static char error[FG_SETTING_ERROR_SIZE];

static bool parse(const char *text)
{
    return fg_trigger_parse(&trigger, text, names, error);
}

static bool fires_at_ms(int64_t ms)
{
    return fg_trigger_fires_on_frame(&trigger, &(struct fg_frame){.frame_ns = ms * FG_MS});
}

static bool fires_at(unsigned reading, int64_t units)
{
    struct fg_readings readings;

    fg_readings_clear(&readings);
    readings.units[reading] = units;
    return fg_trigger_fires_on_sample(&trigger, &readings);
}

static void a_condition_fires_when_it_comes_true(void **state)
{
    assert_true(parse("frame_ms > 50,gpu_temp_c>=90.5 , cpu/event=1/_per_s < 1"));
    assert_true(!fires_at_ms(50) && fires_at_ms(51) && !fires_at_ms(-1) && !fires_at_ms(99));
    assert_true(!fires_at_ms(1) && !fires_at(FG_FRAME_MS, 9900) && fires_at_ms(99));
    assert_true(!fires_at(FG_GPU_TEMP_C, 904) && fires_at(FG_GPU_TEMP_C, 905) && !fires_at(FG_GPU_TEMP_C, 990));
    assert_true(fires_at(fg_named_reading(FG_NAMED_CPU, 1, FG_NAMED_VALUE), 99));
    assert_int_equal(fg_trigger_sources(&trigger),
                     FG_SOURCE_BIT(GPU) | FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS));
    assert_false(fg_trigger_needs_gpu_counters(&trigger));
    assert_true(parse("gpu_sm_active_pct < 5") && fg_trigger_needs_gpu_counters(&trigger));
}

static void errors_name_their_cause(void **state)
{
    static const char *const cases[][2] = {
        {"frame_ms", "as in frame_ms > 50"},
        {"frame_ms > 50ms", "no unit"},
        {"frame_ms => 5", "one of >"},
        {"frame_ms > nan", "a number"},
        {"> 5", "not a metric"},
        {"frame_sm > 5", "did you mean frame_ms"},
        {"cpu_ipc < 1", "does not read"},
        {"fps<1\nhidden=1", "one line"},
        {"fps<1,fps<2,fps<3,fps<4,fps<5,fps<6,fps<7,fps<8,fps<9", "8 conditions"},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        assert_false(parse(cases[i][0]));
        assert_non_null(strstr(error, cases[i][1]));
    }
}

static void any_metric_with_any_operator_and_spacing_means_what_it_says(void **state)
{
    static const char *const operators[] = {"<", "=", "<=", ">", "==", ">="};
    static const unsigned orders[] = {1, 2, 3, 4, 2, 6};
    char text[128];

    for (int round = 0; round < 2000; round++) {
        const unsigned id = random_below(FG_METRIC_COUNT);
        const unsigned choice = random_below(FG_COUNT(operators));
        const double limit = random_below(100000) / 8.0 - 100;
        fg_format(text, sizeof text, "%*s%s%*s%s%*s%.3f%*s", (int)random_below(3), "", fg_metrics[id].name,
                  (int)random_below(3), "", operators[choice], (int)random_below(3), "", limit, (int)random_below(3),
                  "");
        assert_int_equal(parse(text), !(fg_sources_of(id) & ~FG_LOG_SOURCES));
        if (!parse(text))
            continue;
        assert_true(trigger.count == 1 && trigger.conditions->reading == id);
        assert_true(trigger.conditions->orders == orders[choice] && trigger.conditions->limit == limit);
    }
}

static void damaged_text_is_refused_whole_or_is_sound(void **state)
{
    for (int round = 0; round < 1500; round++) {
        char text[] = "frame_ms > 50, gpu_temp_c >= 90.5,cs_count=3";
        mutate(text);
        trigger = (struct fg_trigger){};
        error[0] = 0;
        assert_true(parse(text) || (!trigger.count && *error));
        for (unsigned i = 0; i < trigger.count; i++)
            assert_true(trigger.conditions[i].reading < FG_READING_COUNT && isfinite(trigger.conditions[i].limit));
    }
}

static void the_settings_are_checked_and_made_absolute(void **state)
{
    static struct fg_settings settings;

    assert_false(fg_settings_apply(&settings, "trigger=cs_per_s > 9", error));
    assert_true(fg_settings_apply(&settings, "events=cs", error));
    assert_true(fg_settings_apply(&settings, "trigger=cs_per_s >= 9", error));
    assert_string_equal(settings.trigger, "cs_per_s >= 9");
    setenv("HOME", "/home/a", 1);
    assert_true(fg_settings_apply(&settings, "log_folder=~/logs/", error));
    assert_string_equal(settings.log_folder, "/home/a/logs");
    assert_true(fg_settings_apply(&settings, "log_folder=logs", error) && settings.log_folder[0] == '/');
    assert_false(fg_settings_apply(&settings, "log_folder=/proc/self/status", error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_condition_fires_when_it_comes_true),
        cmocka_unit_test(errors_name_their_cause),
        cmocka_unit_test(any_metric_with_any_operator_and_spacing_means_what_it_says),
        cmocka_unit_test(damaged_text_is_refused_whole_or_is_sound),
        cmocka_unit_test(the_settings_are_checked_and_made_absolute),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
