#include "tests/unit/support.h"

#include "monitor/tui/past.h"

static void gaps_stay_gaps_as_the_ring_turns(void **state)
{
    static struct fg_view view;
    static struct fg_past past;
    static float samples[FG_PAST_LENGTH + 1];
    struct fg_value *load = &view.own.values[FG_CPU_LOAD_PCT];
    const int count = 2 * FG_PAST_LENGTH + 100;

    for (int i = 0; i < count; i++) {
        *load = (struct fg_value){i, i % 7 < 3 ? FG_STALE : FG_OK, ""};
        fg_past_add(&past, &view);
    }
    fg_past_read(&past, past.system.values[FG_CPU_LOAD_PCT], 0, samples, FG_COUNT(samples));
    assert_true(isnan(*samples));
    for (int i = 1; i <= FG_PAST_LENGTH; i++) {
        const int number = count - 1 - FG_PAST_LENGTH + i;
        fg_past_rewind(&past, &view, (unsigned)(FG_PAST_LENGTH - i));
        assert_int_equal(fg_value_ok(load), number % 7 >= 3);
        assert_true(number % 7 < 3 ? isnan(samples[i]) : (int)samples[i] == number && (int)load->number == number);
    }
    assert_null(past.system.values[FG_CPU_TEMP_C]);
    fg_past_finish(&past);
}

static void an_event_never_inherits_anothers_history(void **state)
{
    static struct fg_view view;
    static struct fg_past past;
    struct fg_named_list *list = &view.own.named[FG_NAMED_CPU];
    float samples[2];

    list->count = 1;
    list->items[0] = (struct fg_named){.name = "cycles", .value = {5, FG_OK, ""}};
    fg_past_add(&past, &view);
    list->items[0] = (struct fg_named){.name = "page-faults", .value = {7, FG_OK, ""}};
    fg_past_add(&past, &view);
    fg_past_read(&past, fg_track_named(&past.system, FG_NAMED_CPU, "page-faults"), 0, samples, 2);
    assert_true(isnan(samples[0]) && (int)samples[1] == 7);
    fg_past_finish(&past);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_stay_gaps_as_the_ring_turns),
        cmocka_unit_test(an_event_never_inherits_anothers_history),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
