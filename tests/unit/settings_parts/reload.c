#include "overlay/core/reload.h"
#include "collector/clock.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FILE_PATH "/frameglass/frameglass.ini"
#define POLL_NS (5 * FG_MS)
#define PATIENCE_NS (20 * FG_SECOND)

static struct fg_link shared;
static struct fg_reload *reload;
static struct fg_event noticed;
static char notices[8][FG_PROBLEM_SIZE];

FG_PRINTF(1, 2) static void notify(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): clang-tidy 14 errs on all but the first file */
    vsnprintf(notices[fg_event_count(&noticed) % FG_COUNT(notices)], sizeof *notices, format, arguments);
    va_end(arguments);
    fg_event_signal(&noticed);
}

static void start(void)
{
    static struct fg_settings first;
    struct fg_load load = {.around = &shared.surroundings};

    memset(&first, 0, sizeof first);
    noticed.count = 0;
    shared.notify = notify;
    shared.surroundings = (struct fg_surroundings){.config_home = scratch, .options = "corners=7"};
    fg_settings_load(&first, &load);
    shared.first_settings = &first;
    shared.first_record = load.record;
    reload = fg_reload_create_polling(&shared, POLL_NS);
    assert_non_null(reload);
}

static void replace(const char *path, const char *text)
{
    char from[PATH_MAX];

    scratch_write("/new", text);
    fg_format(from, sizeof from, "%s", scratch_path("/new"));
    assert_int_equal(rename(from, scratch_path(path)), 0);
}

static const struct fg_settings *await_margin(int margin)
{
    for (const int64_t deadline = fg_now() + PATIENCE_NS;;) {
        const uint32_t seen = fg_event_count(&shared.wake);
        const struct fg_settings *settings = fg_reload_take(reload);
        assert_true(!settings || settings->look.corners == 7);
        if (settings && settings->look.margin == margin)
            return settings;
        assert_true(fg_event_wait(&shared.wake, seen, deadline));
    }
}

static void await_notice(uint32_t number, const char *text)
{
    assert_true(fg_event_reach(&noticed, number, fg_now() + PATIENCE_NS));
    assert_non_null(strstr(notices[number - 1], text));
}

static void every_way_of_saving_is_followed(void **state)
{
    start();
    scratch_write(FILE_PATH, "margin=1");
    await_margin(1);
    replace(FILE_PATH, "margin=2");
    await_margin(2);
    assert_int_equal(truncate(scratch_path(FILE_PATH), 0), 0);
    await_margin(10);
    scratch_write("/target", "margin=3");
    assert_true(!unlink(scratch_path(FILE_PATH)) && !symlink("../target", scratch_path(FILE_PATH)));
    await_margin(3);
    replace("/target", "margin=4");
    await_margin(4);
    assert_int_equal(unlink(scratch_path("/target")), 0);
    await_margin(10);
    fg_reload_destroy(reload);
}

static void a_new_problem_holds_the_file_back_and_an_old_one_does_not(void **state)
{
    scratch_write(FILE_PATH, "what is this\nmargin=1");
    start();
    assert_int_equal(shared.first_settings->look.margin, 1);
    replace(FILE_PATH, "margin=2\nwhat is this\n[other]\nscale=9");
    await_margin(2);
    replace(FILE_PATH, "margin=3\nwhat is this\nand this");
    await_notice(1, "/frameglass.ini:3: this line is not");
    assert_null(fg_reload_take(reload));
    replace(FILE_PATH, "margin=4\ngpu_counters=yes");
    assert_false(await_margin(4)->gpu_counters);
    await_notice(2, "gpu_counters: the change takes effect when the game is next started");
    replace(FILE_PATH, "margin=5\ngpu_counters=yes");
    await_margin(5);
    fg_reload_destroy(reload);
    assert_int_equal(fg_event_count(&noticed), 2);
}

static void settings_are_whole_while_the_file_is_rewritten(void **state)
{
    char text[64];

    scratch_write(FILE_PATH, "");
    start();
    for (int round = 1; round <= 60; round++) {
        fg_format(text, sizeof text, "margin=%d\noffset_x=%d", round, round);
        replace(FILE_PATH, text);
        usleep(random_below(POLL_NS / 1000));
        const struct fg_settings *settings = round < 60 ? fg_reload_take(reload) : await_margin(round);
        assert_true(!settings || settings->look.offset_x == settings->look.margin);
    }
    fg_reload_destroy(reload);
    assert_int_equal(fg_event_count(&noticed), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_of_saving_is_followed),
        scratch_test(a_new_problem_holds_the_file_back_and_an_old_one_does_not),
        scratch_test(settings_are_whole_while_the_file_is_rewritten),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
