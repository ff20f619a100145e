#include "collector/clock.h"
#include "collector/profile/profile.h"
#include "collector/profile/watch.h"
#include "monitor/profile/report.h"
#include "tests/hosts/profile/burn.h"
#include "tests/unit/support.h"

#include <unistd.h>

enum { HITCHES = 2000 };

static void ignore(const char *format, ...)
{
}

static void every_hitch_is_kept_or_counted(void **state)
{
    if (fg_profile_check(scratch_path("/run.csv")))
        skip();
    struct fg_profile *profile = fg_profile_create(ignore);
    assert_true(fg_profile_sync(profile, fg_now() + 60 * FG_SECOND));
    for (uint64_t frame = 0; frame < HITCHES; frame++) {
        const int64_t from = fg_now();
        if (frame % 400 == 399)
            assert_true(fg_profile_sync(profile, from + 60 * FG_SECOND));
        if (frame >= HITCHES / 2)
            fg_profile_place(profile, scratch_path(frame == HITCHES / 2 ? "/run.csv" : "/other.csv"));
        fg_profile_keep(profile, &(struct fg_hitch){.frame = frame, .blame.cause = FG_CAUSE_CPU}, from, fg_now(),
                        gettid());
    }
    fg_profile_destroy(profile);

    assert_false(fg_log_has_profile(scratch_path("/other.csv")));
    struct fg_profile_report *report = fg_profile_report_create(scratch_path("/run.csv"));
    assert_non_null(report);
    assert_int_equal(report->all.hitches + report->file.tally.lost_hitches, HITCHES);
    assert_true(report->all.hitches > HITCHES / 2);
    fg_profile_report_destroy(report);
}

static void count_sample(void *count, struct fg_perf_record *record)
{
    *(uint64_t *)count += record->news == FG_PERF_SAMPLE;
}

static void a_full_ring_is_noticed_and_its_losses_are_counted(void **state)
{
    static struct fg_watch watch;
    uint64_t samples = 0;

    if (fg_watch_init(&watch, count_sample, &samples))
        skip();
    for (int round = 0; round < 20 && !watch.tally.lost_records; round++) {
        burn(round % 2 ? 10 : 120);
        fg_watch_drain(&watch);
    }
    assert_true(samples && watch.tally.lost_records && watch.may_have_missed);
    fg_watch_finish(&watch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_hitch_is_kept_or_counted),
        cmocka_unit_test(a_full_ring_is_noticed_and_its_losses_are_counted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
