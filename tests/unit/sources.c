#include "collector/cpu/usable.h"
#include "collector/gauge.h"
#include "collector/source.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct fg_snapshot snapshot;
static const struct fg_value *const values = snapshot.values;

/* Samples a source once for each text that is put in `path`. */
static void sample(const struct fg_source *source, const char *path, const char *first, const char *second)
{
    const struct fg_scope scope = {.root = scratch};
    void *state = calloc(1, source->state_size);

    memset(&snapshot, 0, sizeof snapshot);
    for (int i = 0; i < (second ? 2 : 1); i++) {
        if (path)
            scratch_write(path, i ? second : first);
        source->read(state, &scope, snapshot.values);
        if (source->report)
            source->report(state, &snapshot);
    }
    if (source->finish)
        source->finish(state);
    free(state);
}

static void sample_cpus(const char *online, const char *first, const char *second)
{
    scratch_write(FG_CPU_FOLDER "/online", online);
    sample(&fg_cpu_source, "/proc/stat", first, second);
}

static void assert_value(enum fg_metric_id id, double number)
{
    assert_int_equal(values[id].status, FG_OK);
    assert_float_equal(values[id].number, number, 1e-4);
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
    static const char *const seconds[] = {"cpu0 60 0 0 9 0 0 0 20\n", "cpu0 60 0 0 900 0 0 0 19\n",
                                          "cpu0 49 0 0 900 0 0 0 30\n", "cpu0 60 0 0 900 0 0 0 20\ncpu0 70 0 0 900\n"};

    for (size_t i = 0; i < FG_COUNT(seconds); i++) {
        sample_cpus("0\n", "cpu0 50 0 0 800 0 0 0 20\n", seconds[i]);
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
    sample(&fg_cpu_source, "/proc/stat", idle_pair, busy_pair);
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

static void memory_is_total_less_available(void **state)
{
    sample(&fg_memory_source, "/proc/meminfo", "MemTotal: 8192 kB\nMemFree: 1 kB\nMemAvailable:  6144 kB\n", nullptr);
    assert_value(FG_RAM_TOTAL_MIB, 8);
    assert_value(FG_RAM_USED_MIB, 2);
    sample(&fg_memory_source, "/proc/meminfo", "MemTotal: 8192 kB\nMemFree: 1 kB\n", nullptr);
    assert_value(FG_RAM_TOTAL_MIB, 8);
    assert_int_equal(values[FG_RAM_USED_MIB].status, FG_UNSUPPORTED);
}

static void resident_memory_is_in_pages(void **state)
{
    sample(&fg_process_source, "/proc/self/statm", "9000 256 1 1 0 1 0\n", nullptr);
    assert_value(FG_GAME_RAM_MIB, getpagesize() / 4096.0);
    assert_false(fg_value_ok(&values[FG_GAME_CPU_PCT]));
}

static void missing_files_and_pipes_give_a_reason(void **state)
{
    sample(&fg_memory_source, nullptr, nullptr, nullptr);
    assert_string_equal(values[FG_RAM_USED_MIB].reason, "/proc/meminfo: No such file or directory");
    scratch_write("/proc/version", "");
    assert_int_equal(mkfifo(scratch_path("/proc/stat"), 0600), 0);
    sample(&fg_cpu_source, nullptr, nullptr, nullptr);
    assert_false(fg_value_ok(&values[FG_CPU_LOAD_PCT]) || fg_value_ok(&values[FG_CPU_ONLINE_COUNT]));
}

static void assert_missing_or_within(enum fg_metric_id id, double limit)
{
    if (fg_value_ok(&values[id]))
        assert_true(values[id].number >= 0 && values[id].number <= limit);
    else
        assert_true(values[id].reason[0]);
}

static void damaged_files_give_no_impossible_number(void **state)
{
    for (int round = 0; round < 400; round++) {
        char stat[sizeof busy_pair];
        char meminfo[] = "MemTotal: 8192 kB\nMemAvailable: 6144 kB\n";
        char statm[] = "9000 256 1 1 0 1 0\n";
        mutate(memcpy(stat, busy_pair, sizeof stat));
        sample_cpus("2,5\n", idle_pair, stat);
        assert_missing_or_within(FG_CPU_LOAD_PCT, 100);
        mutate(meminfo);
        sample(&fg_memory_source, "/proc/meminfo", meminfo, nullptr);
        assert_missing_or_within(FG_RAM_USED_MIB, values[FG_RAM_TOTAL_MIB].number);
        mutate(statm);
        sample(&fg_process_source, "/proc/self/statm", statm, nullptr);
        assert_missing_or_within(FG_GAME_RAM_MIB, 1e15);
    }
}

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
        scratch_test(load_goes_by_id_and_counts_guests_once),
        scratch_test(a_first_sample_or_a_standstill_is_no_load),
        scratch_test(iowait_may_step_back),
        scratch_test(any_other_column_that_steps_back_is_no_load),
        scratch_test(a_cpu_that_just_came_online_has_no_load_yet),
        scratch_test(renumbered_cpus_are_not_joined_by_id),
        scratch_test(without_sys_the_online_cpus_are_those_of_proc),
        scratch_test(thousands_of_cpus),
        scratch_test(the_cpuset_narrows_the_allowed_cpus),
        scratch_test(memory_is_total_less_available),
        scratch_test(resident_memory_is_in_pages),
        scratch_test(missing_files_and_pipes_give_a_reason),
        scratch_test(damaged_files_give_no_impossible_number),
        scratch_test(a_number_is_read_whole_or_not_at_all),
        scratch_test(a_line_is_printable_and_trimmed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
