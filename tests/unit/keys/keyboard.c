#include "overlay/input/keyboard.h"

#include "collector/util.h"
#include "tests/unit/support.h"

#include <X11/keysym.h>
#include <stdlib.h>

enum { Y = 29, A = 38, Z = 52, SHIFT_L = 50, SHIFT_R = 62, F12 = 96, ALT_R = 108, PAD_1 = 87, ONE = 10, COLUMNS = 4 };
enum { FIRST = 1 << 0, SECOND = 1 << 1, THIRD = 1 << 2 };

/* German, and then Russian. */
static const uint32_t symbols[256][COLUMNS] = {
    [Y] = {XK_z, XK_Z, XK_Cyrillic_en},
    [Z] = {XK_y, XK_Y, XK_Cyrillic_ya, XK_z},
    [A] = {XK_Cyrillic_ef},
    [ONE] = {XK_Escape},
    [SHIFT_L] = {XK_Shift_L},
    [SHIFT_R] = {XK_Shift_R},
    [F12] = {XK_F12},
    [ALT_R] = {XK_ISO_Level3_Shift},
    [PAD_1] = {XK_KP_End, XK_KP_1},
};

static struct fg_keyboard keyboard;

static uint32_t symbol_at(const void *context, unsigned keycode, unsigned column)
{
    return symbols[keycode][column];
}

static void bind(const char *first, const char *second, const char *third)
{
    const char *const texts[] = {first, second, third};
    struct fg_chords chords = {};
    char error[100];

    for (size_t i = 0; i < FG_COUNT(texts); i++)
        assert_true(fg_chord_parse(texts[i], &chords.of[i], error, sizeof error));
    fg_keyboard_bind(&keyboard, &chords, &(struct fg_keymap){FG_COUNT(symbols), COLUMNS, symbol_at, nullptr});
}

/* What the last of them strikes. */
#define STRIKE(...) strike((const unsigned[]){__VA_ARGS__, 0})

static unsigned strike(const unsigned *keycodes)
{
    unsigned actions = 0;

    fg_keyboard_release_all(&keyboard);
    for (; *keycodes; keycodes++)
        actions = fg_keyboard_press(&keyboard, *keycodes);
    return actions;
}

static void the_longest_chord_wins_and_equals_share(void **state)
{
    bind("F12", "Shift+F12", "Shift_R+F12");
    assert_int_equal(STRIKE(F12), FIRST);
    assert_int_equal(STRIKE(A, SHIFT_L, F12), SECOND);
    assert_int_equal(STRIKE(SHIFT_R, F12), SECOND | THIRD);
}

static void a_modifier_strikes_only_among_modifiers(void **state)
{
    bind("Shift_R+F12", "Shift_L+Shift_R", "y+z");
    assert_int_equal(STRIKE(F12, SHIFT_R), 0);
    assert_int_equal(STRIKE(SHIFT_L, SHIFT_R), SECOND);
    assert_int_equal(STRIKE(SHIFT_R, SHIFT_L), SECOND);
    assert_int_equal(STRIKE(Y, Z), THIRD);
    assert_int_equal(STRIKE(Z, Y), THIRD);
}

static void a_key_is_where_the_first_layout_has_it(void **state)
{
    bind("Z", "KP_1", "none");
    assert_int_equal(STRIKE(Y), FIRST);
    assert_int_equal(STRIKE(Z), 0);
    assert_int_equal(STRIKE(PAD_1), SECOND);
}

static void a_key_of_no_layout_is_in_its_us_place_unless_that_is_another(void **state)
{
    bind("Alt_R+a", "1", "F1");
    assert_int_equal(STRIKE(ALT_R, A), FIRST);
    assert_int_equal(STRIKE(ONE), 0);
}

static void any_typing_strikes_as_the_rule_says(void **state)
{
    static const uint32_t keycodes[] = {SHIFT_R, F12, SHIFT_R, F12, A, 0, 7, FG_KEYCODE_LIMIT, UINT32_MAX};
    bool shift = false;
    bool f12 = false;
    unsigned seed = 8;
    unsigned struck = 0;

    fg_keyboard_release_all(&keyboard);
    for (int step = 0; step < 20000; step++) {
        const uint32_t keycode = keycodes[(size_t)rand_r(&seed) % FG_COUNT(keycodes)];
        const int kind = rand_r(&seed) % 3;
        if (step % 500 == 0)
            bind("Shift_R+F12", "Shift_R+F1", "none");
        if (kind == 2) {
            const unsigned actions = fg_keyboard_press(&keyboard, keycode);
            assert_int_equal(actions, keycode == F12 && shift && !f12 ? FIRST : 0);
            struck += actions;
        } else {
            fg_keyboard_set(&keyboard, keycode, kind);
        }
        shift = keycode == SHIFT_R ? kind : shift;
        f12 = keycode == F12 ? kind : f12;
    }
    assert_true(struck > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_chord_wins_and_equals_share),
        cmocka_unit_test(a_modifier_strikes_only_among_modifiers),
        cmocka_unit_test(a_key_is_where_the_first_layout_has_it),
        cmocka_unit_test(a_key_of_no_layout_is_in_its_us_place_unless_that_is_another),
        cmocka_unit_test(any_typing_strikes_as_the_rule_says),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
