#include "collector/settings/settings.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <string.h>

static char error[FG_SETTING_ERROR_SIZE];

static void values_are_read_as_people_type_them(void **state)
{
    struct fg_settings settings = {};

    assert_true(fg_settings_apply(&settings, " Hidden = TRUE\r", error) && settings.hidden);
    assert_true(fg_settings_apply(&settings, "hidden=off", error) && !settings.hidden);
    assert_true(fg_settings_apply(&settings, "scale=1.5", error) && settings.scale == 1.5);
    assert_true(fg_settings_apply(&settings, "scale=Auto", error) && settings.scale == 0);
}

static void errors_name_the_cause_and_change_nothing(void **state)
{
    static const char *const bad[][2] = {
        {"scale=4,5", "from 0.5 to 4, not '4,5'"},
        {"scale=nan", "not 'nan'"},
        {"scale=", "not ''"},
        {"scale", "needs = and a value"},
        {"scael=2", "unknown setting 'scael'; did you mean scale?"},
        {"font_file=/no/such", "a readable file"},
        {"font_file=/", "a readable file"},
        {"hdr_white_nits=5", "from 40 to 1000"},
        {"blocklist=/usr/bin/steam", "without folders"},
    };
    struct fg_settings settings = {.scale = 2};

    for (size_t i = 0; i < FG_COUNT(bad); i++) {
        assert_false(fg_settings_apply(&settings, bad[i][0], error));
        assert_non_null(strstr(error, bad[i][1]));
        assert_true(settings.scale == 2 && !settings.font_file[0]);
    }
}

static bool has_gtk(const char *file)
{
    return !strcmp(file, "libgtk-4.so.1");
}

static bool has_nothing(const char *file)
{
    return false;
}

static void the_blocklist_replaces_adds_to_or_takes_from_the_default(void **state)
{
    static const struct {
        const char *setting;
        struct fg_suspect suspect;
        const char *cause; /* nullptr if it is let in */
    } cases[] = {
        {"blocklist=default", {"steamwebhelper", has_nothing}, ""},
        {"blocklist=default", {"EXPLORER.EXE", has_nothing}, ""},
        {"blocklist=default", {"steamworld", has_nothing}, nullptr},
        {"blocklist=default", {"notes", has_gtk}, "libgtk-4.so.1"},
        {"blocklist=", {"steam", has_gtk}, nullptr},
        {"blocklist=None", {"none", has_gtk}, nullptr},
        {"blocklist=my game.exe", {"steam", has_nothing}, nullptr},
        {"blocklist= a ,, My Game.exe ,", {"my game.exe", has_nothing}, ""},
        {"blocklist=Default, setup*", {"setup32.exe", has_nothing}, ""},
        {"blocklist=Default, setup*", {"steam", has_nothing}, ""},
        {"blocklist=game[1].exe", {"game[1].exe", has_nothing}, ""},
        {"blocklist=-notes", {"notes", has_gtk}, nullptr},
        {"blocklist=-notes", {"steam", has_nothing}, ""},
        {"blocklist=*,-game", {"game", has_nothing}, nullptr},
        {"blocklist=-game,*", {"other", has_nothing}, ""},
    };
    char library[FG_BLOCKLIST_ENTRY_SIZE];

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        struct fg_settings settings = {};
        assert_true(fg_settings_apply(&settings, cases[i].setting, error));
        assert_int_equal(fg_blocklist_blocks(settings.blocklist, &cases[i].suspect, library),
                         cases[i].cause != nullptr);
        assert_string_equal(library, cases[i].cause ? cases[i].cause : "");
    }
    assert_true(fg_blocklist_blocks("", &cases[0].suspect, library));
    assert_false(fg_blocklist_blocks("a\nsteamwebhelper", &cases[0].suspect, library));
}

static void a_blocklist_that_is_accepted_reads_back_the_same(void **state)
{
    char list[FG_BLOCKLIST_SIZE];
    char again[FG_BLOCKLIST_SIZE];
    char too_long[2 * FG_BLOCKLIST_SIZE] = "";

    for (int round = 0; round < 5000; round++) {
        char text[] = " default, -a b.exe,,x* ";
        mutate(text);
        if (!fg_blocklist_parse(text, list))
            continue;
        assert_null(strchr(list, '\n'));
        assert_true(fg_blocklist_parse(list, again));
        assert_string_equal(again, list);
    }
    for (size_t i = 0; i < sizeof too_long - 1; i++)
        too_long[i] = i % 2 ? ',' : 'a';
    assert_false(fg_blocklist_parse(too_long, list));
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
        cmocka_unit_test(the_blocklist_replaces_adds_to_or_takes_from_the_default),
        cmocka_unit_test(a_blocklist_that_is_accepted_reads_back_the_same),
        cmocka_unit_test(damaged_text_never_sets_a_value_out_of_range),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
