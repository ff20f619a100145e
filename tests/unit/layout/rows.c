#include "collector/settings/layout.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <string.h>

static struct fg_cell cells[FG_ROW_CELL_LIMIT];
static char error[256];

static unsigned parse(const char *row)
{
    return fg_layout_parse_row(row, cells, error, sizeof error);
}

static void options_come_in_any_order_case_and_spelling(void **state)
{
    assert_int_equal(parse(" GPU_load_pct warn=50,90 Color=#2e9762 bar label=\"a | \\\"b\\\"\" gpu=1 max=80|fps \nx"),
                     2);
    assert_true(cells->metric == FG_GPU_LOAD_PCT && cells->form == FG_AS_BAR && cells->gpu == 1 && cells->max == 80);
    assert_true(cells->colour == 0x2e9762 && cells->warn[0] == 50 && cells->warn[1] == 90);
    assert_string_equal(cells->label, "a | \"b\"");
    assert_true(cells[1].metric == FG_FPS && !cells[1].has_label && cells[1].gpu == -1);
}

static void spaces_and_colours_are_as_in_the_rest_of_the_file(void **state)
{
    assert_int_equal(
        parse("fps label = GPU warn=60, 30 colours = #0f0, 0xffff00, ff0000 | text= \"a\" | fps label= bar"), 3);
    assert_true(cells->warn[1] == 30 && cells->colours[0] == 0x00ff00 && cells->colours[1] == 0xffff00);
    assert_true(!strcmp(cells->label, "GPU") && !strcmp(cells[1].text, "a"));
    assert_true(cells[2].has_label && !*cells[2].label && cells[2].form == FG_AS_BAR);
}

static void every_metric_can_be_shown(void **state)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        assert_int_equal(parse(fg_metrics[id].name), 1);
        assert_int_equal(cells->metric, id);
    }
}

static void events_are_found_by_their_metrics(void **state)
{
    char names[FG_NAMED_LIST_SIZE] = "cs,page-faults";
    const char *rows = "page-faults_per_s | gl_draw-calls_per_frame\n\"cpu/event=0x3c/_count\" graph\n";

    fg_layout_add_named(rows, FG_NAMED_CPU, names);
    assert_string_equal(names, "cs,page-faults,cpu/event=0x3c/");
    fg_layout_add_named(rows, FG_NAMED_GPU, names);
    assert_string_equal(names, "cs,page-faults,cpu/event=0x3c/,draw-calls");
}

static void warnings_rise_or_fall(void **state)
{
    assert_int_equal(parse("gpu_temp_c warn=70,85 | fps warn=60,30"), 2);
    assert_true(fg_cell_level(cells, 69) == 0 && fg_cell_level(cells, 70) == 1 && fg_cell_level(cells, 85) == 2);
    assert_true(fg_cell_level(cells + 1, 60) == 0 && fg_cell_level(cells + 1, 30) == 1);
    assert_int_equal(fg_cell_level(cells + 1, 29), FG_LEVEL_CRITICAL);
}

static void a_bad_row_is_told_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"gpu_tmp_c", "did you mean gpu_temp_c"},
        {"disk_red_mib_per_s", "did you mean disk_read_mib_per_s"},
        {"clok", "did you mean clock"},
        {"fps lable=x", "did you mean label"},
        {"fps frame_ms", "| stands between cells"},
        {"fps |", "empty"},
        {"", "empty"},
        {"text", "text=\"...\""},
        {"text=\"open", "not closed"},
        {"label=GPU fps", "starts with what it shows"},
        {"file=notes.txt", "must start with /"},
        {"fps gpu=1", "gpu does not apply to fps"},
        {"clock graph", "graph does not apply to clock"},
        {"clock format=%s", "without %s"},
        {"fps warn=60,60", "two different numbers"},
        {"fps warn=nan,1", "two different numbers"},
        {"fps colour=12345", "RRGGBB"},
        {"fps colours=111111,222222,333333", "needs warn="},
        {"fps max=0", "above 0"},
        {"a,b_per_s", "no one event"},
        {"fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps|fps", "16 cells at most"},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++)
        if (parse(cases[i][0]) || !strstr(error, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error);
}

static void any_text_survives_its_quotes(void **state)
{
    for (int round = 0; round < 500; round++) {
        char text[60] = "";
        char row[200] = "text=\"";
        char *end = row + strlen(row);
        for (unsigned i = 0, length = random_below(sizeof text); i < length; i++) {
            text[i] = "\"\\| =#a,\xd0\xb6"[random_below(10)];
            if (strchr("\"\\", text[i]))
                *end++ = '\\';
            *end++ = text[i];
        }
        memcpy(end, "\"|fps", sizeof "\"|fps");
        assert_int_equal(parse(row), 2);
        assert_string_equal(cells->text, text);
    }
}

static void any_row_is_read_or_refused_in_printable_words(void **state)
{
    static const char *const pieces[] = {"fps",  " ",  " ", "|",     "\"",      "\\",       "=",     "text=", " bar",
                                         "1,2",  "\t", "%", "\033[", " label=", " format=", "clock", "gl_",   "_per_s",
                                         "\xff", ",",  "#", "cores", " warn=",  " colour=", "00ff00"};
    unsigned read = 0;

    for (int round = 0; round < 2000; round++) {
        char row[400];
        char *end = stpcpy(row, round % 2 ? "fps" : "");
        for (unsigned i = random_below(round % 7 ? 5 : 40); i; i--)
            end = stpcpy(end, pieces[random_below(FG_COUNT(pieces))]);
        read += parse(row) > 0;
        assert_int_equal(fg_layout_check_row(row, error, sizeof error), !*error);
        assert_null(strpbrk(error, "\033\t\n"));
    }
    assert_in_range(read, 100, 1900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_come_in_any_order_case_and_spelling),
        cmocka_unit_test(spaces_and_colours_are_as_in_the_rest_of_the_file),
        cmocka_unit_test(every_metric_can_be_shown),
        cmocka_unit_test(events_are_found_by_their_metrics),
        cmocka_unit_test(warnings_rise_or_fall),
        cmocka_unit_test(a_bad_row_is_told_its_cause),
        cmocka_unit_test(any_text_survives_its_quotes),
        cmocka_unit_test(any_row_is_read_or_refused_in_printable_words),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
