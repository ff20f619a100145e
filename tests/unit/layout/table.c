#include "collector/text.h"
#include "overlay/hud/graph.h"
#include "overlay/hud/widgets.h"
#include "tests/unit/layout/easel.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const presets[] = {"preset=fps", "preset=bar", "preset=default", "preset=detailed",
                                      "preset=developer"};

static struct fg_picture *paint_with(enum fg_metric_id id, double number)
{
    fg_value_set(&snapshot.values[id], number);
    return paint(1920, 1080);
}

static struct fg_rect panel_in(int width, int height)
{
    struct fg_picture *picture = paint(width, height);
    const struct fg_rect panel = picture->panel;

    free(picture);
    return panel;
}

static bool shows(uint32_t colour)
{
    struct fg_picture *picture = paint(3840, 2160);
    const bool found = has_colour(picture, (struct fg_rect){0, 0, picture->panel.width, picture->panel.height}, colour);

    free(picture);
    return found;
}

static void set_all(double number)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        fg_value_set(&snapshot.values[id], number);
}

/* Where the last digit of its figure is. */
static struct fg_rect last_digit_of(enum fg_metric_id id, double number)
{
    struct fg_picture *before = paint_with(id, number);
    return difference(before, paint_with(id, number + 8));
}

static void figures_end_together_in_a_column(void **state)
{
    lay_out("row=fps | cpu_temp_c\nrow=gpu_clock_mhz label=\"A long label\" | gpu_load_pct label=B");
    assert_int_equal(last_digit_of(FG_FPS, 60).x, last_digit_of(FG_GPU_CLOCK_MHZ, 2400).x);
    assert_int_equal(last_digit_of(FG_CPU_TEMP_C, 50).x, last_digit_of(FG_GPU_LOAD_PCT, 0).x);
}

static void a_panel_keeps_its_size_as_values_change_or_go_missing(void **state)
{
    for (size_t i = 0; i <= FG_COUNT(presets); i++) {
        lay_out(i < FG_COUNT(presets) ? presets[i] : "row=fps|ram_used_mib|gpu_power_w\nrow=bound|throttling|frame_ms");
        set_all(1);
        sample();
        const struct fg_rect first = panel_in(1920, 1080);
        for (int round = 0; round < 6; round++) {
            set_all(random_below(9990) / 10.0);
            input.bound = (enum fg_bound)(round % FG_BOUND_COUNT);
            if (round == 5)
                fg_snapshot_miss_all(&snapshot, FG_STALE, "slow");
            const struct fg_rect panel = panel_in(1920, 1080);
            assert_memory_equal(&panel, &first, sizeof panel);
        }
    }
}

static void every_metric_in_every_form_tells_missing_from_zero(void **state)
{
    char row[100];

    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        fg_format(row, sizeof row, "row=%s %s", fg_metrics[id].name, (const char *[]){"", "bar", "graph"}[id % 3]);
        lay_out(row);
        fg_value_set(&input.hitch_count, 0);
        struct fg_picture *zero = paint_with((enum fg_metric_id)id, 0);
        snapshot.values[id].status = input.hitch_count.status = FG_DENIED;
        assert_true(difference(zero, paint(1920, 1080)).width > 0);
    }
}

static void a_preset_gives_no_room_to_what_the_machine_lacks(void **state)
{
    for (int bar = 0; bar < 2; bar++) {
        lay_out(bar ? "preset=bar" : "preset=detailed");
        fg_snapshot_miss_all(&snapshot, FG_UNSUPPORTED, "no");
        const struct fg_rect bare = panel_in(1920, 1080);
        fg_snapshot_miss_all(&snapshot, FG_STALE, "slow");
        assert_true(panel_in(1920, 1080).width == bare.width && panel_in(1920, 1080).height == bare.height);
        fg_snapshot_miss_all(&snapshot, FG_UNSUPPORTED, "no");
        fg_value_set(&snapshot.values[FG_BATTERY_PCT], 50);
        const struct fg_rect full = panel_in(1920, 1080);
        assert_true(bar ? full.width > bare.width + 60 && full.height == bare.height : full.height == bare.height + 22);
    }
}

static void own_rows_give_no_room_to_what_is_seldom_there(void **state)
{
    fg_snapshot_miss_all(&snapshot, FG_UNSUPPORTED, "no");
    lay_out("row=cpu_temp_c");
    const int bare = panel_in(1920, 1080).height;
    lay_out("row=cpu_temp_c\nrow=wine\nrow=engine\nrow=throttling\nrow=battery_pct | battery_left_min\nrow=fan_rpm");
    assert_true(bare > 22 && panel_in(1920, 1080).height == bare);
    fg_value_set(&snapshot.values[FG_BATTERY_PCT], 50);
    assert_int_equal(panel_in(1920, 1080).height, bare + 22);
}

static void a_unit_is_not_said_twice(void **state)
{
    lay_out("row=fps label=PFS");
    const int with_unit = panel_in(1920, 1080).width;
    lay_out("row=fps label=FPS");
    assert_true(panel_in(1920, 1080).width < with_unit - 20);
}

static void a_long_name_does_not_widen_the_other_rows(void **state)
{
    const struct fg_graphics *usual = input.graphics;

    input.graphics = &(struct fg_graphics){.driver = "radv Mesa 25.3.0-devel (git-0123456789) (LLVM 21.1.0)"};
    lay_out("row=frames");
    const int width = panel_in(1920, 1080).width;
    lay_out("row=frames\nrow=driver label=");
    assert_int_equal(panel_in(1920, 1080).width, width);
    input.graphics = usual;
}

static void the_games_share_stands_in_for_a_load_that_is_not_counted(void **state)
{
    lay_out("row=gpu_load_pct");
    set_all(5);
    const int plain = panel_in(1920, 1080).width;
    assert_int_equal(last_digit_of(FG_GAME_GPU_LOAD_PCT, 50).width, 0);
    snapshot.values[FG_GPU_LOAD_PCT].status = FG_STALE;
    assert_int_equal(last_digit_of(FG_GAME_GPU_LOAD_PCT, 50).width, 0);
    snapshot.values[FG_GPU_LOAD_PCT].status = FG_UNSUPPORTED;
    assert_true(last_digit_of(FG_GAME_GPU_LOAD_PCT, 50).width > 0 && panel_in(1920, 1080).width > plain + 20);
}

static void horizontal_with_no_rows_is_the_bar(void **state)
{
    lay_out("preset=bar");
    struct fg_picture *bar = paint(1920, 1080);
    lay_out("horizontal=yes");
    assert_int_equal(difference(bar, paint(1920, 1080)).width, 0);
}

static void warnings_colour_figures_and_bars(void **state)
{
    lay_out("row=gpu_temp_c warn=70,85\nrow=fps bar max=100 warn=60,30 colours=00ff00,ffff00,ff0000");
    set_all(65);
    assert_true(!shows(FG_DEFAULT_WARNING_COLOUR) && !shows(FG_DEFAULT_CRITICAL_COLOUR) && shows(0x00ff00));
    set_all(75);
    assert_true(shows(FG_DEFAULT_WARNING_COLOUR) && !shows(FG_DEFAULT_CRITICAL_COLOUR));
    set_all(90);
    assert_true(shows(FG_DEFAULT_CRITICAL_COLOUR));
    set_all(20);
    assert_true(shows(0xff0000) && !shows(0x00ff00));
    snapshot.values[FG_FPS].status = FG_STALE;
    assert_false(shows(0xff0000));
}

static void a_bar_is_a_share_of_its_whole_and_a_graph_follows_its_samples(void **state)
{
    lay_out("row=ram_used_mib bar\nrow=frames");
    fg_value_set(&snapshot.values[FG_RAM_TOTAL_MIB], 800);
    struct fg_picture *low = paint_with(FG_RAM_USED_MIB, 400);
    fg_value_set(&snapshot.values[FG_RAM_TOTAL_MIB], 400);
    assert_in_range(difference(low, paint(1920, 1080)).width, 32, 37);

    lay_out("row=cpu_load_pct graph");
    struct fg_picture *empty = paint_with(FG_CPU_LOAD_PCT, 50);
    for (int i = 0; i < 10; i++)
        sample();
    const struct fg_rect trace = difference(empty, paint(1920, 1080));
    assert_true(trace.width == 20 && trace.height == 9);
}

static void a_numbered_gpu_has_its_own_values(void **state)
{
    lay_out("row=gpu_load_pct gpu=1");
    assert_int_equal(input.design->gpus, 2);
    snapshot.gpu_count = 2;
    struct fg_picture *before = paint_with(FG_GPU_LOAD_PCT, 1);
    assert_int_equal(difference(before, paint_with(FG_GPU_LOAD_PCT, 2)).width, 0);
    before = paint(1920, 1080);
    fg_value_set(fg_gpu_value(&snapshot.gpus[1], FG_GPU_LOAD_PCT), 7);
    assert_true(difference(before, paint(1920, 1080)).width > 0);
}

static void only_what_is_shown_is_read(void **state)
{
    lay_out("preset=fps");
    assert_int_equal(input.design->sources, 0);
    lay_out("row=battery_pct | fps");
    assert_int_equal(input.design->sources & ~FG_SOURCE_BIT(CPU), FG_SOURCE_BIT(BATTERY));
}

static void presets_lose_no_row_to_the_parser(void **state)
{
    for (size_t i = 0; i < FG_COUNT(presets); i++) {
        char error[200];
        lay_out(presets[i]);
        for (const char *row = input.design->look.rows; *row; row = fg_next_line(row))
            assert_true(fg_layout_check_row(row, error, sizeof error));
    }
}

static void each_position_keeps_its_margin_and_offset(void **state)
{
    static const struct {
        const char *name;
        int across, down; /* in halves of the spare room */
    } positions[] = {{"top-left", 0, 0},     {"top-centre", 1, 0},  {"top-right", 2, 0},     {"middle-left", 0, 1},
                     {"middle-right", 2, 1}, {"bottom-left", 0, 2}, {"bottom-centre", 1, 2}, {"bottom-right", 2, 2}};
    static const int shifts[2][3] = {{30, 20, -30}, {50, 40, -50}};
    char lines[200];

    for (size_t i = 0; i < FG_COUNT(positions); i++) {
        fg_format(lines, sizeof lines, "preset=fps\nscale=2\nmargin=5\noffset_x=10\noffset_y=20\nposition=%s",
                  positions[i].name);
        lay_out(lines);
        const struct fg_rect panel = panel_in(1000, 800);
        assert_int_equal(panel.x, (1000 - panel.width) * positions[i].across / 2 + shifts[0][positions[i].across]);
        assert_int_equal(panel.y, (800 - panel.height) * positions[i].down / 2 + shifts[1][positions[i].down]);
    }
    lay_out("preset=fps\noffset_x=2000");
    const struct fg_rect panel = panel_in(1000, 800);
    assert_int_equal(panel.x + panel.width, 1000);
}

static void text_gets_a_halo_on_a_clear_panel(void **state)
{
    for (int solid = 0; solid < 2; solid++) {
        lay_out(solid ? "preset=fps\nopacity=0.8" : "preset=fps\nopacity=0");
        struct fg_picture *picture = paint_with(FG_FPS, 88);
        int dark = 0;
        for (int i = 0; i < picture->panel.width * picture->panel.height; i++)
            dark += picture->pixels[i].alpha > 215 && picture->pixels[i].green < 30;
        assert_true(solid ? !dark : dark > 50);
        assert_int_equal(picture->pixels[3 * picture->panel.width + 20].alpha, solid ? 204 : 0);
        free(picture);
    }
}

static void notes_add_to_the_panel_and_leave_the_rows_where_they_are(void **state)
{
    for (int bottom = 0; bottom < 2; bottom++) {
        lay_out(bottom ? "position=bottom-left" : "");
        struct fg_picture *plain = paint(1920, 1080);
        input.log = FG_MARK_RUNNING;
        assert_true(shows(FG_DEFAULT_CRITICAL_COLOUR));
        const int marked = panel_in(1920, 1080).height;
        input.message = "Saved\n/a/path/that/has/no/space/and/is/longer/than/one/line/of/the/panel.csv";
        struct fg_picture *told = paint(1920, 1080);
        assert_true(plain->panel.height < marked && told->panel.height == marked + 3 * 17);
        assert_int_equal(told->panel.width, plain->panel.width);
        assert_int_equal(told->panel.y + told->graph.area.y, plain->panel.y + plain->graph.area.y);
        input.log = FG_MARK_NONE;
        input.message = nullptr;
        free(plain);
        free(told);
    }
}

static void text_is_utf8(void **state)
{
    const struct fg_text_style style = {.font = font, .size = 40};
    const int unknown = fg_text_width(&style, "?");

    assert_int_equal(fg_text_width(&style, "\u0416"), (int)roundf(fg_font_glyph(font, 40, 0x416).advance));
    assert_int_equal(fg_text_width(&style, "\xff\033\xc2\x85\xe0\x80\x80"), 4 * unknown);
    assert_int_equal(fg_text_fitting(&style, "\u03a9\u03a9", fg_text_width(&style, "\u03a9") + 5), 2);
    assert_int_not_equal(fg_font_glyph(font, 40, 0x416).width,
                         fg_font_glyph(font, 40, 0x6f22).width); /* which it lacks */
}

static void a_font_falls_back_on_the_built_in_one(void **state)
{
    struct fg_font *own;

    if (fg_font_create("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc", &own))
        skip();
    assert_true(fg_font_glyph(own, 40, 0x6f22).width > 30);
    const struct fg_glyph rouble = fg_font_glyph(own, 40, 0x20bd);
    assert_memory_equal(rouble.coverage, fg_font_glyph(font, 40, 0x20bd).coverage,
                        (size_t)rouble.width * (size_t)rouble.height);
    fg_font_destroy(own);
}

static void a_font_of_one_script_gets_the_built_in_digits(void **state)
{
    static const char path[] = "/usr/share/fonts/truetype/noto/NotoSansThai-Regular.ttf";
    struct fg_font *own;

    if (access(path, R_OK))
        skip();
    assert_int_equal(fg_font_create(path, &own), 0);
    assert_float_equal(fg_font_glyph(own, 40, '1').advance, fg_font_glyph(font, 40, '1').advance, 0);
    fg_font_destroy(own);
}

static void any_rows_stay_within_any_window(void **state)
{
    static const char *const cells[] = {
        "fps",
        "cpu_load_pct bar",
        "fps graph",
        "frames",
        "frames label=x",
        "hitch",
        "cores",
        "cores bar",
        "threads",
        "clock",
        "device",
        "text=\"\"",
        "gpu_part",
        "time_part",
        "cpu_part",
        "counters",
        "x_per_s",
        "file=/x",
        "text=\"A text that is a good deal longer than most windows of this test are wide, \xe2\x82\" label=\u0416"};
    const float frame_ms[FG_GRAPH_FRAMES] = {5, 500};

    snapshot.cpu_span = snapshot.topology.cpus = 9;
    snapshot.thread_count = 3;
    for (int round = 0; round < 300; round++) {
        char lines[6000];
        char *end = stpcpy(stpcpy(lines, round % 3 ? "position=bottom-right" : "horizontal=yes"),
                           round % 5 ? "" : "\nopacity=0");
        const unsigned count = 1 + random_below(30);
        for (unsigned i = 0, in_row = 0; i < count; i++) {
            in_row = !i || in_row == FG_ROW_CELL_LIMIT || random_below(2) ? 1 : in_row + 1;
            const char *cell = cells[random_below(FG_COUNT(cells))];
            end = stpcpy(stpcpy(end, in_row == 1 ? "\nrow=" : "|"),
                         strstr(lines, "frames") && *cell == 'f' ? "api" : cell);
        }
        lay_out(lines);
        set_all(random_below(1U << random_below(31)));
        sample();
        input.message = round % 4 ? nullptr : lines;
        const int width = 1 + (int)random_below(900);
        const int height = 1 + (int)random_below(700);
        struct fg_picture *picture = paint(width, height);
        const struct fg_rect panel = picture->panel;
        const struct fg_rect graph = picture->graph.area;
        fg_graph_paint((struct fg_canvas){picture->pixels, panel.width, panel.height}, &picture->graph, frame_ms);
        assert_true(panel.x >= 0 && panel.y >= 0 && (width < 40 || panel.x + panel.width <= width));
        assert_true(height < 130 || panel.y + panel.height <= height);
        assert_true(graph.x > 0 && graph.y > 0 && graph.x + graph.width <= panel.width &&
                    graph.y + graph.height <= panel.height);
        free(picture);
        input.message = nullptr;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_end_together_in_a_column),
        cmocka_unit_test(a_panel_keeps_its_size_as_values_change_or_go_missing),
        cmocka_unit_test(every_metric_in_every_form_tells_missing_from_zero),
        cmocka_unit_test(a_preset_gives_no_room_to_what_the_machine_lacks),
        cmocka_unit_test(own_rows_give_no_room_to_what_is_seldom_there),
        cmocka_unit_test(a_unit_is_not_said_twice),
        cmocka_unit_test(a_long_name_does_not_widen_the_other_rows),
        cmocka_unit_test(the_games_share_stands_in_for_a_load_that_is_not_counted),
        cmocka_unit_test(horizontal_with_no_rows_is_the_bar),
        cmocka_unit_test(warnings_colour_figures_and_bars),
        cmocka_unit_test(a_bar_is_a_share_of_its_whole_and_a_graph_follows_its_samples),
        cmocka_unit_test(a_numbered_gpu_has_its_own_values),
        cmocka_unit_test(only_what_is_shown_is_read),
        cmocka_unit_test(presets_lose_no_row_to_the_parser),
        cmocka_unit_test(each_position_keeps_its_margin_and_offset),
        cmocka_unit_test(text_gets_a_halo_on_a_clear_panel),
        cmocka_unit_test(notes_add_to_the_panel_and_leave_the_rows_where_they_are),
        cmocka_unit_test(text_is_utf8),
        cmocka_unit_test(a_font_falls_back_on_the_built_in_one),
        cmocka_unit_test(a_font_of_one_script_gets_the_built_in_digits),
        cmocka_unit_test(any_rows_stay_within_any_window),
    };
    return cmocka_run_group_tests(tests, easel_create, easel_destroy);
}
