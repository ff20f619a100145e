/* The perf sources on made-up machines. */
#include "collector/perf/counting.h"
#include "collector/source.h"
#include "collector/text.h"
#include "tests/unit/perf/kernel.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define STALLS (1 << PERF_COUNT_HW_STALLED_CYCLES_FRONTEND | 1 << PERF_COUNT_HW_STALLED_CYCLES_BACKEND)
#define PLAIN(registers) .pmus = {{"cpu", nullptr, PERF_TYPE_RAW, registers, 0, 4, 8}}
#define HYBRID(p_registers, e_registers)                                                                               \
    .pmus = {{"cpu_core", "0-1\n", PERF_TYPE_RAW, p_registers, 0, 5, 15},                                              \
             {"cpu_atom", "2-3\n", 10, e_registers, STALLS, 2, 2}}

#define assert_near(number, expected) assert_float_equal((float)((number) / (expected)), 1, 1e-3)

enum { MAIN = MOCK_PID, P = 0, E = 1 };

static struct fg_snapshot snapshot;
static const struct fg_value *const values = snapshot.values;
static const struct fg_named *const named = snapshot.named[FG_NAMED_CPU].items;
static struct fg_scope scope;
static struct fg_wish wish;
static const struct fg_source *source;
static void *source_state;

/* A second passes. */
static void sample(void)
{
    mock_pass(1000);
    assert_true(source->prepare(source_state, 0, &snapshot, &wish));
    source->read(source_state, &scope, snapshot.values);
    source->report(source_state, &snapshot);
}

static void stop(void)
{
    if (source_state)
        source->finish(source_state);
    free(source_state);
    source_state = nullptr;
    assert_int_equal(mock.held, 0);
}

static void watch(pid_t pid, const char *events)
{
    stop();
    memset(&snapshot, 0, offsetof(struct fg_snapshot, cpus));
    scope = (struct fg_scope){.root = scratch, .pid = pid};
    wish = (struct fg_wish){.events = events};
    source = pid ? &fg_game_perf_source : &fg_cpu_perf_source;
    source_state = calloc(1, source->state_size);
    sample();
}

static int tidy_up(void **state)
{
    stop();
    return scratch_destroy(state);
}

static void run_and_sample(pid_t thread, int ms)
{
    mock_run(thread, 0, ms);
    sample();
}

static void assert_value(const struct fg_value *value, double number)
{
    assert_string_equal(value->reason, "");
    assert_int_equal(value->status, FG_OK);
    assert_near(value->number, number);
}

static void assert_missing(const struct fg_value *value, enum fg_status status, const char *words)
{
    if (value->status != status || !strstr(value->reason, words))
        fail_msg("%s, '%s', in place of '%s'", fg_status_name(value->status), value->reason, words);
}

/* Neither time nor work makes it ask the kernel again. */
static void assert_settled(void)
{
    const unsigned opens = mock.opens;

    for (int i = 0; i < 70; i++)
        run_and_sample(MAIN, 10);
    assert_int_equal(mock.opens, opens);
}

static void zens_stalls_are_missing_where_the_kernel_has_the_wrong_event(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    scratch_write(FG_PMU_FOLDER "/cpu/events/stalled-cycles-backend", "event=0x87,umask=0x01\n");
    watch(MAIN, "idle-cycles-backend");
    run_and_sample(MAIN, 500);
    assert_value(&values[FG_GAME_IPC], 2);
    assert_missing(&values[FG_GAME_FRONTEND_STALL_PCT], FG_UNSUPPORTED, "wrong event");
    assert_missing(&values[FG_GAME_BACKEND_STALL_PCT], FG_UNSUPPORTED, "wrong event");
    assert_missing(&named[0].value, FG_UNSUPPORTED, "wrong event");
}

static void the_default_figures(void **state)
{
    mock_start((struct mock){PLAIN(6), .is_apple = true});
    watch(MAIN, "task-clock,instructions");
    assert_missing(&values[FG_GAME_IPC], FG_STALE, FG_REASON_FIRST_SAMPLE);
    assert_missing(&named[0].value, FG_STALE, FG_REASON_FIRST_SAMPLE);
    run_and_sample(MAIN, 500);
    assert_value(&values[FG_GAME_IPC], 2);
    assert_value(&values[FG_GAME_EFFECTIVE_MHZ], 4000);
    assert_value(&values[FG_GAME_CACHE_MPKI], 0.125);
    assert_value(&values[FG_GAME_BRANCH_MPKI], 0.125);
    assert_value(&values[FG_GAME_BACKEND_STALL_PCT], 0.025);
    assert_value(&values[FG_GAME_COUNTED_PCT], 100);
    assert_value(&values[FG_BUSIEST_THREAD_IPC], 2);
    assert_value(&named[0].value, 5e8);
    assert_value(&named[1].value, 4e9);
    assert_int_equal(snapshot.event_source, FG_SOURCE_GAME_PERF);
    sample();
    assert_missing(&values[FG_GAME_IPC], FG_STALE, "nothing ran");
    assert_true(fg_value_ok(&named[1].value) && named[1].value.number <= 0 && !snapshot.counted_thread_count);
    assert_near(named[1].total, 4e9);
    assert_settled();
}

static void any_number_of_registers_gives_right_figures_or_none(void **state)
{
    for (unsigned round = 0; round < 16; round++) {
        const unsigned registers = round / 2;
        const unsigned free = registers - FG_MIN(registers, round % 2);
        stop();
        mock_start((struct mock){PLAIN(registers), .has_watchdog = round % 2});
        watch(MAIN, "page-faults,r11,r12,LLC-loads");
        run_and_sample(MAIN, 840);
        assert_value(&named[0].value, 840e3);
        for (unsigned i = 1; i < 4 && free; i++) {
            assert_value(&named[i].value, 840e3);
            assert_true(named[i].counted_pct > 0 && named[i].counted_pct < 99);
        }
        if (!free)
            assert_true(!fg_value_ok(&named[1].value) && strstr(named[1].value.reason, "register") &&
                        named[1].total < 0);
        if (free < 2) {
            assert_missing(&values[FG_GAME_IPC], FG_UNSUPPORTED, "too few registers");
            continue;
        }
        assert_value(&values[FG_GAME_IPC], 2);
        assert_value(&values[FG_GAME_EFFECTIVE_MHZ], 4000);
        assert_value(&values[FG_GAME_CACHE_MPKI], 0.125);
        assert_true(values[FG_GAME_COUNTED_PCT].number < 99);
    }
}

static void a_group_that_never_runs_is_missing_and_then_split(void **state)
{
    mock_start((struct mock){PLAIN(6), .taken = 3});
    watch(MAIN, nullptr);
    run_and_sample(MAIN, 600);
    assert_missing(&values[FG_GAME_IPC], FG_STALE, FG_REASON_NO_TURN);
    for (int i = 0; i < 3; i++)
        run_and_sample(MAIN, 600);
    assert_value(&values[FG_GAME_IPC], 2);
    assert_value(&values[FG_GAME_BRANCH_MPKI], 0.125);
    assert_value(&values[FG_GAME_COUNTED_PCT], 100.0 / 3);
    mock.taken = 6;
    for (int i = 0; i < 3; i++)
        run_and_sample(MAIN, 600);
    assert_missing(&values[FG_GAME_IPC], FG_STALE, FG_REASON_NO_TURN);
    assert_settled();
}

static void a_hybrid_cpus_counts_are_added_and_not_inflated(void **state)
{
    static const unsigned registers[][2] = {{8, 8}, {8, 2}, {3, 8}, {4, 3}, {2, 2}};

    for (size_t i = 0; i < FG_COUNT(registers); i++) {
        stop();
        mock_start((struct mock){HYBRID(registers[i][P], registers[i][E])});
        watch(MAIN, "instructions,r11");
        mock_run(MAIN, P, 180);
        mock_run(MAIN, E, 540);
        sample();
        assert_value(&named[0].value, 180e6 * 15 + 540e6 * 2);
        assert_value(&values[FG_GAME_IPC], (180.0 * 15 + 540 * 2) / (180 * 5 + 540 * 2));
        assert_value(&values[FG_GAME_EFFECTIVE_MHZ], 2750);
        assert_value(&values[FG_GAME_BACKEND_STALL_PCT], 0.02);
        assert_value(&named[1].value, 180e3);
        assert_true(i ? named[1].counted_pct < 25.1 : named[0].counted_pct > 99.9 && named[1].counted_pct > 24.9);
        mock_run(MAIN, E, 900);
        sample();
        assert_value(&values[FG_GAME_IPC], 1);
        assert_missing(&named[1].value, FG_STALE, "kind of core");
    }
}

static void an_event_of_one_kind_of_core_is_not_scaled_to_the_others(void **state)
{
    mock_start((struct mock){HYBRID(8, 8)});
    watch(MAIN, "r11");
    wish.cpu_counters = FG_COUNTERS_OFF;
    sample();
    mock_run(MAIN, P, 100);
    mock_run(MAIN, E, 900);
    sample();
    assert_value(&named[0].value, 100e3);
    assert_near(named[0].counted_pct, 10);
}

static void each_of_arms_clusters_counts(void **state)
{
    mock_start((struct mock){.pmus = {{"armv8_cortex_a55", "0-3\n", 8, 7, 0, 1, 1},
                                      {"armv8_cortex_a78", "4-6\n", 9, 7, 0, 2, 4},
                                      {"armv8_cortex_x1", "7\n", 10, 7, 0, 3, 9}}});
    watch(MAIN, "r11");
    for (unsigned pmu = 0; pmu < 3; pmu++)
        mock_run(MAIN, pmu, 100);
    sample();
    assert_value(&values[FG_GAME_IPC], 14.0 / 6);
    assert_value(&values[FG_GAME_COUNTED_PCT], 100);
    assert_value(&named[0].value, 300e3);
}

static void what_the_cpu_lacks_is_left_out_alone(void **state)
{
    mock_start((struct mock){.pmus = {{"cpu", nullptr, PERF_TYPE_RAW, 4, STALLS, 4, 8}}});
    watch(MAIN, "stalled-cycles-backend,no-such-thing,faults");
    run_and_sample(MAIN, 100);
    assert_missing(&values[FG_GAME_BACKEND_STALL_PCT], FG_UNSUPPORTED, "does not have this event");
    assert_value(&values[FG_GAME_COUNTED_PCT], 100);
    assert_missing(&named[0].value, FG_UNSUPPORTED, "does not have this event");
    assert_missing(&named[1].value, FG_UNSUPPORTED, "is no event");
    assert_value(&named[2].value, 100e3);
    assert_true(named[0].total < 0 && named[1].total < 0);
}

static void without_a_pmu_only_named_events_cost_anything(void **state)
{
    mock_start((struct mock){});
    watch(MAIN, nullptr);
    assert_settled();
    assert_int_equal(mock.opens, 0);
    assert_missing(&values[FG_BUSIEST_THREAD_IPC], FG_UNSUPPORTED, FG_REASON_NO_PMU);
    wish.events = "cycles,faults";
    sample();
    run_and_sample(MAIN, 100);
    assert_missing(&values[FG_GAME_COUNTED_PCT], FG_UNSUPPORTED, FG_REASON_NO_PMU);
    assert_missing(&named[0].value, FG_UNSUPPORTED, FG_REASON_NO_PMU);
    assert_value(&named[1].value, 100e3);
}

static void a_virtual_machine_counts_only_when_told(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    scratch_write("/proc/cpuinfo", "processor\t: 0\nflags\t\t: fpu hypervisor sse\n");
    watch(MAIN, nullptr);
    assert_missing(&values[FG_GAME_IPC], FG_UNSUPPORTED, FG_REASON_VIRTUAL);
    assert_int_equal(mock.opens, 0);
    wish.cpu_counters = FG_COUNTERS_ON;
    sample();
    run_and_sample(MAIN, 100);
    assert_value(&values[FG_GAME_IPC], 2);
}

static void a_captured_tree_asks_the_real_kernel_nothing(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    fg_perf_kernel_replace(nullptr);
    watch(MAIN, "faults");
    assert_missing(&values[FG_GAME_IPC], FG_UNSUPPORTED, FG_REASON_CAPTURED);
    assert_missing(&named[0].value, FG_UNSUPPORTED, FG_REASON_CAPTURED);
}

static void each_refusal_has_its_reason_and_is_not_tried_again(void **state)
{
    static const struct {
        struct mock machine;
        pid_t pid;
        enum fg_status status;
        const char *words;
    } cases[] = {
        {{PLAIN(6), .paranoia = 3},
         MAIN,
         FG_DENIED,
         "perf_event_paranoid is 3, and counting a process needs 2 or less"},
        {{PLAIN(6), .paranoia = 4}, MAIN, FG_DENIED, "perf_event_paranoid is 4"},
        {{PLAIN(6), .paranoia = 1}, 0, FG_DENIED, "is 1, and counting the machine needs 0 or less"},
        {{PLAIN(6), .refusal = EACCES}, MAIN, FG_DENIED, "security policy"},
        {{PLAIN(6), .refusal = ENOSYS}, MAIN, FG_UNSUPPORTED, FG_REASON_NO_PERF},
        {{PLAIN(6), .target_refusal = EACCES}, MAIN, FG_DENIED, "another user's"},
        {{PLAIN(6), .refusal = EPERM, .paranoia = 3}, MAIN, FG_DENIED, FG_REASON_SECCOMP},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        stop();
        mock_start(cases[i].machine);
        scratch_write("/proc/self/status", mock.refusal == EPERM ? "Seccomp:\t2\n" : "Seccomp:\t0\n");
        watch(cases[i].pid, "faults");
        assert_settled();
        assert_missing(&values[cases[i].pid ? FG_GAME_IPC : FG_CPU_IPC], cases[i].status, cases[i].words);
        assert_missing(&named[0].value, cases[i].status, cases[i].words);
        assert_true(named[0].total < 0 && !mock.held);
    }
}

static void in_user_mode_the_kernels_events_are_denied_until_the_rules_change(void **state)
{
    mock_start((struct mock){PLAIN(8), .paranoia = 2, .kernel_share = 0.25});
    watch(MAIN, "cs,migrations,cycles:k,cycles");
    run_and_sample(MAIN, 400);
    for (int i = 0; i < 3; i++)
        assert_missing(&named[i].value, FG_DENIED, "is 2, and counting kernel mode needs 1 or less");
    assert_value(&named[3].value, 1200e6);
    assert_value(&values[FG_GAME_EFFECTIVE_MHZ], 4000);
    assert_true(snapshot.counted_threads[0].effective_mhz < 0);
    mock.paranoia = 1;
    scratch_write("/proc/sys/kernel/perf_event_paranoid", "1\n");
    sample();
    run_and_sample(MAIN, 400);
    assert_value(&named[0].value, 400e3);
    assert_value(&named[3].value, 1600e6);
}

static void a_torn_read_loses_nothing_and_a_lasting_one_opens_again(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    const pid_t other = mock_thread_start(MAIN, 1);
    watch(MAIN, "faults");
    mock.torn_reads = 3;
    run_and_sample(MAIN, 100);
    assert_value(&named[0].value, 100e3);
    mock.torn_reads = 8;
    mock_run(other, 0, 100);
    run_and_sample(MAIN, 100);
    assert_missing(&named[0].value, FG_STALE, "a thread started or ended");
    run_and_sample(MAIN, 400);
    assert_value(&named[0].value, 300e3);
    assert_near(named[0].total, 700e3);
    const unsigned opens = mock.opens;
    mock.torn_reads = 32;
    run_and_sample(MAIN, 100);
    run_and_sample(MAIN, 100);
    run_and_sample(MAIN, 50);
    assert_true(mock.opens > opens && named[0].total < 0);
    assert_value(&named[0].value, 50e3);
}

static pid_t racer;

static void start_racer(void)
{
    racer = mock_thread_start(MAIN + 1, 1);
}

static void every_thread_is_counted_once(void **state)
{
    mock_start((struct mock){PLAIN(6), .on_open = start_racer});
    const pid_t early = mock_thread_start(MAIN, 1);
    watch(MAIN, "faults");
    const pid_t late = mock_thread_start(early, 1);
    const pid_t brief = mock_thread_start(late, 1);
    const pid_t all[] = {MAIN, early, racer, late, brief};
    for (size_t i = 0; i < FG_COUNT(all); i++)
        mock_run(all[i], 0, 1 << i);
    mock_thread_end(brief);
    mock_thread_end(early);
    sample();
    assert_value(&named[0].value, 31e3);
    run_and_sample(late, 100);
    assert_near(named[0].total, 131e3);
    assert_near(named[0].counted_pct, 100);
    mock.has_ended = true;
    sample();
    assert_missing(&values[FG_GAME_IPC], FG_STALE, "has ended");
    mock.has_ended = false; /* another has its pid */
    assert_settled();
    assert_int_equal(mock.held, 0);
}

static void an_old_kernel_finds_new_threads_by_what_it_misses(void **state)
{
    mock_start((struct mock){PLAIN(6), .is_old = true});
    watch(MAIN, "faults");
    const pid_t late = mock_thread_start(MAIN, 1);
    mock_run(late, 0, 505);
    run_and_sample(MAIN, 500);
    assert_missing(&named[0].value, FG_STALE, "had 50 %");
    assert_value(&values[FG_GAME_COUNTED_PCT], 50);
    mock_run(late, 0, 500);
    run_and_sample(MAIN, 500);
    assert_value(&named[0].value, 1000e3);
    assert_value(&values[FG_BUSIEST_THREAD_IPC], 2);
}

static void a_thread_has_figures_of_its_own(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    const pid_t early = mock_thread_start(MAIN, 0.5);
    watch(MAIN, "faults");
    const unsigned held = mock.held;
    mock_run(early, 0, 600);
    run_and_sample(MAIN, 300);
    assert_int_equal(mock.held, held);
    assert_int_equal(snapshot.counted_thread_count, 2);
    assert_string_equal(snapshot.counted_threads[0].name, "1001");
    assert_value(&values[FG_BUSIEST_THREAD_IPC], 1);
    assert_near(snapshot.counted_threads[1].events_per_s[0], 300e3);

    const pid_t late = mock_thread_start(MAIN, 2);
    snapshot.thread_count = 1;
    snapshot.threads[0] = (struct fg_game_thread){.id = late, .cpu_pct = 80};
    for (int i = 0; i < 2; i++) {
        mock_run(late, 0, 800);
        run_and_sample(MAIN, 300);
        assert_int_equal(fg_value_ok(&values[FG_BUSIEST_THREAD_IPC]), i);
        assert_int_equal(snapshot.counted_threads[1].ipc > 0, i);
    }
    assert_value(&values[FG_BUSIEST_THREAD_IPC], 4);
    assert_int_equal(snapshot.counted_threads[1].id, MAIN);
    assert_near(snapshot.counted_threads[1].ipc, 2);
    assert_value(&values[FG_GAME_IPC], (800.0 * 4 + 300 * 2) / 1100);
    assert_value(&named[0].value, 1900e3);
}

static void a_change_of_wish_keeps_totals_and_closes_the_rest(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    watch(MAIN, "faults,cs");
    wish.events = "task-clock,cs";
    run_and_sample(MAIN, 100);
    assert_missing(&named[0].value, FG_STALE, FG_REASON_FIRST_SAMPLE);
    assert_value(&named[1].value, 100e3);
    run_and_sample(MAIN, 100);
    assert_near(named[0].total, 100e6);
    assert_near(named[1].total, 200e3);
    wish = (struct fg_wish){.cpu_counters = FG_COUNTERS_OFF};
    run_and_sample(MAIN, 100);
    assert_missing(&values[FG_GAME_IPC], FG_UNSUPPORTED, FG_REASON_COUNTERS_OFF);
    assert_true(!mock.held && !snapshot.named[FG_NAMED_CPU].count && !snapshot.counted_thread_count);
}

static void five_hundred_threads_fit_a_quarter_of_the_descriptors(void **state)
{
    mock_start((struct mock){PLAIN(6), .switching = 0.4});
    for (int i = 1; i < 500; i++)
        mock_thread_start(MAIN, 1);
    mock_run(MAIN + 499, 0, 10);
    watch(MAIN, "faults");
    run_and_sample(MAIN + 499, 100);
    assert_value(&named[0].value, 100e3);
    run_and_sample(MAIN + 300, 100);
    assert_missing(&named[0].value, FG_STALE, "threads without counters");
    run_and_sample(MAIN + 300, 100);
    assert_value(&named[0].value, 100e3);
    assert_value(&values[FG_GAME_COUNTED_PCT], 100);

    unsigned openings = 0;
    for (int second = 0; second < 20; second++) {
        const unsigned opens = mock.opens;
        for (int i = 0; i < 500; i += 4)
            mock_run(MAIN + i, 0, 2);
        sample();
        openings += mock.opens > opens + 100;
    }
    assert_value(&values[FG_GAME_IPC], 2);
    assert_true(values[FG_GAME_COUNTED_PCT].number < 30 && !fg_value_ok(&named[0].value) && named[0].total < 0);
    assert_in_range(openings, 1, 8);
    assert_in_range(mock.most_held, 200, 256);
}

static void the_machine_is_counted_on_each_cpu_with_its_own_pmu(void **state)
{
    mock_start((struct mock){HYBRID(8, 2)});
    scratch_write(FG_CPU_FOLDER "/online", "0,2-3\n");
    scratch_write("/proc/stat", "cpu  1 1 1 100 100 0 0\n");
    watch(0, "instructions,cs");
    for (int cpu = 0; cpu < 4; cpu++)
        mock_run_cpu(cpu, cpu < 2 ? P : E, 600, 1);
    scratch_write("/proc/stat", "cpu  1 1 1 150 140 0 0\n");
    sample();
    assert_int_equal(snapshot.event_source, FG_SOURCE_CPU_PERF);
    assert_value(&named[0].value, 600e6 * (15 + 2 + 2));
    assert_value(&named[1].value, 1800e3);
    assert_value(&values[FG_CPU_IPC], 19.0 / 9);
    assert_value(&values[FG_CPU_EFFECTIVE_MHZ], 6000);
    scratch_write(FG_CPU_FOLDER "/online", "0-3\n");
    sample();
    assert_missing(&named[1].value, FG_STALE, "came online");
    mock_run_cpu(1, P, 100, 1);
    sample();
    assert_value(&named[1].value, 100e3);
}

static void a_pmu_outside_the_cores_has_cpus_of_its_own(void **state)
{
    struct fg_pmus pmus;
    struct fg_cpu_set cpus;

    mock_start((struct mock){PLAIN(6)});
    scope = (struct fg_scope){.root = scratch};
    fg_pmus_read(&pmus, &scope);
    assert_false(fg_pmus_add(&pmus, &scope, MOCK_UNCORE_TYPE + 1));
    assert_true(fg_pmus_add(&pmus, &scope, MOCK_UNCORE_TYPE) && fg_pmus_add(&pmus, &scope, MOCK_UNCORE_TYPE));
    assert_true(pmus.count == 3 && pmus.core_count == 1 && pmus.items[2].kind == FG_PMU_OTHER);
    assert_true(fg_pmu_read_cpus(&pmus.items[2], &scope, &cpus) && fg_cpu_set_count(&cpus) == 1);
    assert_false(fg_pmu_read_cpus(&pmus.items[1], &scope, &cpus));
}

static void of_512_cpus_a_choice_gives_ratios_and_no_counts(void **state)
{
    mock_start((struct mock){PLAIN(6)});
    scratch_write(FG_CPU_FOLDER "/online", "0-511\n");
    watch(0, "cs");
    for (int cpu = 0; cpu < 512; cpu++)
        mock_run_cpu(cpu, 0, 2, cpu < 256 ? 0.5 : 1.5);
    sample();
    assert_in_range(mock.most_held, 150, 192);
    assert_float_equal(values[FG_CPU_IPC].number, 2, 0.1);
    assert_float_equal(values[FG_CPU_COUNTED_PCT].number, 5.3, 0.2);
    assert_missing(&values[FG_CPU_EFFECTIVE_MHZ], FG_UNSUPPORTED, FG_REASON_FEW_FILES);
    assert_missing(&named[0].value, FG_UNSUPPORTED, FG_REASON_FEW_FILES);
    assert_true(named[0].total < 0);
}

int main(void)
{
#define TEST(function) cmocka_unit_test_setup_teardown(function, scratch_create, tidy_up)
    const struct CMUnitTest tests[] = {
        TEST(the_default_figures),
        TEST(zens_stalls_are_missing_where_the_kernel_has_the_wrong_event),
        TEST(any_number_of_registers_gives_right_figures_or_none),
        TEST(a_group_that_never_runs_is_missing_and_then_split),
        TEST(a_hybrid_cpus_counts_are_added_and_not_inflated),
        TEST(an_event_of_one_kind_of_core_is_not_scaled_to_the_others),
        TEST(each_of_arms_clusters_counts),
        TEST(what_the_cpu_lacks_is_left_out_alone),
        TEST(without_a_pmu_only_named_events_cost_anything),
        TEST(a_virtual_machine_counts_only_when_told),
        TEST(a_captured_tree_asks_the_real_kernel_nothing),
        TEST(each_refusal_has_its_reason_and_is_not_tried_again),
        TEST(in_user_mode_the_kernels_events_are_denied_until_the_rules_change),
        TEST(a_torn_read_loses_nothing_and_a_lasting_one_opens_again),
        TEST(every_thread_is_counted_once),
        TEST(an_old_kernel_finds_new_threads_by_what_it_misses),
        TEST(a_thread_has_figures_of_its_own),
        TEST(a_change_of_wish_keeps_totals_and_closes_the_rest),
        TEST(five_hundred_threads_fit_a_quarter_of_the_descriptors),
        TEST(the_machine_is_counted_on_each_cpu_with_its_own_pmu),
        TEST(a_pmu_outside_the_cores_has_cpus_of_its_own),
        TEST(of_512_cpus_a_choice_gives_ratios_and_no_counts),
    };
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = 1024;
    return setrlimit(RLIMIT_NOFILE, &limit) || cmocka_run_group_tests(tests, nullptr, nullptr);
}
