#include "collector/cpu/set.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <errno.h>

static char text[FG_CPU_LIST_SIZE];

static void lists_and_masks_agree(void **state)
{
    struct fg_cpu_set list;
    struct fg_cpu_set mask;

    assert_int_equal(fg_cpu_set_parse_list(&list, "1-3,32,64-65\n"), 0);
    assert_int_equal(fg_cpu_set_parse_mask(&mask, "3,00000001,0000000e\n"), 0);
    assert_memory_equal(&list, &mask, sizeof list);
    assert_int_equal(fg_cpu_set_count(&list), 6);
    assert_int_equal(fg_cpu_set_span(&list), 66);
}

static void bad_lists_are_refused(void **state)
{
    static const char *const bad[] = {
        "", "\n", "3-1", "1,", "1,,2", "-1", "1-", "2,1", "8192", "0-99999999999999999999", "0x1"};
    struct fg_cpu_set set;

    for (size_t i = 0; i < FG_COUNT(bad); i++)
        assert_int_equal(fg_cpu_set_parse_list(&set, bad[i]), -EBADMSG);
}

static void a_masks_words_have_32_bits(void **state)
{
    struct fg_cpu_set set;

    assert_int_equal(fg_cpu_set_parse_mask(&set, "1,0,3\n"), 0);
    assert_true(fg_cpu_set_format(&set, text, sizeof text));
    assert_string_equal(text, "0-1,64");
    assert_int_equal(fg_cpu_set_parse_mask(&set, "1,,3\n"), -EBADMSG);
    assert_int_equal(fg_cpu_set_parse_mask(&set, "00000000\n"), -EBADMSG);
}

static void any_set_survives_formatting(void **state)
{
    for (int round = 0; round < 200; round++) {
        struct fg_cpu_set set = {};
        struct fg_cpu_set parsed;
        const uint32_t span = 1 + random_below(FG_CPU_LIMIT);
        for (uint32_t count = 1 + random_below(span); count; count--)
            fg_cpu_set_add(&set, random_below(span));
        assert_true(fg_cpu_set_format(&set, text, sizeof text));
        assert_int_equal(fg_cpu_set_parse_list(&parsed, text), 0);
        assert_memory_equal(&set, &parsed, sizeof set);

        for (size_t word = (span + 31) / 32, length = 0; word-- > 0; length += 9) {
            unsigned bits = 0;
            for (unsigned bit = 0; bit < 32; bit++)
                bits |= (unsigned)fg_cpu_set_has(&set, (unsigned)word * 32 + bit) << bit;
            fg_format(text + length, sizeof text - length, "%08x%c", bits, word ? ',' : '\n');
        }
        assert_int_equal(fg_cpu_set_parse_mask(&parsed, text), 0);
        assert_memory_equal(&set, &parsed, sizeof set);
    }
}

static void damaged_text_gives_an_error_or_some_cpus(void **state)
{
    for (int round = 0; round < 5000; round++) {
        struct fg_cpu_set set;
        fg_format(text, sizeof text, "%s", round % 2 ? "0-3,8,1000-1023\n" : "ff,0000ffff,00000001\n");
        mutate(text);
        const int error = (round % 2 ? fg_cpu_set_parse_list : fg_cpu_set_parse_mask)(&set, text);
        assert_true(error ? error == -EBADMSG : fg_cpu_set_count(&set) > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_masks_agree),
        cmocka_unit_test(bad_lists_are_refused),
        cmocka_unit_test(a_masks_words_have_32_bits),
        cmocka_unit_test(any_set_survives_formatting),
        cmocka_unit_test(damaged_text_gives_an_error_or_some_cpus),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
