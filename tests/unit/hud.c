#include "overlay/hud/graph.h"
#include "overlay/hud/pen.h"
#include "tests/unit/layout/easel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct fg_picture *paint_with(enum fg_metric_id id, double number)
{
    fg_value_set(&snapshot.values[id], number);
    return paint(1920, 1080);
}

static void digits_do_not_jitter(void **state)
{
    for (int size = 6; size < 150; size++) {
        const float cell = fg_font_glyph(font, size, '0').advance;
        for (uint32_t digit = '1'; digit <= '9'; digit++)
            assert_float_equal(fg_font_glyph(font, size, digit).advance, cell, 0);
    }
    struct fg_picture *narrow = paint_with(FG_FRAME_MS, 11.1);
    assert_in_range(difference(narrow, paint_with(FG_FRAME_MS, 81.1)).width, 5, 14);
}

static void a_missing_value_does_not_look_like_zero(void **state)
{
    static const enum fg_metric_id shown[] = {FG_FPS,          FG_FRAME_MS,      FG_LOW_1PCT_FPS,
                                              FG_CPU_LOAD_PCT, FG_GAME_LOAD_PCT, FG_RAM_USED_MIB,
                                              FG_GAME_RAM_MIB, FG_CPU_MS,        FG_GPU_MS};

    for (size_t i = 0; i < FG_COUNT(shown); i++) {
        struct fg_picture *zero = paint_with(shown[i], 0);
        fg_value_miss(&snapshot.values[shown[i]], FG_DENIED, "no");
        assert_true(difference(zero, paint(1920, 1080)).width > 0);
    }
}

static void each_bound_has_words_of_its_own_within_its_box(void **state)
{
    for (enum fg_bound other = FG_BOUND_CPU; other < FG_BOUND_COUNT; other++) {
        input.bound = other - 1;
        struct fg_picture *earlier = paint(1920, 1080);
        input.bound = other;
        assert_int_equal(difference(earlier, paint(1920, 1080)).width, 100);
    }
}

static void both_times_are_graphed(void **state)
{
    for (int gpu = 0; gpu < 2; gpu++) {
        lay_out("");
        snapshot.values[gpu ? FG_CPU_MS : FG_GPU_MS].status = FG_STALE;
        snapshot.values[FG_CPU_LOAD_PCT].status = snapshot.values[FG_GAME_LOAD_PCT].status = FG_STALE;
        struct fg_picture *without = paint_with(gpu ? FG_GPU_MS : FG_CPU_MS, 5);
        for (int i = 0; i < 10; i++)
            sample();
        assert_int_equal(difference(without, paint(1920, 1080)).width, 30);
    }
}

/* `count` CPUs, each a core of its own, the first `first_group` of them on one L3. */
static void set_cpus(unsigned count, unsigned first_group)
{
    snapshot.cpu_span = snapshot.topology.cpus = snapshot.topology.span = count;
    for (unsigned id = 0; id < count; id++) {
        snapshot.cpus[id] = (struct fg_cpu){.load_pct = 50, .has_load = true, .online = true, .allowed = true};
        snapshot.topology.places[id] =
            (struct fg_place){.l3 = (int16_t)(id >= first_group), .core = (int16_t)id, .cpu_at = (uint16_t)id};
    }
}

static void cpus_that_the_game_may_not_use_are_dimmed(void **state)
{
    set_cpus(4, 4);
    struct fg_picture *all = paint_with(FG_CPU_ALLOWED_COUNT, 4);
    snapshot.cpus[3].allowed = false;
    const struct fg_rect bar = difference(all, paint_with(FG_CPU_ALLOWED_COUNT, 3));
    assert_in_range(bar.width, 2, 10);
    assert_int_equal(bar.x + bar.width, 260);
}

static struct fg_rect bar_of(unsigned id)
{
    struct fg_picture *before = paint(1920, 1080);

    snapshot.cpus[id].load_pct = 100;
    return difference(before, paint(1920, 1080));
}

static void bars_are_grouped_by_topology(void **state)
{
    set_cpus(6, 3);
    snapshot.topology.places[0].cpu_at = 2;
    snapshot.topology.places[2].cpu_at = 0;
    const int pitch = bar_of(1).x - bar_of(2).x;
    assert_true(pitch > 0);
    assert_int_equal(bar_of(3).x - bar_of(0).x, 2 * pitch);
}

static void the_busiest_thread_is_named_with_its_kind_of_core(void **state)
{
    set_cpus(4, 4);
    snapshot.topology.kinds = 2;
    snapshot.topology.places[3].kind = 1;
    memcpy(snapshot.topology.kind_names[0], "P", 2);
    memcpy(snapshot.topology.kind_names[1], "E", 2);
    snapshot.thread_count = 1;
    snapshot.threads[0] = (struct fg_game_thread){.name = "Render"};
    struct fg_picture *on_p = paint_with(FG_BUSIEST_THREAD_PCT, 90);
    snapshot.threads[0].last_cpu = 3;
    const struct fg_rect kind = difference(on_p, paint(1920, 1080));
    assert_in_range(kind.width, 3, 45);
    assert_true(kind.x + kind.width < 200); /* where the number starts */
}

static void a_gpu_gets_its_rows_where_the_window_has_room(void **state)
{
    static const enum fg_metric_id shown[] = {FG_GPU_LOAD_PCT, FG_GPU_CLOCK_MHZ, FG_GPU_TEMP_C,
                                              FG_GPU_POWER_W,  FG_VRAM_USED_MIB, FG_GAME_VRAM_MIB};
    struct fg_picture *without = paint(1920, 1080);

    snapshot.gpus[0].identity = (struct fg_gpu_identity){.driver = "amdgpu"};
    snapshot.main_gpu = snapshot.gpus;
    struct fg_picture *with = paint(1920, 1080);
    struct fg_picture *low = paint(1920, 230);
    assert_true(with->panel.height > without->panel.height && low->panel.y + low->panel.height <= 230);
    for (size_t i = 0; i < FG_COUNT(shown); i++) {
        struct fg_picture *zero = paint_with(shown[i], 0);
        fg_value_miss(&snapshot.values[shown[i]], FG_ASLEEP, "no");
        assert_true(difference(zero, paint(1920, 1080)).y >= without->panel.height - 12);
    }
    free(without);
    free(with);
    free(low);
}

static void any_window_machine_and_value_can_be_painted(void **state)
{
    float frame_ms[FG_GRAPH_FRAMES];

    for (int round = 0; round < 60; round++) {
        const int width = 1 + (int)random_below(round % 3 ? 400 : 8000);
        const int height = 1 + (int)random_below(round % 2 ? 400 : 5000);
        set_cpus(random_below(round % 2 ? 70 : FG_CPU_LIMIT + 1), random_below(40));
        for (unsigned id = 0; id < snapshot.cpu_span; id++)
            snapshot.cpus[id] = (struct fg_cpu){.load_pct = (float)random_below(101),
                                                .has_load = random_below(9),
                                                .online = random_below(9),
                                                .allowed = random_below(2)};
        for (int id = 0; id < FG_METRIC_COUNT; id++)
            fg_value_set(&snapshot.values[id], (double)random_below(1U << 30) / (1 << random_below(31)));
        sample();
        for (int i = 0; i < FG_GRAPH_FRAMES; i++)
            frame_ms[i] = i < round ? FG_NO_FRAME : (float)random_below(1U << random_below(31));

        struct fg_picture *picture = paint(width, height);
        const struct fg_rect panel = picture->panel;
        fg_graph_paint((struct fg_canvas){picture->pixels, panel.width, panel.height}, &picture->graph, frame_ms);
        assert_true(width < 190 || panel.x + panel.width <= width);
        assert_true(height < 110 || panel.y + panel.height <= height);
        assert_int_equal(picture->pixels[0].alpha, 0);
        free(picture);
    }
}

static void packed_frames_are_exact_in_a_float(void **state)
{
    float frame_ms[FG_GRAPH_FRAMES] = {FG_NO_FRAME, [FG_GRAPH_THIRD] = 10, [2 * FG_GRAPH_THIRD] = 1e7F};
    float words[FG_GRAPH_WORDS];

    fg_graph_pack(&(struct fg_graph){.top_ms = 20}, frame_ms, words);
    assert_int_equal(words[0], 0x874400);
    assert_int_equal(words[FG_GRAPH_THIRD], 0x018744);
}

static void a_spike_and_its_words_have_the_colour_of_its_cause(void **state)
{
    float frame_ms[FG_GRAPH_FRAMES];

    for (enum fg_cause cause = FG_CAUSE_CPU; cause < FG_CAUSE_COUNT; cause++) {
        const uint32_t colour = fg_cause_words[cause].colour;
        input.hitch = &(struct fg_hitch){.frame_ms = 61, .blame.cause = cause};
        struct fg_picture *picture = paint(3840, 2160);
        const struct fg_rect area = picture->graph.area;
        assert_true(has_colour(picture, (struct fg_rect){area.x, area.y + area.height, area.width, 40}, colour));
        assert_false(has_colour(picture, area, colour));
        for (int i = 0; i < FG_GRAPH_FRAMES; i++)
            frame_ms[i] = i == 60 ? fg_graph_frame(15, cause) : 5;
        fg_graph_paint((struct fg_canvas){picture->pixels, picture->panel.width, picture->panel.height},
                       &picture->graph, frame_ms);
        assert_true(has_colour(picture, (struct fg_rect){area.x, area.y + area.height / 4, area.width, 5}, colour));
        assert_false(has_colour(picture, (struct fg_rect){area.x, area.y, area.width, area.height / 4 - 4}, colour));
        free(picture);
        input.hitch = nullptr;
    }
}

static int height_in(int window_height)
{
    struct fg_picture *picture = paint(1920, window_height);
    const int height = picture->panel.height;

    assert_true(picture->panel.y + height <= window_height);
    free(picture);
    return height;
}

static void counters_take_room_only_where_there_are_any(void **state)
{
    struct fg_named_list *events = &snapshot.named[FG_NAMED_CPU];
    char error[FG_NAMED_ERROR_SIZE];

    fg_snapshot_miss_all(&snapshot, FG_UNSUPPORTED, "no");
    const int plain = height_in(1080);
    fg_value_set(&snapshot.values[FG_VERTICES_PER_FRAME], 3);
    assert_int_equal(height_in(1080), plain);
    lay_out("gpu_counters=yes");
    const int one_row = height_in(1080);
    fg_value_set(&snapshot.values[FG_GAME_IPC], 1.5);
    assert_true(fg_named_parse(events, "page-faults", error));
    assert_true(plain < one_row && one_row + 60 < height_in(1080));

    fg_value_set(&events->items->value, 0);
    sample();
    struct fg_picture *zero = paint(1920, 1080);
    fg_value_miss(&events->items->value, FG_DENIED, "no");
    assert_true(difference(zero, paint(1920, 1080)).width > 0);

    events->count = FG_NAMED_LIMIT;
    for (int window_height = 200; window_height < 1200; window_height += 37)
        height_in(window_height);
    events->count = 0;
}

static void counts_keep_three_digits(void **state)
{
    static const struct {
        double number;
        const char *text;
    } counts[] = {{0, "0"}, {2.5, "2.50"}, {6000, "6000"}, {9999.6, "10.0k"}, {999600, "1.00M"}, {4.2e9, "4.20G"}};

    for (size_t i = 0; i < FG_COUNT(counts); i++)
        assert_string_equal(fg_figure_count(&(struct fg_value){counts[i].number, FG_OK, ""}).characters,
                            counts[i].text);
}

static void a_file_that_is_no_font_is_refused(void **state)
{
    struct fg_font *other;

    scratch_write("/font.ttf", "OTTO but nothing more");
    assert_int_equal(fg_font_create(scratch_path("/font.ttf"), &other), -EBADMSG);
    assert_int_equal(fg_font_create(scratch_path("/none.ttf"), &other), -ENOENT);
    assert_null(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_do_not_jitter),
        cmocka_unit_test(a_missing_value_does_not_look_like_zero),
        cmocka_unit_test(each_bound_has_words_of_its_own_within_its_box),
        cmocka_unit_test(both_times_are_graphed),
        cmocka_unit_test(cpus_that_the_game_may_not_use_are_dimmed),
        cmocka_unit_test(bars_are_grouped_by_topology),
        cmocka_unit_test(the_busiest_thread_is_named_with_its_kind_of_core),
        cmocka_unit_test(a_gpu_gets_its_rows_where_the_window_has_room),
        cmocka_unit_test(any_window_machine_and_value_can_be_painted),
        cmocka_unit_test(packed_frames_are_exact_in_a_float),
        cmocka_unit_test(a_spike_and_its_words_have_the_colour_of_its_cause),
        cmocka_unit_test(counters_take_room_only_where_there_are_any),
        cmocka_unit_test(counts_keep_three_digits),
        scratch_test(a_file_that_is_no_font_is_refused),
    };
    return cmocka_run_group_tests(tests, easel_create, easel_destroy);
}
