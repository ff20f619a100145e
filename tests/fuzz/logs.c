/* Logs of every format. An input is a log, the file beside it, and the values of --app, --stream, --from and --to. */
#include "collector/log/claim.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/html/data.h"
#include "monitor/replay/replay.h"
#include "monitor/replay/state.h"
#include "tests/fuzz/fuzz.h"

#define NAME "game_2026-05-01_12-00-00.csv"

static const char *write_log(struct input *input)
{
    const char *path = write_file(NAME, take_part(input));
    const struct input beside = take_part(input);

    if (beside.size)
        write_file(NAME FG_LOG_ABOUT_SUFFIX, beside);
    return path;
}

static struct fg_run *load(const char *path, struct input input)
{
    struct fg_run_options options = {.keep = FG_KEEP_ALL};
    char *rest = text_of(input);
    bool are_taken = true;

    capture_begin();
    for (int option = FG_OPTION_APP; option <= FG_OPTION_TO && (optarg = strsep(&rest, "\n")); option++)
        are_taken &= !*optarg || fg_take_run_option(option, &options);
    struct fg_run *run = are_taken ? fg_run_load(path, &options) : nullptr;
    capture_end();
    return run;
}

static void assert_foreign(const char *text)
{
    assert_true(!text || (mbstowcs(nullptr, text, 0) != (size_t)-1 && !strchr(text, '\n')));
    assert_printable(text ? text : "");
}

/* What run.h promises. */
static void assert_sound(const struct fg_run *run)
{
    double sum_ms = 0;

    for (size_t i = 0; i < run->frame_count; i++) {
        assert_true(isfinite(run->frame_ms[i]) && run->frame_ms[i] >= 0);
        assert_true(isfinite(run->time_s[i]) && run->time_s[i] >= (i ? run->time_s[i - 1] : 0));
        assert_true(!run->bound || run->bound[i] < FG_BOUND_COUNT);
        sum_ms += (double)run->frame_ms[i];
    }
    assert_true(run->kind == FG_NO_FRAMES || sum_ms > 0);
    assert_true(isfinite(run->whole.end_s) && run->whole.start_s <= run->whole.end_s);
    for (size_t i = 0; i < run->hitch_count; i++)
        assert_true(run->hitches[i].frame < run->frame_count && run->hitches[i].blame.cause < FG_CAUSE_COUNT);
    for (size_t i = 0; i < run->marker_count; i++) {
        assert_true(run->markers[i].frame <= run->frame_count);
        assert_foreign(run->markers[i].name);
    }
    for (size_t i = 0; i < run->section_count; i++)
        assert_true(run->sections[i].frame_count &&
                    run->sections[i].first_frame + run->sections[i].frame_count <= run->frame_count);
    for (size_t i = 0; i < run->series_count; i++)
        assert_foreign(run->series[i].name);
    for (size_t i = 0; i < FG_FACT_COUNT; i++)
        assert_foreign(run->facts[i]);
    assert_foreign(run->program);
}

/* The reader alone, which is much faster. */
void fuzz_log(struct input input)
{
    const char *path = write_log(&input);
    struct fg_run *run = load(path, input);

    if (run)
        assert_sound(run);
    fg_run_free(run);
}

static size_t count_of(const char *text, const char *word)
{
    size_t count = 0;

    for (; (text = strcasestr(text, word)); text++)
        count++;
    return count;
}

/* No text of a log's may begin a tag or a comment. */
static void put_on_page(const struct fg_run *run)
{
    capture_begin();
    const bool is_put = fg_html_put_data(stdout, &run, 1);
    const char *page = capture_end();

    assert_true(is_put && count_of(page, "<") == 2 * count_of(page, "<script "));
}

static void replay(const struct fg_run *run)
{
    struct fg_replay state = {.catalog = {.entry_at = fg_replay_entry_at, .draw_graph = fg_replay_draw_graph},
                              .hitches.rows = room((run->hitch_count + 1) * sizeof(void *))};
    struct fg_screen screen = {.book = &fg_replay_book, .scene.replay = &state};

    assert_true(fg_timeline_init(&state.line, run) && fg_digester_init(&state.digester, &state.line));
    for (const char *key = "n+m234"; *key; key++) {
        fg_screen_key(&screen, &(struct fg_input){.key = *key});
        fg_canvas_blank(&fg_canvas, 80, 24);
        fg_screen_draw(&screen);
    }
    fg_canvas_blank(&fg_canvas, 0, 0);
    fg_digester_finish(&state.digester);
    fg_timeline_finish(&state.line);
}

/* Each command that takes a log must take one that can be read. The input's size picks which. */
void fuzz_log_commands(struct input input)
{
    const size_t choice = input.size % 6;
    const char *path = write_log(&input);
    struct fg_run *run = load(path, (struct input){input.bytes, 0});
    char output[PATH_MAX];

    if (!run)
        return;
    fg_format(output, sizeof output, "%s", scratch_path("/out"));
    if (choice == 0) {
        assert_int_equal(RUN(fg_report_command, path, path).status, 0);
    } else if (choice == 1) {
        assert_json(RUN(fg_report_command, "--json", path).printed);
        put_on_page(run);
    } else if (choice == 2) {
        assert_int_equal(RUN(fg_convert_command, "--format", "perfetto", "--output", output, path).status, 0);
        assert_json(scratch_read("/out"));
    } else if (choice == 3) {
        assert_int_equal(RUN(fg_convert_command, "--format", "mangohud", "--output", output, path).status,
                         run->kind == FG_NO_FRAMES);
    } else if (choice == 4) {
        const char *other = write_file("other.csv", (struct input){(const uint8_t *)"frame_ms\n9\n11\n", 14});
        const struct outcome compared =
            RUN(fg_compare_command, "--json", "--fail-if", "avg_fps < -3%", path, "--vs", other);
        if (*compared.printed)
            assert_json(compared.printed);
        RUN(fg_compare_command, other, "--vs", path);
    } else {
        replay(run);
    }
    fg_run_free(run);
}
