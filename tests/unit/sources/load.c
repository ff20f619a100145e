/* CPU load from /proc/stat. */
#include "tests/unit/sources/tree.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Two samples, with these texts of /proc/stat. With no second there is one. */
static void sample_cpus(const char *online, const char *first, const char *second)
{
    if (online)
        scratch_write(FG_CPU_FOLDER "/online", online);
    scratch_write("/proc/stat", first);
    start(&fg_cpu_source);
    if (second) {
        scratch_write("/proc/stat", second);
        sample();
    }
}

static const char idle_pair[] =
    "cpu  9 9 9 9 9 9 9 9 0 0\ncpu2 0 0 0 0 0 0 0 0 0 0\ncpu5 0 0 0 0 0 0 0 0 0 0\nintr 1\n";
static const char busy_pair[] =
    "cpu  9 9 9 9 9 9 9 9 0 0\ncpu2 30 10 5 40 10 2 2 1 30 10\ncpu5 10 0 0 90 0 0 0 0 0 0\n";

static void load_goes_by_id_and_counts_guests_once(void **state)
{
    scratch_write("/proc/self/status", "Name:\tgame\nCpus_allowed_list:\t4-7\n");
    sample_cpus("2,5\n", idle_pair, busy_pair);
    assert_value(FG_CPU_LOAD_PCT, 30);
    assert_value(FG_CPU_ALLOWED_LOAD_PCT, 10);
    assert_value(FG_CPU_ONLINE_COUNT, 2);
    assert_value(FG_CPU_ALLOWED_COUNT, 1);
    assert_float_equal(snapshot.cpus[2].load_pct, 50, 1e-4);
    assert_false(snapshot.cpus[0].online || snapshot.cpus[2].allowed);
}

static void a_first_sample_or_a_standstill_is_no_load(void **state)
{
    sample_cpus("2,5\n", busy_pair, nullptr);
    assert_int_equal(values[FG_CPU_LOAD_PCT].status, FG_STALE);
    sample_cpus("2,5\n", busy_pair, busy_pair);
    assert_int_equal(values[FG_CPU_LOAD_PCT].status, FG_STALE);
    sample_cpus("2,5\n", busy_pair, idle_pair);
    assert_int_equal(values[FG_CPU_LOAD_PCT].status, FG_STALE);
    assert_false(snapshot.cpus[2].has_load);
}

static void iowait_may_step_back(void **state)
{
    sample_cpus("0\n", "cpu0 0 0 0 100 50 0 0 0 0 0\n", "cpu0 10 0 0 100 45 0 0 0 0 0\n");
    assert_value(FG_CPU_LOAD_PCT, 100);
}

static void any_other_column_that_steps_back_is_no_load(void **state)
{
    static const char *const later[] = {"cpu0 60 0 0 9 0 0 0 20\n", "cpu0 60 0 0 900 0 0 0 19\n",
                                        "cpu0 49 0 0 900 0 0 0 30\n", "cpu0 60 0 0 900 0 0 0 20\ncpu0 70 0 0 900\n"};

    for (size_t i = 0; i < FG_COUNT(later); i++) {
        sample_cpus("0\n", "cpu0 50 0 0 800 0 0 0 20\n", later[i]);
        assert_false(fg_value_ok(&values[FG_CPU_LOAD_PCT]) || snapshot.cpus[0].has_load);
    }
}

static void a_cpu_that_just_came_online_has_no_load_yet(void **state)
{
    sample_cpus("0-1\n", "cpu0 0 0 0 0 0 0 0 0 0 0\n", "cpu0 1 0 0 3 0 0 0 0 0 0\ncpu1 9000 0 0 0 0 0 0 0 0 0\n");
    assert_value(FG_CPU_LOAD_PCT, 25);
    assert_true(snapshot.cpus[1].online && !snapshot.cpus[1].has_load);
}

static void renumbered_cpus_are_not_joined_by_id(void **state)
{
    sample_cpus("5-6\n", idle_pair, busy_pair);
    assert_value(FG_CPU_LOAD_PCT, 30);
    assert_false(snapshot.cpus[5].has_load);
    assert_int_equal(values[FG_CPU_ALLOWED_LOAD_PCT].status, FG_UNSUPPORTED);
}

static void without_sys_the_online_cpus_are_those_of_proc(void **state)
{
    sample_cpus(nullptr, idle_pair, busy_pair);
    assert_value(FG_CPU_ONLINE_COUNT, 2);
    assert_true(snapshot.cpus[5].has_load);
}

static void thousands_of_cpus(void **state)
{
    static char texts[2][4096 * 40];

    for (int i = 0; i < 2; i++)
        for (int id = 0, length = 0; id < 4096; id++)
            length += sprintf(texts[i] + length, "cpu%d %d 0 0 %d 0 0 0 0 0 0\n", id, i * (id % 2), i * (1 - id % 2));
    sample_cpus("0-4095\n", texts[0], texts[1]);
    assert_value(FG_CPU_LOAD_PCT, 50);
    assert_float_equal(snapshot.cpus[4095].load_pct, 100, 0);
}

static void the_cpuset_narrows_the_allowed_cpus(void **state)
{
    scratch_write("/proc/self/cpuset", "/games\n");
    scratch_write("/proc/mounts", "proc /proc proc rw 0 0\nnone /my\\040groups cgroup2 rw 0 0\n");
    scratch_write("/my groups/games/cpuset.cpus.effective", "3-9\n");
    sample_cpus("2,5\n", idle_pair, busy_pair);
    assert_value(FG_CPU_ALLOWED_COUNT, 1);
    scratch_write("/my groups/games/cpuset.cpus.effective", "garbage\n");
    sample_cpus("2,5\n", idle_pair, busy_pair);
    assert_int_equal(values[FG_CPU_ALLOWED_COUNT].status, FG_UNSUPPORTED);
}

static void a_pipe_is_no_load(void **state)
{
    scratch_write("/proc/version", "");
    assert_int_equal(mkfifo(scratch_path("/proc/stat"), 0600), 0);
    start(&fg_cpu_source);
    assert_missing(FG_CPU_LOAD_PCT, "");
    assert_missing(FG_CPU_ONLINE_COUNT, "");
}

static void damaged_text_gives_no_impossible_load(void **state)
{
    const struct fg_value *load = &values[FG_CPU_LOAD_PCT];

    for (int round = 0; round < 400; round++) {
        char stat[sizeof busy_pair];
        mutate(memcpy(stat, busy_pair, sizeof stat));
        sample_cpus("2,5\n", idle_pair, stat);
        assert_true(fg_value_ok(load) ? load->number >= 0 && load->number <= 100 : *load->reason);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(load_goes_by_id_and_counts_guests_once),
        tree_test(a_first_sample_or_a_standstill_is_no_load),
        tree_test(iowait_may_step_back),
        tree_test(any_other_column_that_steps_back_is_no_load),
        tree_test(a_cpu_that_just_came_online_has_no_load_yet),
        tree_test(renumbered_cpus_are_not_joined_by_id),
        tree_test(without_sys_the_online_cpus_are_those_of_proc),
        tree_test(thousands_of_cpus),
        tree_test(the_cpuset_narrows_the_allowed_cpus),
        tree_test(a_pipe_is_no_load),
        tree_test(damaged_text_gives_no_impossible_load),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
