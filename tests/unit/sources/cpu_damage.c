/* The CPU and cgroup sources on a whole machine, with one file spoilt. */
#include "collector/text.h"
#include "tests/unit/sources/cpu_files.h"

#include <ftw.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { FIGURE_LIMIT = 256, FILE_LIMIT = 256, PATH_SIZE = 128 };
enum harm { GONE, EMPTY, FOLDER, PIPE, WORDS, BINARY, HUGE_NUMBER, NEGATIVE, HARM_COUNT };

static char files[FILE_LIMIT][PATH_SIZE];
static size_t file_count;

/* What the snapshot says; NaN where it says that it does not know. */
struct figures {
    size_t count;
    double numbers[FIGURE_LIMIT];
};

static void note(struct figures *figures, bool known, double number)
{
    assert_true(figures->count < FIGURE_LIMIT && !(known && isnan(number)));
    figures->numbers[figures->count++] = known ? number : NAN;
}

static struct figures figures_now(void)
{
    const unsigned counts[] = {topology->cores,
                               topology->packages,
                               topology->l3_groups,
                               topology->numa_nodes,
                               topology->kinds,
                               fg_cpu_set_count(&snapshot.sets.possible),
                               fg_cpu_set_count(&snapshot.sets.cpuset),
                               fg_cpu_set_count(&snapshot.sets.affinity)};
    struct figures figures = {};

    for (int id = FG_CPU_LOAD_PCT; id <= FG_RAM_LIMIT_USED_MIB; id++) {
        assert_true(fg_value_ok(&values[id]) || values[id].reason[0]);
        note(&figures, fg_value_ok(&values[id]), values[id].number);
    }
    for (size_t i = 0; i < FG_COUNT(counts); i++)
        note(&figures, counts[i], counts[i]);
    for (unsigned id = 2; id <= 5; id++) {
        const struct fg_cpu *cpu = &snapshot.cpus[id];
        const struct fg_place place = fg_topology_place_of(topology, id);
        const int places[] = {place.package, place.node, place.l3, place.core, place.kind};
        for (size_t i = 0; i < FG_COUNT(places); i++)
            note(&figures, places[i] != FG_NOWHERE, places[i]);
        note(&figures, cpu->has_load, cpu->load_pct);
        note(&figures, cpu->has_steal, cpu->steal_pct);
        note(&figures, cpu->clock_mhz > 0, cpu->clock_mhz);
    }
    for (unsigned id = 0; id < 2; id++) {
        const float both[] = {fg_by_package_get(&snapshot.temps_c, id), fg_by_package_get(&snapshot.powers_w, id)};
        for (size_t i = 0; i < FG_COUNT(both); i++)
            note(&figures, !isnan(both[i]), both[i]);
    }
    return figures;
}

static void put_counters(unsigned round)
{
    put_stat("2-5", round);
    put_energy(30 * round, 12 * round);
    put_throttled(70 * round);
}

static void put_machine(bool is_intel)
{
    put_cpus((struct shape){2, 4, is_intel ? 2 : 1, 2, 2});
    put(FG_CPU_FOLDER "/possible=0-15");
    put("/proc/self/status=Cpus_allowed_list:\t3-4");
    for (unsigned id = 2; id <= 5; id++) {
        put(CPU "/cpufreq/scaling_cur_freq=%u000000", id, id);
        put(CPU "/%s=%u", id, is_intel ? "cpufreq/base_frequency" : "cpu_capacity", id < 4 ? 1000U : 400U);
    }
    if (is_intel) {
        put("/sys/devices/cpu_core/cpus=2-3");
        put("/sys/devices/cpu_atom/cpus=4-5");
    }
    (is_intel ? put_coretemp : put_k10temp)();
    put_v2();
    put_zones();
    put_counters(1);
}

static int list_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    if (type != FTW_F)
        return 0;
    return file_count == FILE_LIMIT || !fg_format(files[file_count++], PATH_SIZE, "%s", path + strlen(scratch));
}

static void spoil(const char *path, enum harm harm)
{
    static const char *const texts[HARM_COUNT] = {[EMPTY] = "",
                                                  [WORDS] = "no such thing\n",
                                                  [BINARY] = "\xff\x01%s%n\x1b[",
                                                  [HUGE_NUMBER] = "99999999999999999999999\n",
                                                  [NEGATIVE] = "-999999\n"};

    drop(path);
    if (texts[harm])
        scratch_write(path, texts[harm]);
    else if (harm != GONE)
        assert_int_equal((harm == FOLDER ? mkdir : mkfifo)(scratch_path(path), 0700), 0);
}

/* Two samples, with the file spoilt from the first or only in the second. */
static struct figures figures_with(const char *path, enum harm harm, unsigned first_round)
{
    char text[1024];

    forget();
    for (unsigned round = 1; round <= 2; round++) {
        const bool spoilt = path && round >= first_round;
        put_counters(round);
        if (spoilt) {
            assert_true(fg_format(text, sizeof text, "%s", scratch_read(path)));
            spoil(path, harm);
        }
        sample();
        if (spoilt && harm != GONE)
            drop(path);
        if (spoilt)
            scratch_write(path, text);
    }
    return figures_now();
}

static void spoil_each_file(bool is_intel)
{
    put_machine(is_intel);
    const struct figures clean = figures_with(nullptr, GONE, 0);
    for (size_t i = 0; i < clean.count; i++)
        assert_true(!isnan(clean.numbers[i]));
    assert_value(FG_CPU_TEMP_C, 70);
    assert_package(&snapshot.temps_c, 0, 50);
    assert_package(&snapshot.temps_c, 1, 70);
    assert_value(FG_CPU_POWER_W, 42);
    assert_value(FG_CPU_CLOCK_MHZ, 5000);

    file_count = 0;
    assert_int_equal(nftw(scratch, list_file, 8, FTW_PHYS), 0);
    assert_true(file_count > 50);
    for (size_t file = 0; file < file_count; file++) {
        for (unsigned way = 0; way <= HARM_COUNT; way++) {
            const struct figures got =
                way < HARM_COUNT ? figures_with(files[file], (enum harm)way, 1) : figures_with(files[file], WORDS, 2);
            for (size_t i = 0; i < clean.count; i++)
                if (!isnan(got.numbers[i]) && got.numbers[i] != clean.numbers[i])
                    fail_msg("%s, harm %u: figure %zu is %g, not %g", files[file], way, i, got.numbers[i],
                             clean.numbers[i]);
        }
    }
}

static void no_spoilt_file_invents_a_number_on_intel(void **state)
{
    spoil_each_file(true);
}

static void no_spoilt_file_invents_a_number_on_others(void **state)
{
    spoil_each_file(false);
}

/* Small changes can leave a file that means something else, so only what is possible can be asked for. */
static void mutated_files_give_possible_numbers(void **state)
{
    char text[1024];
    char changed[sizeof text];

    put_machine(true);
    file_count = 0;
    assert_int_equal(nftw(scratch, list_file, 8, FTW_PHYS), 0);
    for (size_t round = 0; round < 6 * file_count; round++) {
        const char *path = files[round % file_count];
        fg_format(text, sizeof text, "%s", scratch_read(path));
        mutate(memcpy(changed, text, sizeof text));
        scratch_write(path, changed);
        sample_afresh();
        const struct figures got = figures_now();
        for (size_t i = 0; i < got.count; i++)
            assert_true(isnan(got.numbers[i]) || (got.numbers[i] >= 0 && isfinite(got.numbers[i])));
        assert_true(topology->cores <= topology->cpus && topology->packages <= topology->cpus);
        assert_true(values[FG_CPU_ALLOWED_COUNT].number <= values[FG_CPU_ONLINE_COUNT].number);
        scratch_write(path, text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(no_spoilt_file_invents_a_number_on_intel),
        tree_test(no_spoilt_file_invents_a_number_on_others),
        tree_test(mutated_files_give_possible_numbers),
    };

    USE(CPU_SOURCES);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
