#include "monitor/processes/processes.h"
#include "monitor/snapshot/sample.h"
#include "monitor/tui/live.h"
#include "monitor/tui/past.h"
#include "tests/fuzz/fuzz.h"

static void assert_sound(const struct fg_snapshot *snapshot)
{
    for (const struct fg_value *value = snapshot->values; value < snapshot->values + FG_METRIC_COUNT; value++) {
        assert_true(value->status < FG_STATUS_COUNT && memchr(value->reason, 0, sizeof value->reason));
        if (fg_value_ok(value) && !isfinite(value->number))
            fail_msg("%s is %g", fg_metrics[value - snapshot->values].name, value->number);
    }
}

static void print(const struct fg_sample *sample)
{
    capture_begin();
    const bool has_json = fg_sample_print_json(sample);
    const char *json = capture_end();
    assert_true(has_json);
    assert_json(json);

    capture_begin();
    fg_sample_print_text(sample);
    const bool has_metrics = fg_sample_print_openmetrics(sample);
    capture_end();
    assert_true(has_metrics);
}

static void draw(struct fg_view *view, size_t choice)
{
    struct fg_past *past = room(sizeof *past);
    struct fg_screen screen = {.book = &fg_live_book,
                               .scene = {.view = view, .past = past, .processes = fg_processes_create(&view->scope)},
                               .view = view,
                               .page = choice % fg_live_book.page_count};

    past->interval_ns = 1000000000;
    fg_past_add(past, view);
    fg_canvas_blank(&fg_canvas, 120, 40);
    fg_screen_draw(&screen);
    fg_canvas_blank(&fg_canvas, 0, 0);
    fg_past_finish(past);
    fg_processes_destroy(screen.scene.processes);
}

void show_view(struct fg_view *view, size_t choice)
{
    const struct fg_snapshot *shown = view->games && view->games->answering ? &view->games->snapshot : &view->own;
    struct fg_sample sample = {view, shown, &view->own, shown, view->games, view->scope.pid, {}, {}};

    assert_sound(shown);
    fg_snapshot_cpu_sets(shown, &sample.online, &sample.allowed);
    print(&sample);
    draw(view, choice);
}
