#include "tests/unit/support.h"

#include "collector/text.h"
#include "monitor/tui/figures.h"
#include "monitor/tui/plot.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static struct fg_area blank(int width, int height)
{
    assert_true(fg_canvas_blank(&fg_canvas, width, height));
    return (struct fg_area){0, 0, width, height};
}

static void assert_shows(const wchar_t *wanted)
{
    for (int i = 0; i < fg_canvas.width * fg_canvas.height; i++)
        if (fg_canvas.cells[i].character)
            assert_int_equal(fg_canvas.cells[i].character, *wanted++);
    assert_int_equal(*wanted, 0);
}

static void text_is_cut_between_characters(void **state)
{
    struct fg_area line = blank(10, 1);

    fg_paint_left(&line, 4, FG_INK_PLAIN, "日本語");
    fg_paint_right(&line, 6, FG_INK_PLAIN, "\033\xff語");
    assert_shows(L"日…   ??語");
    fg_paint_cell(1, 0, FG_INK_PLAIN, 'a', 'a');
    fg_paint_cell(8, 0, FG_INK_PLAIN, 'b', 'b');
    assert_shows(L" a…   ??b ");
}

static void any_text_anywhere_leaves_whole_printable_characters(void **state)
{
    static const char *const pieces[] = {"a", " ", "語", "\033", "\xc2\x9b", "\xe8\xaa", "e\xcc\x81", "\n", "😀"};
    unsigned seed = 1;

    blank(12, 4);
    for (int round = 0; round < 5000; round++) {
        struct fg_area area = {rand_r(&seed) % 16 - 2, rand_r(&seed) % 6 - 1, rand_r(&seed) % 16, rand_r(&seed) % 3};
        char text[64] = "";
        char *end = text;
        for (int left = rand_r(&seed) % 12; left; left--)
            end = stpcpy(end, pieces[(size_t)rand_r(&seed) % FG_COUNT(pieces)]);
        if (round % 2)
            fg_paint_wrapped(&area, FG_INK_PLAIN, text);
        else
            fg_paint_right(&area, area.width, FG_INK_PLAIN, text);
        for (int i = 0; i < 12 * 4;) {
            const int width = wcwidth((wchar_t)fg_canvas.cells[i].character);
            assert_in_range(width, 1, 12 - i % 12);
            assert_true(width == 1 || !fg_canvas.cells[i + 1].character);
            i += width;
        }
    }
}

static void a_graph_tells_zero_from_missing(void **state)
{
    const struct fg_plot plot = {(const float[]){NAN, NAN, 0, 2, 4, 99}, 6, 4, FG_INK_CPU, nullptr};

    fg_paint_plot(blank(4, 1), &plot);
    assert_shows(L"  ⣠⣿");
    fg_canvas.glyphs = FG_GLYPHS_BLOCKS;
    fg_paint_plot(blank(6, 1), &plot);
    assert_shows(L"  ▁▄██");
    fg_canvas.glyphs = FG_GLYPHS_BRAILLE;
}

static void numbers_are_rounded_as_printf_does(void **state)
{
    unsigned seed = 2;
    char wanted[FG_VALUE_TEXT_SIZE];

    for (int round = 0; round < 50000; round++) {
        const double number = (rand_r(&seed) % 200000 - 1000) / (round % 3 ? 1000.0 : 8.0);
        fg_format(wanted, sizeof wanted, "%.*f", round % 4, number);
        assert_string_equal(fg_number_text(number, round % 4).text, wanted);
    }
}

static void figures_are_short(void **state)
{
    assert_string_equal(fg_size_text(999).text, "999");
    assert_string_equal(fg_size_text(1000).text, "0.98K");
    assert_string_equal(fg_size_text(NAN).text, "-");
    assert_string_equal(fg_count_text(999600).text, "1.00M");
    assert_string_equal(fg_duration_text(3599).text, "59:59");
    assert_string_equal(fg_metric_text(16000, FG_RAM_USED_MIB).text, "15.6 GiB");
    assert_string_equal(fg_metric_text(0.5, FG_DISK_READ_MIB_PER_S).text, "512 KiB/s");
    assert_string_equal(fg_metric_text(NAN, FG_CPU_TEMP_C).text, "-");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_cut_between_characters),
        cmocka_unit_test(any_text_anywhere_leaves_whole_printable_characters),
        cmocka_unit_test(a_graph_tells_zero_from_missing),
        cmocka_unit_test(numbers_are_rounded_as_printf_does),
        cmocka_unit_test(figures_are_short),
    };

    return !setlocale(LC_CTYPE, "C.UTF-8") || cmocka_run_group_tests(tests, nullptr, nullptr);
}
