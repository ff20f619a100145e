#include "overlay/hud/facts.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "overlay/hud/wine.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT "%a %F %T %z %Z %j"

static void local_time_is_that_of_libc(void **state)
{
    static const char *const zones[] = {"Europe/Dublin",
                                        ":America/Sao_Paulo",
                                        "Australia/Lord_Howe",
                                        "Asia/Kathmandu",
                                        "America/Nuuk",
                                        "Africa/Casablanca",
                                        "",
                                        "JST-9",
                                        "<+0330>-3:30",
                                        "CET-1CEST,M3.5.0,M10.5.0/3",
                                        "NZST-12NZDT,M9.5.0,M4.1.0/3",
                                        "AAA3BBB,J60/-1,300/26"};

    for (size_t i = 0; i < FG_COUNT(zones); i++) {
        setenv("TZ", zones[i], 1);
        tzset();
        if (strchr(zones[i], '/') && !strchr(zones[i], ',') && access("/usr/share/zoneinfo/Europe", F_OK))
            continue;
        for (int round = 0; round < 1500; round++) {
            const time_t instant = 1700000000 + 900 * (time_t)random_below(1000000) - round % 2;
            const struct fg_zone zone = fg_zone_at(zones[i], instant);
            char ours[64];
            char theirs[64];
            fg_zone_format(&zone, instant, FORMAT, ours, sizeof ours);
            strftime(theirs, sizeof theirs, FORMAT, localtime(&instant));
            assert_string_equal(ours, theirs);
        }
    }
    assert_int_equal(fg_zone_at("CET-1CEST,M3.5.0,M10.5.0/3", 1743296399).offset_s, 3600);
    assert_int_equal(fg_zone_at("CET-1CEST,M3.5.0,M10.5.0/3", 1743296400).offset_s, 7200);
}

static void a_damaged_zone_is_read_within_its_bounds(void **state)
{
    static char file[8192];
    const ssize_t size = fg_read_part("/usr/share/zoneinfo/Europe/Berlin", 0, file, sizeof file);

    for (int round = 0; round < 500; round++) {
        char rule[] = "<-03>3:30<-02>,M3.5.0/-2,J300/25:00:01";
        mutate(rule);
        assert_in_range(fg_zone_at(rule, 1800000000).offset_s + 700000, 0, 1400000);
        if (size <= 0)
            continue;
        FILE *damaged = fopen(scratch_path("/zone"), "we");
        fwrite(file, 1, round % 2 ? (size_t)size : random_below((uint32_t)size), damaged);
        fseek(damaged, (long)random_below((uint32_t)size), SEEK_SET);
        fputc((int)random_below(256), damaged);
        fclose(damaged);
        assert_true(strlen(fg_zone_at(scratch_path("/zone"), 1800000000).name) < 16);
    }
}

static const char *version_with(const char *library)
{
    static char version[64];
    char maps[1024];

    fg_format(maps, sizeof maps, "1000-2000 r-xp 0 08:01 5  /lib/libc.so.6\n3000-4000 r-xp 0 08:01 6  %s\n",
              scratch_path(library));
    fg_wine_version(maps, version, sizeof version);
    return version;
}

static void wine_and_proton_are_known_by_their_files(void **state)
{
    static char library[20000];

    assert_string_equal(version_with("/libother.so"), "");
    assert_string_equal(version_with("/gone/ntdll.so"), "Wine");
    for (size_t at = 16300; at < 16400; at++) { /* across the end of a read */
        memset(library, 'x', at);
        fg_format(library + at, 64, "wine-preloader wine-9.22 (Staging)");
        scratch_write("/My Proton/files/lib64/wine/x86_64-unix/ntdll.so", library);
        assert_string_equal(version_with("/My Proton/files/lib64/wine/x86_64-unix/ntdll.so"), "Wine 9.22");
    }
    scratch_write("/My Proton/proton", "#!");
    assert_string_equal(version_with("/My Proton/files/lib64/wine/x86_64-unix/ntdll.so"), "Wine 9.22");
    scratch_write("/My Proton/version", "1733000000 proton-9.0-4\n");
    assert_string_equal(version_with("/My Proton/files/lib64/wine/x86_64-unix/ntdll.so"), "Proton 9.0-4");
    scratch_write("/My Proton/version", "1733000000 GE-Proton9-20\n");
    assert_string_equal(version_with("/My Proton/files/lib64/wine/x86_64-unix/ntdll.so"), "GE-Proton9-20");
}

/* Each update is a second after the last. */
static void await_line(struct fg_fact_finder *finder, const char *text)
{
    static int64_t seconds;

    for (int tries = 0; !finder->facts.line_count || strcmp(finder->facts.lines->text, text) != 0; tries++) {
        assert_true(tries < 20000);
        usleep(1000);
        seconds++;
        fg_facts_update(finder, fg_now() + seconds * FG_SECOND, 60 * seconds);
    }
}

static void a_first_line_is_followed_and_no_file_holds_it_up(void **state)
{
    static struct fg_settings settings;
    struct fg_fact_finder finder = {};

    fg_format(settings.look.rows, FG_ROWS_SIZE, "file=%s/text | file=%s/fifo | file=%s/huge | file=/dev/zero | clock\n",
              scratch, scratch, scratch);
    scratch_write("/text", "\xef\xbb\xbfone\ttwo\r\nthree\n");
    scratch_write("/huge", "big\n");
    assert_int_equal(truncate(scratch_path("/huge"), INT64_C(1) << 33) | mkfifo(scratch_path("/fifo"), 0600), 0);
    struct fg_design *design = fg_design_create(&settings);
    fg_facts_init(&finder, design);
    await_line(&finder, "one two");
    assert_true(!finder.facts.lines[1].is_read && !finder.facts.lines[3].is_read);
    assert_string_equal(finder.facts.lines[2].text, "big");
    scratch_write("/text", "changed");
    await_line(&finder, "changed");
    fg_facts_finish(&finder);
    free(design);
}

static struct fg_event released, finished;

static void block(void *data)
{
    fg_event_signal(&finished);
    fg_event_reach(&released, 1, FG_NEVER);
}

static void note_finish(void *data)
{
    fg_event_signal(&finished);
}

static void a_chore_that_blocks_is_left_to_end_by_itself(void **state)
{
    struct fg_chore *chore = fg_chore_create(1, block, note_finish, nullptr);

    fg_chore_start(chore);
    fg_event_reach(&finished, 1, FG_NEVER);
    assert_null(fg_chore_data(chore));
    fg_chore_destroy(chore);
    assert_int_equal(fg_event_count(&finished), 1);
    fg_event_signal(&released);
    assert_true(fg_event_reach(&finished, 2, fg_now() + 20 * FG_SECOND));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_time_is_that_of_libc),
        cmocka_unit_test(a_damaged_zone_is_read_within_its_bounds),
        cmocka_unit_test(wine_and_proton_are_known_by_their_files),
        cmocka_unit_test(a_first_line_is_followed_and_no_file_holds_it_up),
        cmocka_unit_test(a_chore_that_blocks_is_left_to_end_by_itself),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_destroy);
}
