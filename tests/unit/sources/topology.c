/* Which CPUs there are, how they are grouped, and their kinds. */
#include "collector/text.h"
#include "tests/unit/sources/cpu_files.h"

#include <string.h>

static void assert_kinds(unsigned count, const char *names)
{
    char text[128] = "";

    sample_afresh();
    for (unsigned id = 0; id < topology->span && topology->kinds > 1; id++)
        fg_format(text + strlen(text), 16, "%s%s", id ? " " : "", fg_topology_kind_of(topology, (int)id));
    assert_string_equal(text, names);
    assert_int_equal(topology->kinds, count);
}

static void four_thousand_cpus_and_no_cpu_0(void **state)
{
    put_cpus((struct shape){8, 4096, 4, 32, 256});
    put("/proc/self/status=Cpus_allowed_list:\t0-7,1029,4103");
    for (unsigned round = 1; round <= 2; round++) {
        put_stat("8-4103", round);
        sample();
    }
    assert_value(FG_CPU_ONLINE_COUNT, 4096);
    assert_allowed("1029,4103");
    assert_value(FG_CPU_ALLOWED_LOAD_PCT, 65);
    assert_value(FG_CPU_STEAL_PCT, 5);
    assert_true(topology->cores == 1024 && topology->l3_groups == 128 && topology->packages == 16);
    assert_true(topology->numa_nodes == 16 && topology->kinds == 1);
    assert_true(!snapshot.cpus[0].online && topology->places[0].core == FG_NOWHERE);
    for (int i = 0; i < 4096; i++) {
        const struct fg_place place = topology->places[8 + i];
        assert_true(place.core == i / 4 && place.l3 == i / 32 && place.package == i / 256);
        assert_int_equal(place.node, i / 256 * 2);
        assert_int_equal(topology->places[i].cpu_at, 8 + i);
        assert_float_equal(snapshot.cpus[8 + i].load_pct, ((8 + i) % 10 * 10 + 5), 1e-3);
    }
}

static void cpus_come_and_go_between_samples(void **state)
{
    put_cpus((struct shape){0, 4, 2, 2, 2});
    put_each("cpufreq/scaling_cur_freq", "1000000 2000000 3000000 4000000");
    put_stat("0-3", 1);
    sample();
    put(FG_CPU_FOLDER "/online=1");
    put_stat("1", 2);
    sample();
    assert_allowed("1");
    assert_value(FG_CPU_LOAD_PCT, 15);
    assert_value(FG_CPU_CLOCK_MHZ, 2000);
    assert_true(topology->cpus == 1 && topology->cores == 1 && topology->packages == 1);

    /* The files of the new ones are late. */
    put(FG_CPU_FOLDER "/online=1-5");
    put_stat("1-5", 3);
    sample();
    assert_value(FG_CPU_LOAD_PCT, 15);
    assert_missing(FG_CPU_CLOCK_MHZ, "");
    assert_true(!topology->cores && snapshot.cpus[3].online && !snapshot.cpus[3].has_load);
    put_cpus((struct shape){0, 6, 2, 2, 2});
    put(FG_CPU_FOLDER "/online=1-5");
    put_each("cpufreq/scaling_cur_freq", "9000000 2000000 3000000 4000000 5000000 800000");
    put_stat("1-5", 4);
    sample();
    assert_value(FG_CPU_LOAD_PCT, 35);
    assert_value(FG_CPU_CLOCK_MHZ, 5000);
    assert_true(topology->cores == 3 && topology->packages == 3);
}

static void without_a_list_each_cpu_says_if_it_is_online(void **state)
{
    put_cpus((struct shape){0, 4, 1, 0, 4});
    drop(FG_CPU_FOLDER "/online");
    put(CPU "/online=0", 2U);
    put(CPU "/online=1", 3U);
    sample();
    assert_allowed("0-1,3");
    put(CPU "/online=what", 2U);
    sample();
    assert_missing(FG_CPU_ONLINE_COUNT, "");
}

static void files_that_contradict_each_other(void **state)
{
    put_cpus((struct shape){0, 4, 1, 2, 2});
    put(CPU "/cache/index3/shared_cpu_list=1-3", 2U);
    put(NODE "/cpulist=0-3", 2U);
    put(CPU "/topology/core_siblings_list=2-9", 2U);
    put("/proc/self/status=Cpus_allowed_list:\t6-7");
    sample();
    assert_true(topology->cores == 4 && topology->packages == 2 && topology->numa_nodes == 2 && !topology->l3_groups);
    assert_true(topology->places[0].node == FG_NOWHERE && topology->places[0].l3 == FG_NOWHERE);
    assert_missing(FG_CPU_ALLOWED_COUNT, "");
    put(CPU "/topology/thread_siblings_list=7", 3U);
    sample_afresh();
    assert_true(!topology->cores && topology->packages == 2);
}

static void siblings_speak_for_a_cpu_whose_files_are_bad(void **state)
{
    put_cpus((struct shape){0, 4, 2, 1, 4});
    put_each("topology/thread_siblings_list", "bad 1,3 0,2 1,3");
    put_each("cache/index3/level", "3 3 3 2");
    sample();
    assert_true(topology->cores == 2 && topology->places[0].core == 0 && topology->places[3].core == 1);
    assert_true(topology->l3_groups == 3 && topology->places[3].l3 == FG_NOWHERE);
    put_each("cache/index3/level", "3 3 bad 2");
    sample_afresh();
    assert_int_equal(topology->l3_groups, 0);
}

static void intels_kinds(void **state)
{
    put_cpus((struct shape){0, 5, 1, 0, 5});
    put_each("cpufreq/cpuinfo_max_freq", "5200000 5000000 5000000 5000000 5000000");
    assert_kinds(1, "");
    put("/sys/devices/cpu_core/cpus=0-1");
    assert_kinds(0, "");
    put("/sys/devices/cpu_atom/cpus=2-4");
    assert_kinds(2, "P P E E E");
    put_each("cpufreq/base_frequency", "1400000 1400000 900000 900000 700000");
    assert_kinds(3, "P P E E LP-E");
    put("/sys/devices/cpu_atom/cpus=1-3");
    assert_kinds(3, "P P E E LP-E");
    put_each("cpufreq/base_frequency", "bad");
    assert_kinds(0, "");
}

static void arms_and_amds_kinds(void **state)
{
    put_cpus((struct shape){0, 5, 1, 0, 5});
    put_each("cpufreq/cpuinfo_max_freq", "3300000 3300000");
    assert_kinds(1, "");
    put_each("cpufreq/cpuinfo_max_freq", "3300000 3300000 5100000 5100000 4900000");
    assert_kinds(2, "little little big big big");
    put_each("cpu_capacity", "280 855 280 1017 1024");
    assert_kinds(3, "little mid little big big");
    put_each("cpu_capacity", "280 855 600 1017 1024");
    assert_kinds(4, "little mid1 mid2 big big");
    drop(FG_CPU_FOLDER "/cpu1/cpu_capacity");
    assert_kinds(0, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(four_thousand_cpus_and_no_cpu_0),
        tree_test(cpus_come_and_go_between_samples),
        tree_test(without_a_list_each_cpu_says_if_it_is_online),
        tree_test(files_that_contradict_each_other),
        tree_test(siblings_speak_for_a_cpu_whose_files_are_bad),
        tree_test(intels_kinds),
        tree_test(arms_and_amds_kinds),
    };

    USE(CPU_SOURCES);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
