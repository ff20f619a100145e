#include "collector/text.h"
#include "monitor/logs/number.h"
#include "tests/unit/support.h"

static struct fg_csv_cells cells;

/* With slack around it, which holds what could be taken for a part of it. */
static struct fg_csv_text padded(const char *text)
{
    static char memory[8192];

    for (size_t i = 0; i < FG_MIN(sizeof memory, strlen(text) + 2 * (size_t)FG_CSV_SLACK); i++)
        memory[i] = "7,.\""[random_below(4)];
    return (struct fg_csv_text){memory + FG_CSV_SLACK, mempcpy(memory + FG_CSV_SLACK, text, strlen(text))};
}

static void reads_numbers_as_spreadsheets_spell_them(void **state)
{
    static const struct {
        const char *text;
        char mark;
        double number;
    } good[] = {
        {"16,5", ',', 16.5},
        {" 16.5 ", '.', 16.5},
        {"1.234,5", ',', 1234.5},
        {"1,234,567", '.', 1234567},
        {"1\u202f234,5", ',', 1234.5},
        {"1'234.5", '.', 1234.5},
        {"1,5E+03", ',', 1500},
        {"2e-3", '.', 0.002},
        {"-4", '.', -4},
        {".5", '.', 0.5},
        {"+7", '.', 7},
    };
    static const char *const bad[] = {"16,5", "0,123", "1,23,456", "1234,567", "1.2.3",
                                      "0x10", "1e",    "12 ms",    ".",        "e"};
    static const char *const missing[] = {"", " ", "NA", "nan", "#N/A"};
    double number;

    for (size_t i = 0; i < FG_COUNT(good); i++)
        assert_true(fg_csv_number(padded(good[i].text), good[i].mark, &number) && number == good[i].number);
    for (size_t i = 0; i < FG_COUNT(bad); i++)
        assert_false(fg_csv_number(padded(bad[i]), '.', &number));
    for (size_t i = 0; i < FG_COUNT(missing); i++)
        assert_true(fg_csv_number(padded(missing[i]), '.', &number) && isnan(number));
}

static void tells_the_decimal_mark_only_where_it_is_sure(void **state)
{
    static const char *const marks[][2] = {{"16,667", ""},     {"1.234", ""},      {"12", ""},
                                           {"0,667", ","},     {"16,67", ","},     {"1234.567", "."},
                                           {"1.234.567", ","}, {"1,234.567", "."}, {"1,2E5", ","}};

    for (size_t i = 0; i < FG_COUNT(marks); i++)
        assert_int_equal(fg_csv_decimal_mark(padded(marks[i][0])), *marks[i][1]);
}

static void the_quick_way_agrees_with_strtod(void **state)
{
    for (unsigned round = 0; round < 50000; round++) {
        char text[24] = "";
        const size_t length = 1 + random_below(18);
        double quick;
        double slow;
        for (size_t i = 0; i < length; i++)
            text[i] = (char)('0' + random_below(10));
        if (round % 2 && length > 1)
            text[1 + random_below((uint32_t)length - 1)] = '.';
        const bool is_damaged = round % 5 == 0;
        if (is_damaged)
            text[random_below((uint32_t)length)] = (char)(1 + random_below(255));
        if (fg_csv_plain_number(padded(text), '.', &quick))
            assert_true(fg_csv_number(padded(text), '.', &slow) && fabs(quick - slow) <= slow * 3e-16);
        else
            assert_true(is_damaged);
    }
}

/* Makes up a text, and writes it as a cell. */
static char *put_cell(char *at, char text[12], bool quotes)
{
    at = stpcpy(at, quotes ? "\"" : "");
    for (unsigned i = 0, length = random_below(12); i < length; i++) {
        *at++ = text[i] = "a1, ;\"\n"[random_below(quotes ? 7 : 4)];
        at = stpcpy(at, at[-1] == '"' ? "\"" : "");
    }
    return stpcpy(at, quotes ? "\"" : "");
}

static void splits_what_was_joined(void **state)
{
    for (unsigned round = 0; round < 2000; round++) {
        const bool quotes = round % 2;
        const unsigned count = 1 + random_below(60);
        char texts[60][12] = {};
        char line[2048];
        char *at = line;
        for (unsigned i = 0; i < count; i++)
            at = put_cell(stpcpy(at, i ? ";" : ""), texts[i], quotes);
        fg_csv_split(&cells, padded(line), ';', quotes || round % 4);
        assert_int_equal(cells.count, count);
        for (unsigned i = 0; i < count; i++) {
            assert_int_equal(fg_csv_length(fg_csv_cell(&cells, i)), strlen(texts[i]));
            assert_memory_equal(fg_csv_cell(&cells, i).start, texts[i], strlen(texts[i]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_numbers_as_spreadsheets_spell_them),
        cmocka_unit_test(tells_the_decimal_mark_only_where_it_is_sure),
        cmocka_unit_test(the_quick_way_agrees_with_strtod),
        cmocka_unit_test(splits_what_was_joined),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
