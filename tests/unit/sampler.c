#include "collector/sampler.h"
#include "collector/clock.h"
#include "collector/event.h"
#include "tests/unit/support.h"

#include <unistd.h>

static struct fg_snapshot snapshot;
static struct fg_event unblocked;
static atomic_int slow_reads;

static void read_at_once(void *count, const struct fg_scope *scope)
{
    ++*(int *)count;
}

static void read_when_unblocked(void *count, const struct fg_scope *scope)
{
    fg_event_reach(&unblocked, 1, FG_NEVER);
    slow_reads = ++*(int *)count;
}

static void report_as_cpu(void *count, struct fg_snapshot *out)
{
    fg_value_set(&out->values[FG_CPU_LOAD_PCT], *(int *)count);
}

static void report_as_memory(void *count, struct fg_snapshot *out)
{
    fg_value_set(&out->values[FG_RAM_USED_MIB], *(int *)count);
}

static void finish(void *count)
{
}

static void sample_until_ok(struct fg_sampler *sampler, enum fg_metric_id id)
{
    do
        fg_sampler_sample(sampler, &snapshot, 20 * FG_MS);
    while (!fg_value_ok(&snapshot.values[id]));
}

static void a_blocked_source_holds_up_only_itself_and_is_then_rested(void **state)
{
    const struct fg_source slow = {sizeof(int), 0, read_when_unblocked, report_as_cpu, finish};
    const struct fg_source quick = {sizeof(int), 0, read_at_once, report_as_memory, finish};
    struct fg_sampler *sampler =
        fg_sampler_create(&(struct fg_scope){0}, (const struct fg_source *[]){&slow, &quick, NULL});

    sample_until_ok(sampler, FG_RAM_USED_MIB);
    assert_int_equal(snapshot.values[FG_CPU_LOAD_PCT].status, FG_STALE);
    assert_int_equal(snapshot.values[FG_GAME_RAM_MIB].status, FG_UNSUPPORTED);

    usleep(500000);
    fg_event_signal(&unblocked);
    sample_until_ok(sampler, FG_CPU_LOAD_PCT);
    for (int i = 0; i < 5; i++)
        fg_sampler_sample(sampler, &snapshot, FG_SECOND);
    assert_int_equal(slow_reads, 1);
    fg_sampler_destroy(sampler);
}

static void a_source_is_read_no_faster_than_its_period(void **state)
{
    const struct fg_source hourly = {sizeof(int), 3600 * FG_SECOND, read_at_once, report_as_cpu, finish};
    struct fg_sampler *sampler =
        fg_sampler_create(&(struct fg_scope){0}, (const struct fg_source *[]){&hourly, NULL, NULL});

    for (int i = 0; i < 5; i++)
        fg_sampler_sample(sampler, &snapshot, 60 * FG_SECOND);
    assert_true(fg_value_ok(&snapshot.values[FG_CPU_LOAD_PCT]));
    assert_float_equal(snapshot.values[FG_CPU_LOAD_PCT].number, 1, 0);
    fg_sampler_destroy(sampler);
}

static void the_real_sources_measure_this_process(void **state)
{
    const struct fg_scope scope = {.inside_game = true};
    const struct fg_source *sources[FG_SAMPLED_SOURCE_COUNT];

    fg_sampler_choose(&scope, sources);
    struct fg_sampler *sampler = fg_sampler_create(&scope, sources);
    snapshot.values[FG_CPU_LOAD_PCT].status = FG_STALE;
    sample_until_ok(sampler, FG_GAME_LOAD_PCT);
    sample_until_ok(sampler, FG_CPU_LOAD_PCT);
    assert_true(snapshot.values[FG_GAME_CPU_PCT].number > 0 && snapshot.values[FG_GAME_RAM_MIB].number > 0);
    assert_int_equal(snapshot.values[FG_CPU_ONLINE_COUNT].number, sysconf(_SC_NPROCESSORS_ONLN));
    fg_sampler_destroy(sampler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blocked_source_holds_up_only_itself_and_is_then_rested),
        cmocka_unit_test(a_source_is_read_no_faster_than_its_period),
        cmocka_unit_test(the_real_sources_measure_this_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
