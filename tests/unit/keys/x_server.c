#include "overlay/input/x_server.h"

#include "collector/util.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

#define MIT "MIT-MAGIC-COOKIE-1"

enum { INTERNET = 0, LOCAL = 256, WILD = 65535 };

static char bytes[2000];
static size_t size;

static void add_number(size_t number)
{
    bytes[size++] = (char)(number >> 8);
    bytes[size++] = (char)number;
}

static void add_entry(size_t family, const char *const fields[4])
{
    add_number(family);
    for (int i = 0; i < 4; i++) {
        add_number(strlen(fields[i]));
        size = (size_t)(stpcpy(bytes + size, fields[i]) - bytes);
    }
}

static void fill(void)
{
    char long_name[300] = "";

    memset(long_name, 'h', sizeof long_name - 1);
    size = 0;
    add_entry(LOCAL, (const char *[]){long_name, "1", MIT, "long............"});
    add_entry(INTERNET, (const char *[]){"here", "1", MIT, "internet........"});
    add_entry(LOCAL, (const char *[]){"here", "1", "XDM-AUTHORIZATION-1", "xdm............."});
    add_entry(LOCAL, (const char *[]){"here", "10", MIT, "ten............."});
    add_entry(LOCAL, (const char *[]){"here", "1", MIT, "one............."});
    add_entry(WILD, (const char *[]){"", "2", MIT, "wild............"});
    add_entry(LOCAL, (const char *[]){"here", "", MIT, "any............."});
}

/* Its first letter, or 0. */
static char cookie_for(const char *host, int number)
{
    FILE *file = fmemopen(bytes, size, "r");
    char cookie[FG_X_COOKIE_SIZE] = "";

    assert_non_null(file);
    const bool found = fg_x_find_cookie(file, host, number, cookie);
    fclose(file);
    assert_true(found || !*cookie);
    return *cookie;
}

static void the_cookie_is_of_this_host_and_display(void **state)
{
    fill();
    assert_int_equal(cookie_for("here", 1), 'o');
    assert_int_equal(cookie_for("here", 10), 't');
    assert_int_equal(cookie_for("there", 2), 'w');
    assert_int_equal(cookie_for("here", 3), 'a');
    assert_int_equal(cookie_for("there", 1), 0);
}

static void a_cut_file_has_no_cookie_and_a_damaged_one_does_no_harm(void **state)
{
    unsigned seed = 8;

    fill();
    for (size--; size; size--)
        assert_int_equal(cookie_for("here", 3), 0);
    for (int round = 0; round < 2000; round++) {
        fill();
        for (int i = 0; i < 3; i++)
            bytes[(size_t)rand_r(&seed) % size] = (char)rand_r(&seed);
        cookie_for("here", 3);
    }
}

static void only_displays_of_this_machine_have_a_number(void **state)
{
    static const char *const others[] = {"", ":", ":x", ":1x", ":-1", ":4294967296", "host:1", "tcp/:1", "[::1]:0"};

    assert_int_equal(fg_x_display_number(":0"), 0);
    assert_int_equal(fg_x_display_number(":99.1"), 99);
    assert_int_equal(fg_x_display_number("unix:2"), 2);
    for (size_t i = 0; i < FG_COUNT(others); i++)
        assert_int_equal(fg_x_display_number(others[i]), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cookie_is_of_this_host_and_display),
        cmocka_unit_test(a_cut_file_has_no_cookie_and_a_damaged_one_does_no_harm),
        cmocka_unit_test(only_displays_of_this_machine_have_a_number),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
