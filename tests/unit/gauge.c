/* Reading a number or a line from a file. */
#include "collector/gauge.h"
#include "tests/unit/support.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void a_number_is_read_whole_or_not_at_all(void **state)
{
    for (int round = 0; round < 1000; round++) {
        char text[] = "-123456789012345678\n";
        int64_t number = 0;
        char *end;
        mutate(text);
        scratch_write("/number", text);
        const int error = fg_read_number(nullptr, &(struct fg_scope){.root = scratch}, &number, "/number");
        errno = 0;
        const long long expected = strtoll(text, &end, 10);
        const bool whole = end > text && !errno && !end[strspn(end, " \t\n")];
        if (error)
            assert_true(error == -EBADMSG && (!whole || isspace(*text)));
        else
            assert_true(whole && number == expected);
    }
}

static void a_line_is_printable_and_trimmed(void **state)
{
    for (int round = 0; round < 500; round++) {
        char text[] = " Package id 0 \r\nmore\n";
        char line[32];
        mutate(text);
        scratch_write("/line", text);
        const int error = fg_read_line(nullptr, &(struct fg_scope){.root = scratch}, line, sizeof line, "/line");
        assert_int_equal(error, *line ? 0 : -EBADMSG);
        assert_null(strpbrk(line, "\t\r\n"));
        assert_true(error || (*line != ' ' && line[strlen(line) - 1] != ' '));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_number_is_read_whole_or_not_at_all),
        scratch_test(a_line_is_printable_and_trimmed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
