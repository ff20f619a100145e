/* A process's memory, activity and threads. */
#include "collector/process/stat.h"
#include "collector/text.h"
#include "tests/unit/sources/system_files.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void resident_memory_is_in_pages(void **state)
{
    sample_machine(&fg_process_source, nullptr);
    assert_value(FG_GAME_RAM_MIB, getpagesize() / 4096.0);
    assert_missing(FG_GAME_CPU_PCT, "");
}

static void activity_is_of_one_process(void **state)
{
    sample_machine(&fg_activity_source, nullptr);
    assert_value(FG_GAME_READ_MIB_PER_S, 1);
    assert_value(FG_GAME_WRITE_MIB_PER_S, 8);
    assert_value(FG_GAME_MINOR_FAULTS_PER_S, 800);
    assert_value(FG_GAME_MAJOR_FAULTS_PER_S, 3);
    scratch_write("/proc/70/stat", STAT("b", "5000", "50", "0", "777", "0"));
    sample();
    assert_missing(FG_GAME_MINOR_FAULTS_PER_S, "No such process");
    assert_missing(FG_GAME_READ_MIB_PER_S, "No such process");
}

static void a_thread_is_described(void **state)
{
    sample_machine(&fg_threads_source, nullptr);
    assert_string_equal(snapshot.threads->name, ") 1 (??[");
    assert_string_equal(snapshot.threads->affinity, "3,4000-4001");
    assert_int_equal(snapshot.threads->last_cpu, 4000);
    assert_float_equal(snapshot.threads->cpu_s, 1.002, 1e-6);
    assert_float_equal(snapshot.threads->wait_s, 2.0005, 1e-6);
    assert_value(FG_BUSIEST_THREAD_PCT, 0.2);
    assert_value(FG_BUSIEST_THREAD_WAIT_PCT, 0.05);
}

static void threads_come_and_go_and_ids_are_reused(void **state)
{
    sample_machine(&fg_threads_source, nullptr);
    scratch_write(TASK "9/stat", STAT("first", "0", "0", "0", "600", "1"));
    scratch_write(TASK "9/schedstat", "3000000 0 1\n");
    sample();
    assert_value(FG_GAME_THREAD_COUNT, 2);
    assert_string_equal(snapshot.threads->name, "first");
    assert_value(FG_BUSIEST_THREAD_PCT, 0.3);

    scratch_write(TASK "9/stat", STAT("second", "0", "0", "0", "602", "1"));
    scratch_write(TASK "9/schedstat", "3200000 0 1\n");
    sample();
    assert_string_equal(snapshot.threads->name, "second");
    assert_value(FG_BUSIEST_THREAD_PCT, 0.32);

    drop(TASK "9");
    scratch_write(TASK "70/schedstat", "1003000000 2000500000 7\n");
    sample();
    assert_value(FG_GAME_THREAD_COUNT, 1);
    assert_value(FG_BUSIEST_THREAD_PCT, 0.1);

    scratch_write(TASK "70/stat", STAT("stranger", "0", "0", "0", "900", "1"));
    scratch_write(TASK "70/schedstat", "1000 0 1\n");
    sample();
    assert_missing(FG_GAME_THREAD_COUNT, "No such process");
    assert_int_equal(snapshot.thread_count, 0);
}

static void ticks_stand_in_for_schedstat_but_are_not_mixed_with_it(void **state)
{
    write_machine(&fg_threads_source, false, nullptr);
    scratch_write(TASK "70/schedstat", "0 0 0\n");
    start(&fg_threads_source);
    assert_float_equal(snapshot.threads->cpu_s, (100.0 / (double)sysconf(_SC_CLK_TCK)), 1e-6);
    assert_true(snapshot.threads->wait_s < 0);
    write_machine(&fg_threads_source, true, nullptr);
    sample();
    assert_missing(FG_BUSIEST_THREAD_PCT, "");
}

static void many_threads_leave_descriptors_free(void **state)
{
    enum { THREADS = FG_THREAD_LIMIT + 40, DESCRIPTORS = 64 };
    struct rlimit limit;

    for (int id = 1; id <= THREADS; id++) {
        put(TASK "%d/stat=" STAT("worker", "0", "0", "0", "500", "1"), id);
        put(TASK "%d/schedstat=1000 0 1", id);
    }
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, limit.rlim_max});
    start(&fg_threads_source);
    put(TASK "%d/schedstat=2001000 0 2", THREADS);
    sample();
    const int lowest_free = dup(1);
    close(lowest_free);
    setrlimit(RLIMIT_NOFILE, &limit);
    assert_in_range(lowest_free, 0, DESCRIPTORS / 2);
    assert_value(FG_GAME_THREAD_COUNT, THREADS);
    assert_int_equal(snapshot.thread_count, FG_THREAD_LIMIT);
    assert_int_equal(snapshot.threads->id, THREADS);
    assert_value(FG_BUSIEST_THREAD_PCT, 0.2);
}

static void any_name_leaves_the_fields_in_place(void **state)
{
    static const char alphabet[] = "()) \n\t1S\033\x7f";
    char name[FG_THREAD_NAME_SIZE];
    char text[FG_STAT_SIZE];
    struct fg_stat stat;

    for (int round = 0; round < 2000; round++) {
        for (size_t i = 0; i < sizeof name; i++)
            name[i] = alphabet[i + 1 < sizeof name ? random_below(sizeof alphabet) : sizeof alphabet - 1];
        fg_format(text, sizeof text, STAT("%s", "11", "12", "13", "14", "15"), name);
        assert_true(fg_stat_parse(text, &stat));
        assert_true(stat.minor_faults == 11 && stat.major_faults == 12 && stat.ticks == 18);
        assert_true(stat.start_ticks == 14 && stat.last_cpu == 15);
        fg_make_printable(name);
        assert_string_equal(stat.name, name);
        text[random_below((uint32_t)(strlen(text) - strlen(" 0 0\n")))] = 0;
        assert_false(fg_stat_parse(text, &stat));
    }
    assert_false(fg_stat_parse(STAT("shifted", "11", "12 ", "13", "14", "15"), &stat));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(resident_memory_is_in_pages),
        tree_test(activity_is_of_one_process),
        tree_test(a_thread_is_described),
        tree_test(threads_come_and_go_and_ids_are_reused),
        tree_test(ticks_stand_in_for_schedstat_but_are_not_mixed_with_it),
        tree_test(many_threads_leave_descriptors_free),
        cmocka_unit_test(any_name_leaves_the_fields_in_place),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
