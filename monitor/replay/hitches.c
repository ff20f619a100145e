/* A replay's list of hitches, below the frame times. The chosen row and the cursor follow each other. */
#include "monitor/replay/state.h"

#include "collector/text.h"
#include "monitor/tui/pages/pages.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { CURSOR_WIDTH = 34 };

/* What Enter shows: this many times the deepest zoom, or the hitch's length. */
static constexpr double ZOOMS_AROUND = 20;
static constexpr double LENGTHS_AROUND = 4;

static int longest_first(const void *left, const void *right)
{
    const struct fg_run_hitch *a = *(const struct fg_run_hitch *const *)left;
    const struct fg_run_hitch *b = *(const struct fg_run_hitch *const *)right;

    return a->frame_ms != b->frame_ms ? (a->frame_ms < b->frame_ms) - (a->frame_ms > b->frame_ms) : (a > b) - (a < b);
}

static void make_list(struct fg_hitch_list *list, const struct fg_run *run)
{
    bool matches[FG_CAUSE_COUNT];

    for (size_t cause = 0; cause < FG_CAUSE_COUNT; cause++)
        matches[cause] = strcasestr(fg_cause_words[cause].label, list->filter) ||
                         strcasestr(fg_cause_words[cause].name, list->filter);
    list->count = 0;
    for (size_t i = 0; i < run->hitch_count && list->count < INT_MAX / 2; i++)
        if (matches[run->hitches[i].blame.cause] || strcasestr(run->hitches[i].blame.culprit, list->filter))
            list->rows[list->count++] = &run->hitches[i];
    if (list->longest_first)
        qsort((void *)list->rows, (size_t)list->count, sizeof *list->rows, longest_first);
    list->is_listed = true;
}

static void go_to_row(struct fg_replay *replay)
{
    struct fg_hitch_list *list = &replay->hitches;

    if (!list->count)
        return;
    list->followed = list->rows[list->cursor.at];
    fg_timeline_go_to_frame(&replay->line, list->followed->frame);
}

static void start_again(struct fg_replay *replay)
{
    make_list(&replay->hitches, replay->line.run);
    replay->hitches.cursor.at = 0;
    go_to_row(replay);
}

static void follow_cursor(struct fg_hitch_list *list, const struct fg_run_hitch *hitch)
{
    for (int i = 0; i < list->count && hitch && hitch != list->followed; i++)
        if (list->rows[i] == hitch)
            list->cursor.at = i;
    list->followed = hitch;
}

static void draw_row(struct fg_area line, const struct fg_run_hitch *row)
{
    struct fg_hitch hitch = {
        .time_ns = (int64_t)(FG_MIN(row->time_s, 1e9) * FG_SECOND), .frame_ms = row->frame_ms, .blame = row->blame};
    char usual[48] = "";

    if (!isnan(row->usual_ms))
        fg_format(usual, sizeof usual, "usually %s", fg_quantity_text(row->usual_ms, "ms", 1).text);
    fg_format(hitch.evidence, sizeof hitch.evidence, "%s%s%s", row->blame.culprit,
              *row->blame.culprit && *usual ? ", " : "", usual);
    fg_draw_hitch(&line, &hitch);
}

static void draw_list(struct fg_area area, struct fg_hitch_list *list, const struct fg_run *run)
{
    struct fg_area title;
    struct fg_area rows = fg_paint_box(area, FG_INK_WARN, "Hitches", &title);

    if (*list->filter)
        fg_paint_format(&title, FG_INK_KEY, "/%s ", list->filter);
    fg_draw_note(&title, FG_INK_DIM, fg_number_text(run->has_hitches ? (double)list->count : NAN, 0).text);
    fg_draw_note(&title, FG_INK_KEY, list->longest_first ? "longest first" : "");
    fg_cursor_fit(&list->cursor, rows, list->count);
    fg_paint_scrollbar(rows, area.x + area.width - 1, list->cursor.first, list->count);
    if (!run->has_hitches)
        fg_paint_wrapped(&rows, FG_INK_DIM, "A log that is sampled at intervals does not tell its hitches");
    else if (!list->count)
        fg_paint_wrapped(&rows, FG_INK_DIM, run->hitch_count ? "No hitch matches" : "None");
    for (int i = list->cursor.first; i < list->count && rows.height > 0; i++) {
        const struct fg_area line = fg_take_lines(&rows, 1);
        if (i == list->cursor.at)
            fg_paint_backdrop(line, FG_BACKDROP_SELECTED);
        draw_row(line, list->rows[i]);
    }
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    struct fg_replay *replay = scene->replay;
    struct fg_entry entry;

    if (!replay->line.run->frame_count || !fg_replay_entry_at(scene, 0, &entry)) {
        fg_draw_notice(area, "The log has no frames", nullptr);
        return;
    }
    if (!replay->hitches.is_listed)
        make_list(&replay->hitches, replay->line.run);
    follow_cursor(&replay->hitches, fg_timeline_hitch(&replay->line));
    if (area.height >= 14)
        fg_catalog_draw_entry(&replay->catalog, fg_take_lines(&area, area.height * 2 / 5), scene, &entry);
    if (area.width >= 3 * CURSOR_WIDTH)
        fg_replay_draw_cursor(fg_take_right(&area, CURSOR_WIDTH), scene);
    draw_list(area, &replay->hitches, replay->line.run);
}

static void hear_filter(void *context, enum fg_prompt_event event, const char *text)
{
    struct fg_replay *replay = context;

    fg_format(replay->hitches.filter, sizeof replay->hitches.filter, "%s", event == FG_PROMPT_CANCELLED ? "" : text);
    if (event != FG_PROMPT_ENTERED)
        start_again(replay);
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_replay *replay = scene->replay;
    struct fg_hitch_list *list = &replay->hitches;

    if (input->key == '/') {
        fg_dialog_prompt("Find:", "", hear_filter, replay);
    } else if (input->key == FG_KEY_ESCAPE && *list->filter) {
        hear_filter(replay, FG_PROMPT_CANCELLED, "");
    } else if (input->key == 'o') {
        list->longest_first ^= true;
        start_again(replay);
    } else if (input->key == FG_KEY_ENTER && list->count) {
        go_to_row(replay);
        fg_timeline_show(
            &replay->line,
            FG_MAX(replay->line.least_span_s * ZOOMS_AROUND, list->followed->frame_ms * LENGTHS_AROUND / 1000), 0.5);
        scene->turn = &fg_replay_frames_page;
    } else if (!fg_replay_mouse(scene, input)) {
        if (!fg_cursor_move(&list->cursor, input, list->count))
            return false;
        go_to_row(replay);
    }
    return true;
}

static const struct fg_hint *hints(const struct fg_scene *)
{
    static const struct fg_hint list[] = {{"Enter", "show", "Zoom in on the hitch", FG_KEY_ENTER},
                                          {"/", "find", "Find by cause or culprit; Esc shows all again", '/'},
                                          {"o", "order", "List the longest first, or by time", 'o'},
                                          {}};

    return list;
}

const struct fg_page fg_replay_hitches_page = {"Hitches", draw, take_key, hints, nullptr};
