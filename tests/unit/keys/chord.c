#include "collector/settings/chord.h"

#include "collector/text.h"
#include "tests/unit/support.h"

#include <X11/XF86keysym.h>
#include <X11/keysym.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *text;
    uint32_t symbol;
} names[] = {
#define KEY(name) {#name, XK_##name},
#define MEDIA(name) {"XF86" #name, XF86XK_##name},
#include "collector/settings/keysyms.def"
};

static char error[200];

static void reads_as(const char *text, struct fg_chord expected)
{
    struct fg_chord chord;

    assert_true(fg_chord_parse(text, &chord, error, sizeof error));
    assert_memory_equal(&chord, &expected, sizeof chord);
}

static void chords_are_read_as_people_type_them(void **state)
{
    reads_as("Shift_R+F12", (struct fg_chord){2, {{{XK_Shift_R, XK_Shift_R}}, {{XK_F12, XK_F12}}}});
    reads_as(" ctrl + ALT+\tH ",
             (struct fg_chord){3, {{{XK_Control_L, XK_Control_R}}, {{XK_Alt_L, XK_Alt_R}}, {{XK_h, XK_h}}}});
    reads_as("Super+Shift+/",
             (struct fg_chord){3, {{{XK_Super_L, XK_Super_R}}, {{XK_Shift_L, XK_Shift_R}}, {{XK_slash, XK_slash}}}});
    reads_as("0+0x6c1", (struct fg_chord){2, {{{XK_0, XK_0}}, {{XK_Cyrillic_a, XK_Cyrillic_a}}}});
    reads_as(" None", (struct fg_chord){});
    reads_as("", (struct fg_chord){});
}

static void a_bad_chord_is_told_what_is_wrong(void **state)
{
    static const char *const cases[][2] = {
        {"Shfit_R+F12", "no key is named 'Shfit_R'; did you mean Shift_R"},
        {"Ctrl+pageup", "did you mean Page_Up"},
        {"Ctrl++", "named plus"},
        {"F1+", "a key is missing"},
        {"none+F1", "no key is named 'none'"},
        {"Shift+Shift_R", "'Shift_R' is there twice"},
        {"a+b+c+d+e+f", "more than 5 keys"},
        {"0x", "no key"},
        {"0x100000061", "no key"},
        {"F1\033[2J", "'F1?[2J'"},
        {"XF86AudioRaiseVolume+XF86AudioLowerVolume+XF86AudioMicMute+Shift", "longer than 63"},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        assert_false(fg_chord_check(cases[i][0], error, sizeof error));
        if (!strstr(error, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error);
    }
}

static void every_name_is_read_in_any_case(void **state)
{
    unsigned seed = 8;

    for (size_t i = 0; i < FG_COUNT(names); i++) {
        char text[64];
        fg_format(text, sizeof text, "%*s%s%*s+7", rand_r(&seed) % 3, "", names[i].text, rand_r(&seed) % 3, "");
        for (char *letter = text; *letter; letter++)
            if ((*letter | ' ') >= 'a' && (*letter | ' ') <= 'z' && rand_r(&seed) % 2)
                *letter ^= ' ';
        reads_as(text, (struct fg_chord){2, {{{names[i].symbol, names[i].symbol}}, {{XK_7, XK_7}}}});
    }
}

static void any_text_gives_keys_or_a_reason(void **state)
{
    static const char *const pieces[] = {"+", "+", "+", " ", "F", "1", "a", "0x", "Shift", "_R", "none", "\xc3", "\n"};
    unsigned seed = 8;

    for (int round = 0; round < 3000; round++) {
        const size_t size = 2 + (size_t)rand_r(&seed) % (sizeof error - 1);
        char text[100] = "";
        char *end = text;
        struct fg_chord chord;
        for (int count = rand_r(&seed) % 12; count; count--)
            end = stpcpy(end, pieces[(size_t)rand_r(&seed) % FG_COUNT(pieces)]);
        *error = 0;
        const bool taken = fg_chord_parse(text, &chord, error, size);
        assert_int_equal(taken, !*error);
        assert_true(strlen(error) < size && !strchr(error, '\n'));
        assert_in_range(chord.count, 0, taken ? FG_CHORD_KEY_LIMIT : 0);
        for (unsigned i = 0; i < chord.count; i++)
            assert_true(chord.keys[i].symbols[0] && chord.keys[i].symbols[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chords_are_read_as_people_type_them),
        cmocka_unit_test(a_bad_chord_is_told_what_is_wrong),
        cmocka_unit_test(every_name_is_read_in_any_case),
        cmocka_unit_test(any_text_gives_keys_or_a_reason),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
