#include "overlay/input/xkb_text.h"

#include "collector/util.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>
#include <xkbcommon/xkbcommon.h>

static const char sample[] = "xkb_keycodes { alias <B> = <A>; <A> = 9; <B> = 10; <C> = 5000; }; xkb_symbols {"
                             "key <A> { [ { a, b }, 0x42 ] }; key <C> { [ c ] }; key <D> { [ d ] };"
                             "key <B> { actions[1]= [ NoAction() ], symbols[2]= [ e ], symbols[9]= [ f ] }; };";

static struct fg_xkb_symbols symbols;

static uint32_t named(const char *name)
{
    return xkb_keysym_from_name(name, XKB_KEYSYM_NO_FLAGS);
}

static void read_afresh(const char *text)
{
    memset(&symbols, 0, sizeof symbols);
    fg_xkb_read(text, named, &symbols);
}

static void real_keymaps_read_as_libxkbcommon_has_them(void **state)
{
    static const char *const layouts[] = {"us", "de,ru", "fr,gr,us(dvorak),jp", "de(neo)"};
    struct xkb_context *context = xkb_context_new(XKB_CONTEXT_NO_ENVIRONMENT_NAMES);

    for (size_t i = 0; i < FG_COUNT(layouts); i++) {
        struct xkb_keymap *keymap =
            xkb_keymap_new_from_names(context, &(struct xkb_rule_names){.layout = layouts[i]}, 0);
        assert_non_null(keymap);
        char *text = xkb_keymap_get_as_string(keymap, XKB_KEYMAP_FORMAT_TEXT_V1);
        read_afresh(text);
        for (unsigned place = 0; place < FG_KEYCODE_LIMIT * FG_XKB_COLUMNS; place++) {
            const unsigned keycode = place / FG_XKB_COLUMNS;
            const unsigned column = place % FG_XKB_COLUMNS;
            const unsigned layout = column / 2 % FG_XKB_LAYOUTS;
            const xkb_keysym_t *expected;
            const bool has =
                layout < xkb_keymap_num_layouts_for_key(keymap, keycode) &&
                xkb_keymap_key_get_syms_by_level(keymap, keycode, layout, column / 8 * 2 + column % 2, &expected);
            assert_int_equal(symbols.of[keycode][column], has ? *expected : 0);
        }
        free(text);
        xkb_keymap_unref(keymap);
    }
    xkb_context_unref(context);
}

static void numbers_groups_and_aliases(void **state)
{
    static const struct fg_xkb_symbols expected = {{[9] = {'a', 'B'}, [10] = {0, 0, 'e'}}};

    read_afresh(sample);
    assert_memory_equal(&symbols, &expected, sizeof symbols);
}

static void damaged_text_is_read_within_its_bounds(void **state)
{
    static const uint32_t none[FG_XKB_COLUMNS];
    unsigned seed = 8;

    for (int round = 0; round < 3000; round++) {
        char *text = strndup(sample, 1 + (size_t)rand_r(&seed) % sizeof sample);
        for (int i = rand_r(&seed) % 4; i; i--)
            text[(size_t)rand_r(&seed) % strlen(text)] = "<>[]{},;= 0"[rand_r(&seed) % 11];
        read_afresh(text);
        assert_memory_equal(symbols.of[0], none, sizeof none);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_keymaps_read_as_libxkbcommon_has_them),
        cmocka_unit_test(numbers_groups_and_aliases),
        cmocka_unit_test(damaged_text_is_read_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
