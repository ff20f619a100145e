#include "collector/sampler.h"
#include "collector/clock.h"
#include "collector/derive.h"
#include "collector/event.h"
#include "tests/unit/support.h"

#include <string.h>
#include <unistd.h>

static struct fg_snapshot snapshot;
static struct fg_event unblocked;
static atomic_int slow_reads;

static const struct fg_wish everything = {.sources = FG_ALL_SOURCES};

static void read_as_memory(void *count, const struct fg_scope *scope, struct fg_value *values)
{
    fg_value_set(&values[FG_RAM_USED_MIB], ++*(int *)count);
}

static void read_when_unblocked(void *count, const struct fg_scope *scope, struct fg_value *values)
{
    fg_event_reach(&unblocked, (uint32_t)*(int *)count + 1, FG_NEVER);
    slow_reads = ++*(int *)count;
    fg_value_set(&values[FG_CPU_LOAD_PCT], slow_reads);
}

static struct fg_sampler *sampler_of(const struct fg_source *cpu, const struct fg_source *memory)
{
    const struct fg_source *sources[FG_SAMPLED_SOURCE_COUNT] = {[FG_SOURCE_CPU] = cpu, [FG_SOURCE_MEMORY] = memory};

    memset(&snapshot, 0, sizeof snapshot);
    return fg_sampler_create(&(struct fg_scope){}, sources);
}

static void sample_until_ok(struct fg_sampler *sampler, enum fg_metric_id id)
{
    do
        fg_sampler_sample(sampler, &snapshot, &everything, 20 * FG_MS);
    while (!fg_value_ok(&snapshot.values[id]));
}

static void a_blocked_source_holds_up_only_itself_and_is_then_rested(void **state)
{
    const struct fg_source slow = {.state_size = sizeof(int), .read = read_when_unblocked};
    const struct fg_source quick = {.state_size = sizeof(int), .read = read_as_memory};
    struct fg_sampler *sampler = sampler_of(&slow, &quick);

    fg_event_signal(&unblocked);
    sample_until_ok(sampler, FG_CPU_LOAD_PCT);
    while (fg_value_ok(&snapshot.values[FG_CPU_LOAD_PCT]))
        fg_sampler_sample(sampler, &snapshot, &everything, 20 * FG_MS);
    assert_int_equal(snapshot.values[FG_CPU_LOAD_PCT].status, FG_STALE);
    assert_true(fg_value_ok(&snapshot.values[FG_RAM_USED_MIB]) && snapshot.values[FG_RAM_USED_MIB].number > 2);
    assert_int_equal(snapshot.values[FG_GAME_RAM_MIB].status, FG_UNSUPPORTED);

    fg_event_signal(&unblocked);
    sample_until_ok(sampler, FG_CPU_LOAD_PCT);
    fg_event_signal(&unblocked);
    for (int i = 0; i < 5; i++)
        fg_sampler_sample(sampler, &snapshot, &everything, FG_SECOND);
    assert_int_equal(slow_reads, 2);
    fg_sampler_destroy(sampler);
}

static void a_source_is_read_twice_and_then_no_faster_than_its_period(void **state)
{
    const struct fg_source hourly = {.state_size = sizeof(int), .period_ns = 3600 * FG_SECOND, .read = read_as_memory};
    struct fg_sampler *sampler = sampler_of(nullptr, &hourly);

    for (int i = 0; i < 5; i++) {
        fg_sampler_sample(sampler, &snapshot, &everything, 60 * FG_SECOND);
        usleep(80000);
    }
    assert_true(fg_value_ok(&snapshot.values[FG_RAM_USED_MIB]) && fg_value_ok(&snapshot.values[FG_OWN_MEMORY_US]));
    assert_float_equal(snapshot.values[FG_RAM_USED_MIB].number, 2, 0);
    fg_sampler_destroy(sampler);
}

static void a_source_that_nobody_wants_is_not_read(void **state)
{
    const struct fg_source quick = {.state_size = sizeof(int), .read = read_as_memory};
    struct fg_sampler *sampler = sampler_of(nullptr, &quick);

    fg_sampler_sample(sampler, &snapshot, &(struct fg_wish){.sources = FG_SOURCE_BIT(CPU)}, FG_SECOND);
    assert_string_equal(snapshot.values[FG_RAM_USED_MIB].reason, FG_REASON_UNWANTED);
    fg_sampler_sample(sampler, &snapshot, &everything, 60 * FG_SECOND);
    assert_float_equal(snapshot.values[FG_RAM_USED_MIB].number, 1, 0);
    fg_sampler_destroy(sampler);
}

static void the_real_sources_measure_this_process(void **state)
{
    const struct fg_scope scope = {.inside_game = true};
    struct fg_sampler *sampler = fg_sampler_create(&scope, fg_sources);

    memset(&snapshot, 0, sizeof snapshot);
    sample_until_ok(sampler, FG_GAME_LOAD_PCT);
    sample_until_ok(sampler, FG_CPU_LOAD_PCT);
    assert_true(snapshot.values[FG_GAME_CPU_PCT].number > 0 && snapshot.values[FG_GAME_RAM_MIB].number > 0);
    assert_int_equal(snapshot.values[FG_CPU_ONLINE_COUNT].number, sysconf(_SC_NPROCESSORS_ONLN));
    fg_sampler_destroy(sampler);
}

static void what_a_game_may_use_is_unknown_while_its_quota_is(void **state)
{
    struct fg_value *values = snapshot.values;
    const struct fg_value quotas[] = {{50, FG_OK, ""}, {0, FG_UNSUPPORTED, FG_REASON_NO_QUOTA}, {0, FG_DENIED, "no"}};
    static const double shares[] = {80, 10, 0};

    fg_value_set(&values[FG_GAME_CPU_PCT], 40);
    fg_value_set(&values[FG_CPU_ALLOWED_COUNT], 4);
    for (size_t i = 0; i < FG_COUNT(quotas); i++) {
        values[FG_CPU_QUOTA_PCT] = quotas[i];
        fg_derive(&snapshot, &(struct fg_scope){}, &everything);
        assert_int_equal(values[FG_GAME_ALLOWED_LOAD_PCT].status, shares[i] > 0 ? FG_OK : FG_DENIED);
        assert_float_equal(values[FG_GAME_ALLOWED_LOAD_PCT].number, shares[i], 1e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blocked_source_holds_up_only_itself_and_is_then_rested),
        cmocka_unit_test(a_source_is_read_twice_and_then_no_faster_than_its_period),
        cmocka_unit_test(a_source_that_nobody_wants_is_not_read),
        cmocka_unit_test(what_a_game_may_use_is_unknown_while_its_quota_is),
        cmocka_unit_test(the_real_sources_measure_this_process),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
