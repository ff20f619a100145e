/* The table of processes on generated trees, whose time is their uptime file. */
#include "tests/unit/support.h"

#include "collector/process/control.h"
#include "collector/process/ids.h"
#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ALL_DETAILS = 2 * FG_DETAIL_THREADS - 1, KERNEL_FLAG = 0x200000 };

struct made {
    int id, parent, ticks, start, nice, threads, flags;
    const char *name, *state;
};

static struct fg_process_table *table;
static struct fg_process_list list;

static int tear_down(void **state)
{
    fg_process_table_destroy(table);
    table = nullptr;
    fg_process_list_finish(&list);
    return scratch_destroy(state);
}

static void put(int id, const char *file, const char *text)
{
    char path[64];

    fg_format(path, sizeof path, "/proc/%d/%s", id, file);
    scratch_write(path, text);
}

static char *stat_text(struct made made)
{
    static char text[FG_STAT_SIZE];

    fg_format(text, sizeof text,
              "%d (%s) %s %d 1 1 0 -1 %d 9 9 9 9 %d 0 7 7 20 %d %d 0 %d 999 10 1 1 1 1 1 1 1 1 1 1 1 1 1 17 0 0 0\n",
              made.id, made.name ? made.name : "plain", made.state ? made.state : "S", made.parent, made.flags,
              made.ticks, made.nice, FG_MAX(made.threads, 1), made.start);
    return text;
}

#define MAKE(id_, ...) put(id_, "stat", stat_text((struct made){.id = (id_), __VA_ARGS__}))

static void put_thread(int process, int id, const char *name, const char *schedstat)
{
    char file[32];

    fg_format(file, sizeof file, "task/%d/stat", id);
    put(process, file, stat_text((struct made){.id = id, .name = name}));
    fg_format(file, sizeof file, "task/%d/schedstat", id);
    put(process, id == process ? "schedstat" : file, schedstat);
}

static void update_with(int uptime_s, const struct fg_process_wish *wish)
{
    char text[32];

    fg_format(text, sizeof text, "%d.00 1.00\n", uptime_s);
    scratch_write("/proc/uptime", text);
    table = table ? table : fg_process_table_create(&(struct fg_scope){.root = scratch});
    fg_process_table_update(table, wish);
    fg_process_table_publish(table, &list);
}

static void update(int uptime_s)
{
    update_with(uptime_s, &(struct fg_process_wish){.of_all = ALL_DETAILS});
}

static const struct fg_process *row(int id)
{
    assert_non_null(fg_process_list_find(&list, id));
    return fg_process_list_find(&list, id);
}

/* cmocka's own takes NaN for equal to anything. */
#define assert_near(value, expected) assert_true(fabs((double)(value) - (expected)) < 0.01)

static void every_column_comes_from_files(void **state)
{
    scratch_write("/etc/passwd", "broken\nroot:x:0:0::/:/bin/sh\nten:x:10000:1::/:\nada:x:1000:0::/:/bin/sh\n");
    MAKE(7, .parent = 1, .ticks = 100, .nice = -5, .name = "a) R (b\n\033", .state = "D");
    put(7, "status", "Name:\tx\nUid:\t0\t1000\t0\t0\nCpus_allowed_list:\t0-3,8\n");
    put(7, "statm", "900 25 1 1 0 1 0\n");
    put(7, "io", "rchar: 5\nread_bytes: 1000\nwrite_bytes: 0\ncancelled_write_bytes: 77\n");
    put(7, "schedstat", "1000000000 500 3\n");
    put(7, "cmdline", "/bin/game\n--x\033[2J ");
    update(100);
    assert_true(isnan(row(7)->cpu_pct) && isnan(row(7)->wait_pct) && isnan(row(7)->read_bytes_per_s));

    MAKE(7, .parent = 1, .ticks = 150, .nice = -5, .name = "a) R (b\n\033", .state = "D");
    put(7, "io", "rchar: 5\nread_bytes: 5000\nwrite_bytes: 600\ncancelled_write_bytes: 77\n");
    put(7, "schedstat", "1500000000 200000500 4\n");
    update(102);
    assert_string_equal(row(7)->name, "a) R (b??");
    assert_string_equal(row(7)->user, "ada");
    assert_string_equal(row(7)->affinity, "0-3,8");
    assert_true(row(7)->parent == 1 && row(7)->nice == -5 && row(7)->state == 'D' && row(7)->affinity_count == 5);
    assert_near(row(7)->cpu_pct, 25);
    assert_near(row(7)->cpu_s, 1.5);
    assert_near(row(7)->wait_pct, 10);
    assert_near(row(7)->ram_bytes, 25.0 * getpagesize());
    assert_near(row(7)->read_bytes_per_s, 2000);
    assert_near(row(7)->write_bytes_per_s, 300);
    assert_int_equal(row(7)->recent_pct, 25);
    for (int tries = 0; !row(7)->command && tries < 1000; tries++)
        update(102);
    assert_string_equal(row(7)->command, "/bin/game --x?[2J");
}

static void what_cannot_be_read_is_missing(void **state)
{
    MAKE(5, .ticks = 1);
    MAKE(6, .flags = KERNEL_FLAG, .name = "kworker/u8:1-events_unbound");
    MAKE(8, .state = "Z", .threads = 3);
    put(9, "stat", "9 (torn) S 1");
    put(10, "comm", "gone before its stat file was read\n");
    update(1);
    update(2);
    assert_true(list.count == 3 && !list.error);
    assert_near(row(5)->cpu_pct, 0);
    assert_true(isnan(row(5)->wait_pct) && isnan(row(5)->read_bytes_per_s) && isnan(row(5)->write_bytes_per_s));
    assert_true(row(5)->owner == FG_NO_OWNER && !row(5)->user && !row(5)->affinity_count);
    assert_true(row(6)->is_kernel && isnan(row(6)->ram_bytes) && isnan(row(8)->ram_bytes));
    assert_string_equal(row(6)->name, "kworker/u8:1-events_unbound");
    update(2);
    assert_true(isnan(row(5)->cpu_pct)); /* no time has passed */
}

static void a_reused_id_starts_afresh(void **state)
{
    MAKE(5, .ticks = 10, .start = 50, .name = "old");
    put(5, "io", "read_bytes: 100\nwrite_bytes: 100\n");
    update(10);
    MAKE(5, .ticks = 40, .start = 1020, .name = "new");
    put(5, "io", "read_bytes: 300\nwrite_bytes: 0\n");
    MAKE(6, .ticks = 9000, .start = 20, .name = "was hidden");
    update(11);
    assert_string_equal(row(5)->name, "new");
    assert_near(row(5)->cpu_pct, 40);
    assert_near(row(5)->read_bytes_per_s, 300);
    assert_true(isnan(row(6)->cpu_pct));
}

static void the_wait_is_the_sum_of_the_threads(void **state)
{
    MAKE(20, .threads = 3);
    put_thread(20, 20, "main", "0 0 1\n");
    put_thread(20, 21, "render", "0 1000000000 1\n");
    put_thread(20, 22, "leaves", "0 90000000000 1\n");
    update(10);
    put_thread(20, 20, "main", "100000000 200000000 2\n");
    put_thread(20, 21, "render", "500000000 1900000000 2\n");
    put_thread(20, 23, "comes", "10000000 50000000 1\n");
    assert_false(remove(scratch_path("/proc/20/task/22/stat")) || remove(scratch_path("/proc/20/task/22/schedstat")) ||
                 remove(scratch_path("/proc/20/task/22")));
    update(11);
    assert_near(row(20)->wait_pct, 20 + 90 + 5);
    assert_int_equal(row(20)->listed_count, 3);
    const struct fg_process *render = &list.threads[row(20)->first_listed + 1];
    assert_true(render->id == 21 && render->parent == 20 && render->is_thread);
    assert_string_equal(render->name, "render");
    assert_near(render->cpu_pct, 50);

    put_thread(20, 21, "render", "510000000 4900000000 3\n"); /* a wait of 3 s has ended */
    update(12);
    assert_near(row(20)->wait_pct, 100);
}

static void a_rate_never_spans_a_time_when_it_was_not_read(void **state)
{
    const struct fg_process_wish watching = {.of_watched = FG_DETAIL_IO, .watched_count = 1, .watched = {5}};

    MAKE(5, .ticks = 0);
    put(5, "io", "read_bytes: 0\nwrite_bytes: 0\n");
    update_with(1, &watching);
    put(5, "io", "read_bytes: 9000\nwrite_bytes: 0\n");
    update_with(2, &(struct fg_process_wish){});
    assert_true(isnan(row(5)->read_bytes_per_s));
    update_with(3, &watching);
    assert_true(isnan(row(5)->read_bytes_per_s));
    update_with(4, &watching);
    assert_near(row(5)->read_bytes_per_s, 0);
}

static void the_busiest_are_read_before_they_are_in_view(void **state)
{
    for (int second = 1; second <= 2; second++) {
        for (int id = 1; id <= 5; id++) {
            MAKE(id, .ticks = id * second);
            put(id, "status", "Uid:\t4\t4\t4\t4\n");
        }
        update_with(second, &(struct fg_process_wish){.of_watched = FG_DETAIL_OWNER, .busiest = 2});
    }
    for (int id = 1; id <= 5; id++)
        assert_int_equal(row(id)->owner, id > 3 ? 4 : FG_NO_OWNER);
}

static void a_tree_with_no_proc_says_so_and_a_capture_is_never_acted_on(void **state)
{
    struct fg_grip grip = {};

    table = fg_process_table_create(&(struct fg_scope){.root = scratch});
    fg_process_table_update(table, &(struct fg_process_wish){});
    fg_process_table_publish(table, &list);
    assert_true(list.error == -ENOENT && !list.count);
    MAKE(getpid(), .ticks = 0);
    update(1);
    assert_int_equal(list.error, 0);
    assert_int_equal(fg_grip_take(&grip, &(struct fg_scope){.root = scratch}, row(getpid())), -EROFS);
    assert_int_equal(fg_grip_signal(&grip, 0), -ESRCH);
}

static void damaged_files_give_no_wild_number(void **state)
{
    static const char *const files[][2] = {{"io", "read_bytes: 4096\nwrite_bytes: 8192\n"},
                                           {"schedstat", "123456 7890 12\n"},
                                           {"statm", "900 25 1 1 0 1 0\n"},
                                           {"status", "Uid:\t1\t2\t3\t4\nCpus_allowed_list:\t0-3,8\n"},
                                           {"../../etc/passwd", "a:x:2:0::/:\nb:x:3:0::/:\n"}};
    char text[FG_STAT_SIZE];

    scratch_write("/etc/passwd", "");
    for (int round = 1; round < 200; round++) {
        fg_format(text, sizeof text, "%s", stat_text((struct made){.id = 3, .ticks = round, .nice = -3}));
        if (random_below(2))
            mutate(text);
        put(3, "stat", text);
        for (size_t i = 0; i < FG_COUNT(files); i++) {
            fg_format(text, sizeof text, "%s", files[i][1]);
            mutate(text);
            put(3, files[i][0], text);
        }
        update(round);
        for (const struct fg_process *seen = list.processes; seen < list.processes + list.count; seen++) {
            assert_false(seen->cpu_pct < 0 || seen->wait_pct < 0 || seen->read_bytes_per_s < 0 || seen->ram_bytes < 0);
            assert_true(seen->id == 3 && seen->parent >= 0 && abs(seen->nice) <= 20 && seen->state >= '?');
            assert_null(strpbrk(seen->name, "\n\t"));
        }
    }
}

static void merging_keeps_order_and_contents(void **state)
{
    struct item {
        pid_t id;
        int mark;
    } *items = nullptr;
    struct fg_ids ids = {};
    bool has[300] = {};
    size_t count = 0;
    size_t expected = 0;
    int error = 0;

    for (int round = 0; round < 50; round++) {
        ids.count = 0;
        for (pid_t id = 1; id < (pid_t)FG_COUNT(has); id += (pid_t)random_below(60))
            fg_ids_add(&ids, id);
        items = fg_merge_ids(items, &count, sizeof *items, &ids, &error);
        expected += ids.count;
        assert_true(!error && count == expected);
        for (size_t i = 0; i < count; i++) {
            assert_true(!i || items[i - 1].id < items[i].id);
            assert_int_equal(items[i].mark, has[items[i].id] ? items[i].id : 0);
            items[i].mark = items[i].id;
            has[items[i].id] = true;
        }
    }
    free(items);
    fg_ids_finish(&ids);
}

#define tree_test(function) cmocka_unit_test_setup_teardown(function, scratch_create, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(every_column_comes_from_files),
        tree_test(what_cannot_be_read_is_missing),
        tree_test(a_reused_id_starts_afresh),
        tree_test(the_wait_is_the_sum_of_the_threads),
        tree_test(a_rate_never_spans_a_time_when_it_was_not_read),
        tree_test(the_busiest_are_read_before_they_are_in_view),
        tree_test(a_tree_with_no_proc_says_so_and_a_capture_is_never_acted_on),
        tree_test(damaged_files_give_no_wild_number),
        cmocka_unit_test(merging_keeps_order_and_contents),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
