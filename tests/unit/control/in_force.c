#include "overlay/core/in_force.h"
#include "tests/unit/support.h"

#include <string.h>

static struct fg_settings files[2];
static struct fg_in_force in_force;
static char error[FG_SETTING_ERROR_SIZE];

/* Takes the two places in turn, as a reload does. */
static void reload(const char *first, const char *second)
{
    static unsigned turn;
    struct fg_settings *file = &files[turn++ % 2];

    fg_settings_init(file);
    assert_true(fg_settings_apply(file, first, error) && fg_settings_apply(file, second, error));
    fg_in_force_follow(&in_force, file);
}

static bool change(const char *key, const char *value)
{
    return fg_in_force_change(&in_force, fg_setting_find(key), value, error);
}

static int finish(void **state)
{
    fg_in_force_finish(&in_force);
    return 0;
}

static void a_change_lasts_until_the_file_changes_that_key(void **state)
{
    reload("preset=bar", "margin=1");
    assert_null(in_force.copy);
    assert_true(change("preset", "fps") && change("position", "top-right"));
    reload("preset=bar", "margin=2");
    assert_true(in_force.now->look.preset == FG_PRESET_FPS && in_force.now->look.margin == 2);
    reload("preset=detailed", "margin=2");
    assert_true(in_force.now->look.preset == FG_PRESET_DETAILED && in_force.now->look.position == FG_TOP_RIGHT);
    reload("preset=bar", "margin=2");
    assert_int_equal(in_force.now->look.preset, FG_PRESET_BAR);
}

static void keys_that_share_a_field_are_kept_apart(void **state)
{
    reload("fps_limit=30", "vsync=on");
    assert_true(change("vsync", "off"));
    reload("fps_limit=60,0", "vsync=on");
    assert_true(in_force.now->pace.vsync == FG_WISH_OFF && in_force.now->pace.limits_fps[0] == 60);
}

static void a_row_replaces_the_rows_and_a_bad_one_changes_nothing(void **state)
{
    reload("row=fps", "row=frame_ms");
    assert_false(change("row", "fsp"));
    assert_non_null(strstr(error, "fsp"));
    assert_string_equal(in_force.now->look.rows, "fps\nframe_ms\n");
    assert_true(change("row", "clock"));
    assert_string_equal(in_force.now->look.rows, "clock\n");
}

static void a_change_that_the_file_makes_wrong_gives_way(void **state)
{
    reload("events=page-faults", "row=fps");
    assert_true(change("trigger", "page-faults_per_s > 1") && change("hidden", "yes"));
    assert_true(change("gpu_events", "draws") && change("trigger", "page-faults_per_s > 1, gl_draws_per_frame > 1"));
    reload("events=page-faults", "row=clock");
    assert_non_null(strstr(in_force.now->trigger, "draws"));
    reload("events=", "row=fps");
    assert_string_equal(in_force.now->trigger, "");
    assert_true(in_force.now->hidden);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_change_lasts_until_the_file_changes_that_key, finish),
        cmocka_unit_test_teardown(keys_that_share_a_field_are_kept_apart, finish),
        cmocka_unit_test_teardown(a_row_replaces_the_rows_and_a_bad_one_changes_nothing, finish),
        cmocka_unit_test_teardown(a_change_that_the_file_makes_wrong_gives_way, finish),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
