#include "monitor/replay/replay.h"

#include "monitor/replay/state.h"
#include "tests/unit/support.h"

#include <stdlib.h>

enum { FRAMES = 1500, HITCH_EVERY = 333 };

static float frame_ms[FRAMES];
static double time_s[FRAMES];
static struct fg_run_hitch hitches[FRAMES / HITCH_EVERY];
static unsigned seed = 1;

static int chance(int choices)
{
    return rand_r(&seed) % choices;
}

/* With frames of no length, and gaps of lost rows. */
static struct fg_run make_run(enum fg_run_kind kind)
{
    static struct fg_run_point points[] = {{0, NAN}, {1, 50}, {2, NAN}, {3, -70}};
    static struct fg_run_series series = {(char *)"cpu_temp_c", FG_CPU_TEMP_C, points, FG_COUNT(points)};
    static struct fg_run_tally tally;
    static struct fg_run_marker markers[] = {{(char *)"start", 0, 0}, {(char *)"end", FRAMES, 0}};
    const bool has_frames = kind != FG_NO_FRAMES;
    double now = 0;

    for (size_t i = 0; i < FRAMES; i++) {
        const bool is_hitch = i && i % HITCH_EVERY == 0;
        frame_ms[i] = is_hitch ? (float)i : (float)chance(12);
        time_s[i] = now += frame_ms[i] / 1000.0 + (i % 500 == 499);
        if (is_hitch)
            hitches[i / HITCH_EVERY - 1] = (struct fg_run_hitch){i, now, frame_ms[i], 9, {FG_CAUSE_IO, 1, 2, 3, "a"}};
    }
    markers[1].time_s = now;
    struct fg_run run = {.path = (char *)"run.csv",
                         .kind = kind,
                         .interval_s = 0.01,
                         .has_hitches = has_frames,
                         .has_causes = true,
                         .frame_count = has_frames ? FRAMES : 0,
                         .frame_ms = frame_ms,
                         .time_s = time_s,
                         .hitches = hitches,
                         .hitch_count = has_frames ? FG_COUNT(hitches) : 0,
                         .markers = markers,
                         .marker_count = FG_COUNT(markers),
                         .series = &series,
                         .series_count = 1};
    run.whole = (struct fg_run_section){
        .end_s = now, .frame_count = run.frame_count, .hitch_count = run.hitch_count, .series = &tally};
    return run;
}

static void peaks_are_those_of_a_plain_search(void **)
{
    float values[1000];
    struct fg_peaks peaks = {values, FG_COUNT(values), sizeof *values, false, nullptr};

    for (size_t i = 0; i < FG_COUNT(values); i++)
        values[i] = i / 200 == 2 || !chance(5) ? NAN : (float)(chance(2000) - 1000);
    assert_true(fg_peaks_index(&peaks));
    for (int round = 0; round < 2000; round++) {
        const int end = chance(FG_COUNT(values) + 1);
        const int first = chance(end + 1);
        const struct fg_extremes found = fg_peaks_of(&peaks, (size_t)first, (size_t)end);
        float least = NAN;
        float most = NAN;
        for (int i = first; i < end; i++) {
            least = fminf(least, values[i]);
            most = fmaxf(most, values[i]);
        }
        assert_true(isnan(most) ? isnan(found.most) && isnan(found.least)
                                : found.least == least && found.most == most && values[found.most_at] == most);
    }
    fg_peaks_finish(&peaks);
}

static void the_cursor_crosses_the_log_and_meets_each_hitch(void **)
{
    const struct fg_run run = make_run(FG_PER_FRAME);
    struct fg_timeline line;

    assert_true(fg_timeline_init(&line, &run));
    for (int zoom = 1; zoom < 5000; zoom *= 3) {
        for (int way = 1; way >= -1; way -= 2) {
            size_t met = 0;
            fg_timeline_show(&line, line.length_s / zoom, 0.5);
            for (size_t last = SIZE_MAX; last != line.frame; fg_timeline_move(&line, way, 77)) {
                met += fg_timeline_hitch(&line) != nullptr;
                last = line.frame;
            }
            assert_int_equal(line.frame, way > 0 ? FRAMES - 1 : 0);
            assert_int_equal(met, run.hitch_count);
        }
    }
    fg_timeline_finish(&line);
}

static void any_keys_at_any_size_keep_the_cursor_in_view(void **)
{
    static const char keys[] = "1234hjklgG++++-0nNmM,.[]ws o?\n\033c";

    for (enum fg_run_kind kind = FG_PER_FRAME; kind <= FG_NO_FRAMES; kind++) {
        const struct fg_run run = make_run(kind);
        const struct fg_run_hitch *rows[FG_COUNT(hitches)];
        struct fg_replay replay = {.catalog = {.entry_at = fg_replay_entry_at, .draw_graph = fg_replay_draw_graph},
                                   .hitches.rows = rows};
        struct fg_screen screen = {.book = &fg_replay_book, .scene.replay = &replay};
        const struct fg_timeline *line = &replay.line;
        assert_true(fg_timeline_init(&replay.line, &run) && fg_digester_init(&replay.digester, line));
        for (int round = 0; round < 600; round++) {
            fg_canvas.glyphs = (enum fg_glyphs)chance(FG_GLYPHS_COUNT);
            assert_true(fg_canvas_blank(&fg_canvas, 1 + chance(round % 50 ? 1 + chance(200) : 1300),
                                        1 + chance(1 + chance(60))));
            fg_screen_draw(&screen);
            const int key = chance(4) ? keys[chance(sizeof keys - 1)] : FG_KEY_CLICK + chance(3);
            fg_screen_key(&screen, &(struct fg_input){key, chance(fg_canvas.width), chance(fg_canvas.height), false});
            assert_true(line->from_s >= 0 && line->from_s + line->span_s < run.whole.end_s + 1e-9);
            assert_true(line->cursor_s > line->from_s - 1e-9 && line->cursor_s < line->from_s + line->span_s + 1e-9);
            assert_true(line->frame < FRAMES);
        }
        fg_digester_finish(&replay.digester);
        fg_timeline_finish(&replay.line);
    }
    fg_canvas_blank(&fg_canvas, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(peaks_are_those_of_a_plain_search),
                                       cmocka_unit_test(the_cursor_crosses_the_log_and_meets_each_hitch),
                                       cmocka_unit_test(any_keys_at_any_size_keep_the_cursor_in_view)};

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
