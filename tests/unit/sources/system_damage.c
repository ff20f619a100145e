/* The system's and a process's sources on a whole machine, with one file damaged. */
#include "collector/text.h"
#include "tests/unit/sources/system_files.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the whole machine gives: its two moments are a second apart. */
static const struct truth {
    double number;
    enum fg_metric_id id;
} truths[] = {
    {2, FG_RAM_USED_MIB},
    {8, FG_RAM_TOTAL_MIB},
    {3, FG_SWAP_USED_MIB},
    {4, FG_SWAP_TOTAL_MIB},
    {0.1, FG_CPU_PRESSURE_PCT},
    {0.005, FG_IO_PRESSURE_PCT},
    {11, FG_DISK_READ_MIB_PER_S},
    {22, FG_DISK_WRITE_MIB_PER_S},
    {1, FG_NET_RECEIVE_MIB_PER_S},
    {8, FG_NET_SEND_MIB_PER_S},
    {60, FG_BATTERY_PCT},
    {48, FG_BATTERY_ENERGY_WH},
    {12, FG_BATTERY_POWER_W},
    {240, FG_BATTERY_LEFT_MIN},
    {1200, FG_FAN_RPM},
    {1, FG_GAME_READ_MIB_PER_S},
    {8, FG_GAME_WRITE_MIB_PER_S},
    {800, FG_GAME_MINOR_FAULTS_PER_S},
    {3, FG_GAME_MAJOR_FAULTS_PER_S},
    {1, FG_GAME_THREAD_COUNT},
    {0.2, FG_BUSIEST_THREAD_PCT},
    {0.05, FG_BUSIEST_THREAD_WAIT_PCT},
};

static void assert_true_or_missing(const struct file *damaged, size_t way)
{
    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++) {
        const double number = values[id].number;
        bool is_true = id == FG_GAME_RAM_MIB && fabs(number - getpagesize() / 4096.0) < 1e-6;
        for (const struct truth *truth = truths; truth < truths + FG_COUNT(truths); truth++)
            if (truth->id == id)
                is_true = fabs(number - truth->number) < 1e-6;
        if (fg_value_ok(&values[id]) && !is_true)
            fail_msg("%s is %g with %s damaged in way %zu", fg_metrics[id].name, number, damaged->path, way);
    }
}

static void no_damaged_file_invents_a_number(void **state)
{
    static const char *const texts[] = {"", "\n", "garbage) 1 \xff\n", "-7x\n", "99999999999999999999999\n"};
    enum { MISSING = FG_COUNT(texts), UNREADABLE, WAYS };

    for (const struct file *file = machine; file < machine_end; file++) {
        for (size_t way = 0; way < WAYS; way++) {
            replace(file->path, way < MISSING ? texts[way] : "");
            if (way >= MISSING)
                assert_int_equal(unlink(scratch_path(file->path)), 0);
            if (way == UNREADABLE)
                assert_int_equal(mkdir(scratch_path(file->path), 0700), 0);
            sample_machine(file->source, file);
            assert_true_or_missing(file, way);
        }
        assert_int_equal(rmdir(scratch_path(file->path)), 0);
    }
}

static void mutated_files_give_possible_numbers_or_reasons(void **state)
{
    char text[256];

    for (const struct file *file = machine; file < machine_end; file++) {
        sample_machine(file->source, nullptr);
        for (int round = 0; round < 60; round++) {
            fg_format(text, sizeof text, "%s", file->later && round % 2 ? file->later : file->text);
            mutate(text);
            replace(file->path, text);
            sample();
            assert_true(values[FG_RAM_USED_MIB].number <= values[FG_RAM_TOTAL_MIB].number);
            for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++) {
                const double most = strcmp(fg_metrics[id].unit, "%") ? 1e13 : 100;
                assert_true(!fg_value_ok(&values[id]) || (values[id].number >= 0 && values[id].number <= most));
                assert_true(values[id].status != FG_STALE || *values[id].reason);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(no_damaged_file_invents_a_number),
        tree_test(mutated_files_give_possible_numbers_or_reasons),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
