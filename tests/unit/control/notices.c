#include "overlay/core/notices.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <unistd.h>

static int ends[2];

/* Valid until the next call. */
static const char *written(void)
{
    static char text[4096];

    fg_notices_write_now();
    const ssize_t length = read(ends[0], text, sizeof text - 1);
    text[FG_MAX(length, 0)] = 0;
    return text;
}

static void lines_go_on_for_as_long_as_they_are_written(void **state)
{
    char wanted[64];

    for (int number = 1000; number > 0; number -= 9) { /* so that shorter lines take the places of longer ones */
        fg_notify("%d", number);
        fg_format(wanted, sizeof wanted, "frameglass: %d\n", number);
        assert_string_equal(written(), wanted);
    }
}

static void those_that_wait_are_kept_when_more_come(void **state)
{
    int count = 0;

    for (int number = 0; number < 40; number++)
        fg_notify("%d", number);
    for (const char *line = written(); *line; line = fg_next_line(line)) {
        char wanted[64];
        fg_format(wanted, sizeof wanted, "frameglass: %d\n", count++);
        assert_true(fg_starts_with(line, wanted));
    }
    assert_int_equal(count, 16);
    fg_notify("again");
    assert_string_equal(written(), "frameglass: again\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_go_on_for_as_long_as_they_are_written),
        cmocka_unit_test(those_that_wait_are_kept_when_more_come),
    };

    if (pipe2(ends, O_NONBLOCK) || dup2(ends[1], STDERR_FILENO) < 0)
        return 1;
    fg_notices_init();
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
