#include "collector/settings/settings.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <string.h>

static char error[FG_SETTING_ERROR_SIZE];

static void values_are_read_as_people_type_them(void **state)
{
    struct fg_settings settings = {0};

    assert_true(fg_settings_apply(&settings, " Hidden = TRUE\r", error) && settings.hidden);
    assert_true(fg_settings_apply(&settings, "hidden=off", error) && !settings.hidden);
    assert_true(fg_settings_apply(&settings, "scale=1.5", error) && settings.scale == 1.5);
    assert_true(fg_settings_apply(&settings, "scale=Auto", error) && settings.scale == 0);
}

static void errors_name_the_cause_and_change_nothing(void **state)
{
    static const char *const bad[][2] = {
        {"scale=1,5", "from 0.5 to 4, not '1,5'"},
        {"scale=nan", "not 'nan'"},
        {"scale=", "not ''"},
        {"hidden", "KEY=VALUE"},
        {"colour=red", "unknown setting 'colour'; there are: hidden"},
        {"font_file=/no/such", "a readable file"},
        {"font_file=/", "a readable file"},
    };
    struct fg_settings settings = {.scale = 2};

    for (size_t i = 0; i < FG_COUNT(bad); i++) {
        assert_false(fg_settings_apply(&settings, bad[i][0], error));
        assert_non_null(strstr(error, bad[i][1]));
        assert_true(settings.scale == 2 && !settings.font_file[0]);
    }
}

static void formatted_settings_read_back(void **state)
{
    struct fg_settings given = {.hidden = true, .scale = 1.25};
    struct fg_settings read = {0};
    char lines[FG_SET_SIZE];

    scratch_write("/a, b=c.ttf", "");
    fg_format(given.font_file, sizeof given.font_file, "%s", scratch_path("/a, b=c.ttf"));
    fg_settings_format(&given, lines);
    for (const char *line = strtok(lines, "\n"); line; line = strtok(NULL, "\n"))
        assert_true(fg_settings_apply(&read, line, error));
    assert_true(read.hidden && read.scale == 1.25);
    assert_string_equal(read.font_file, given.font_file);
}

static void damaged_text_never_sets_a_value_out_of_range(void **state)
{
    for (int round = 0; round < 5000; round++) {
        struct fg_settings settings = {.scale = 1};
        char text[] = "scale = 1.25 ";
        mutate(text);
        fg_settings_apply(&settings, text, error);
        assert_true(settings.scale >= 0.5 && settings.scale <= 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read_as_people_type_them),
        cmocka_unit_test(errors_name_the_cause_and_change_nothing),
        scratch_test(formatted_settings_read_back),
        cmocka_unit_test(damaged_text_never_sets_a_value_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
