/* The limiter's rules, on a clock that is made up. */
#include "overlay/core/cadence.h"

#include "collector/clock.h"
#include "collector/frames/frame.h"
#include "overlay/core/alarm_clock.h"
#include "tests/unit/support.h"

static struct game {
    struct fg_cadence cadence;
    int64_t period_ns, now_ns, presented_ns;
    bool is_late;
} game;

static void begin(int fps, bool is_late)
{
    game = (struct game){{.beat_ns = FG_SECOND}, FG_SECOND / fps, FG_SECOND, FG_SECOND, is_late};
}

/* Returns the time since the previous present. */
static int64_t frame(int64_t work_ns, int64_t overslept_ns)
{
    const int64_t earlier_ns = game.presented_ns;

    game.presented_ns = game.now_ns += work_ns;
    const int64_t due_ns = fg_cadence_next(&game.cadence, game.period_ns, game.now_ns, game.is_late);
    game.now_ns = due_ns > game.now_ns ? due_ns + overslept_ns : game.now_ns;
    fg_cadence_settle(&game.cadence, game.period_ns, game.now_ns);
    if (!game.is_late)
        game.presented_ns = game.now_ns;
    return game.presented_ns - earlier_ns;
}

static void the_mean_rate_holds_through_uneven_work_and_late_wakes(void **state)
{
    static const int rates[] = {30, 60, 144, 240, 1000};

    for (size_t i = 0; i < 2 * FG_COUNT(rates); i++) {
        const int frames = 60 * rates[i / 2];
        begin(rates[i / 2], i % 2);
        for (int count = 1; count <= frames; count++)
            frame(random_below((uint32_t)game.period_ns * 3 / 4),
                  count % rates[i / 2] ? random_below(30000) : 2 * FG_MS);
        assert_in_range(game.now_ns - FG_SECOND, 60 * FG_SECOND - FG_MS, 60 * FG_SECOND + 60 * FG_MS);
    }
}

static void no_frame_after_a_hitch_or_a_stop_is_short(void **state)
{
    const int64_t stalls_ns[] = {25 * FG_MS, 100 * FG_MS, 3600 * FG_SECOND};

    for (size_t i = 0; i < 4 * FG_COUNT(stalls_ns); i++) {
        const bool is_in_wait = i & 2;
        begin(60, i & 1);
        for (int count = 0; count < 10; count++)
            frame(2 * FG_MS, 0);
        frame(is_in_wait ? 2 * FG_MS : stalls_ns[i / 4], is_in_wait ? stalls_ns[i / 4] : 0);
        for (int count = 0; count < 10; count++)
            assert_true(frame(2 * FG_MS, 0) >= game.period_ns - 10000);
    }
}

static void a_game_that_is_slower_never_waits_and_earns_nothing(void **state)
{
    for (int is_late = 0; is_late <= 1; is_late++) {
        begin(60, is_late);
        for (int count = 0; count < 1000; count++) {
            const int64_t work_ns = game.period_ns + random_below(40 * FG_MS);
            assert_int_equal(frame(work_ns, 0), work_ns);
        }
        frame(0, 0);
        assert_true(frame(0, 0) >= game.period_ns * 7 / 8);
        assert_int_equal(frame(0, 0), game.period_ns);
    }
}

/* Returns the share of wakes that were late. */
static double wake(int64_t period_ns, uint32_t least_ns, uint32_t most_ns)
{
    constexpr int WAKES = 5000;
    struct fg_alarm_clock clock = {};
    int64_t spun_ns = 0;
    int late = 0;

    for (int64_t deadline_ns = period_ns; deadline_ns <= WAKES * period_ns; deadline_ns += period_ns) {
        const int64_t woke_ns = deadline_ns - clock.margin_ns + least_ns + random_below(most_ns - least_ns);
        fg_alarm_clock_learn(&clock, woke_ns, deadline_ns);
        spun_ns += FG_MAX(deadline_ns - woke_ns, 0);
        late += woke_ns > deadline_ns;
    }
    assert_in_range(spun_ns, 0, FG_MIN(period_ns / 50, most_ns) * WAKES);
    return (double)late / WAKES;
}

static void the_margin_covers_the_machines_latency_within_the_budget(void **state)
{
    assert_true(wake(FG_SECOND / 60, 2000, 10000) < 0.02);
    assert_true(wake(FG_SECOND / 60, 100000, 300000) < 0.02);
    assert_true(wake(FG_MS, 70000, 80000) < 0.02);
    assert_true(wake(FG_MS, 0, 500000) > 0.5);
}

static void a_lower_limit_is_no_hitch(void **state)
{
    float earlier_ms[FG_HITCH_NEIGHBOURS];

    for (int i = 0; i < FG_HITCH_NEIGHBOURS; i++)
        earlier_ms[i] = 10;
    assert_float_equal(fg_limited_usual_ms(50, earlier_ms, 0), 10, 0);
    assert_float_equal(fg_limited_usual_ms(50, earlier_ms, 5), 10, 0);
    assert_true(fg_limited_usual_ms(50, earlier_ms, 50) < 0);
    assert_float_equal(fg_limited_usual_ms(100, earlier_ms, 50), 50, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_rate_holds_through_uneven_work_and_late_wakes),
        cmocka_unit_test(no_frame_after_a_hitch_or_a_stop_is_short),
        cmocka_unit_test(a_game_that_is_slower_never_waits_and_earns_nothing),
        cmocka_unit_test(the_margin_covers_the_machines_latency_within_the_budget),
        cmocka_unit_test(a_lower_limit_is_no_hitch),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
