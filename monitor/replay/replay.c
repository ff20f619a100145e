#include "monitor/replay/replay.h"

#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/replay/state.h"
#include "monitor/tui/output.h"
#include "monitor/tui/terminal.h"

#include <stdlib.h>
#include <string.h>

#define PLAY_STEP_NS (50 * FG_MS)

static void draw_metrics(struct fg_scene *scene, struct fg_area area)
{
    fg_catalog_draw(&scene->replay->catalog, scene, area);
}

static bool take_metrics_key(struct fg_scene *scene, const struct fg_input *input)
{
    return fg_replay_mouse(scene, input) || fg_catalog_key(&scene->replay->catalog, scene, input);
}

static const struct fg_page metrics_page = {"Metrics", draw_metrics, take_metrics_key, fg_catalog_hints, nullptr};

static const struct fg_page *const pages[] = {&fg_replay_frames_page, &fg_replay_hitches_page, &metrics_page,
                                              &fg_replay_about_page};

static const struct fg_hint everywhere[] = {
    {"h l", "move", "Move the cursor to the slowest frame of the next column", FG_KEY_RIGHT},
    {"+ -", "zoom", "Zoom in or out; 0 shows the whole log", '+'},
    {"n N", "hitch", "Go to the next or the previous hitch", 'n'},
    {"m M", "marker", "Go to the next or the previous marker", 'm'},
    {"Space", "play", "Play at the speed that it ran at, or pause", ' '},
    {", .", "frame", "Step back or on by one frame", '.'},
    {"[ ]", "scroll", "Scroll by half of what is in view", ']'},
    {"w", "worst", "Go to the slowest frame in view", 'w'},
    {"t", "time", "Go to a time, such as 90s or 1:30", 't'},
    {"s", "scale", "Fit the scale to the slowest frame, or to the usual ones", 's'},
    {"Tab 1-4", nullptr, "Go to the next page, or to that one. Shift-Tab goes back", 0},
    {}};

static void draw_time(struct fg_screen *screen, struct fg_area *line, int spare)
{
    const struct fg_replay *replay = screen->scene.replay;
    const struct fg_timeline *timeline = &replay->line;
    char text[3 * FG_VALUE_TEXT_SIZE];

    fg_format(text, sizeof text, " %s %s%s%s ", replay->is_playing ? "PLAYING" : "REPLAY",
              fg_replay_time_text(timeline->cursor_s, 3).text, spare > 32 ? " of " : "",
              spare > 32 ? fg_replay_time_text(timeline->run->whole.end_s, 0).text : "");
    struct fg_area badge = fg_take_right(line, (int)strlen(text));
    fg_paint_backdrop(badge, replay->is_playing ? FG_BACKDROP_TAB : FG_BACKDROP_ALERT);
    fg_screen_add_spot(screen, badge, ' ');
    fg_paint_text(&badge, FG_INK_STRONG, text);
}

static void draw_source(struct fg_screen *screen, struct fg_area line)
{
    const struct fg_run *run = screen->scene.replay->line.run;
    const char *name = basename(run->path);
    struct fg_area end = fg_take_right(&line, fg_text_cells(name));

    fg_paint_left(&end, end.width, FG_INK_PLAIN, name);
    fg_take_right(&line, 2);
    fg_paint_at_end(&line, FG_INK_DIM, run->program ? run->program : "");
}

/* As the axis has it, or a duration. */
static bool parse_time(const char *text, double *seconds)
{
    int64_t ns = 0;
    char *end = nullptr;

    *seconds = strtod(text, &end);
    while (*end == ':')
        *seconds = *seconds * 60 + strtod(end + 1, &end);
    if (end != text && !*end)
        return *seconds >= 0;
    const bool is_duration = fg_parse_duration(text, &ns);
    *seconds = (double)ns / FG_SECOND;
    return is_duration;
}

static void hear_time(void *context, enum fg_prompt_event event, const char *text)
{
    double seconds = 0;

    if (event != FG_PROMPT_ENTERED || !*text)
        return;
    if (parse_time(text, &seconds))
        fg_timeline_go(context, seconds);
    else
        fg_dialog_tell(FG_INK_WARN, "'%s' is not a time, such as 90s or 1:30", text);
}

static void seek_marker(struct fg_timeline *line, int way)
{
    const struct fg_run_marker *marker = fg_timeline_seek_marker(line, way);

    if (marker)
        fg_dialog_tell(FG_INK_PLAIN, "Marker: %s", marker->name);
    else
        fg_dialog_tell(FG_INK_WARN, "There is no %s marker", way > 0 ? "later" : "earlier");
}

static void play_or_pause(struct fg_replay *replay)
{
    struct fg_timeline *line = &replay->line;

    replay->is_playing ^= true;
    if (replay->is_playing && line->cursor_s >= line->start_s + line->length_s)
        fg_timeline_go(line, line->start_s);
}

static void take_key(struct fg_screen *screen, int key)
{
    struct fg_replay *replay = screen->scene.replay;
    struct fg_timeline *line = &replay->line;

    switch (key) {
    case FG_KEY_LEFT:
    case FG_KEY_RIGHT:
        fg_timeline_move(line, key == FG_KEY_LEFT ? -1 : 1, FG_MAX(replay->graphs->width, 1));
        break;
    case ',':
    case '.':
        fg_timeline_step(line, key == ',' ? -1 : 1);
        break;
    case '[':
    case ']':
        fg_timeline_pan(line, key == '[' ? -0.5 : 0.5);
        break;
    case '+':
    case '=':
    case '-':
        fg_timeline_show(line, line->span_s * (key == '-' ? 2 : 0.5), 0.5);
        break;
    case '0':
        fg_timeline_show(line, line->length_s, 0);
        break;
    case 'n':
    case 'N':
        if (!fg_timeline_seek_hitch(line, key == 'n' ? 1 : -1))
            fg_dialog_tell(FG_INK_WARN, "There is no %s hitch", key == 'n' ? "later" : "earlier");
        break;
    case 'm':
    case 'M':
        seek_marker(line, key == 'm' ? 1 : -1);
        break;
    case 'w':
        fg_timeline_pick(line, line->from_s, line->from_s + line->span_s);
        break;
    case 't':
        fg_dialog_prompt("Go to:", "", hear_time, line);
        break;
    case 's':
        replay->fits_slowest ^= true;
        break;
    case ' ':
        play_or_pause(replay);
        break;
    default:
        replay->is_playing &= key != FG_KEY_ESCAPE;
    }
}

const struct fg_book fg_replay_book = {pages,     FG_COUNT(pages), &metrics_page, everywhere,
                                       draw_time, draw_source,     take_key};

static void play(struct fg_replay *replay, int64_t passed_ns)
{
    struct fg_timeline *line = &replay->line;

    fg_timeline_go(line, line->cursor_s + (double)passed_ns / FG_SECOND);
    replay->is_playing = line->cursor_s < line->start_s + line->length_s;
}

static void browse(struct fg_screen *screen)
{
    struct fg_replay *replay = screen->scene.replay;
    int64_t last_ns = 0;

    for (unsigned woken = 0; !(woken & FG_WOKEN_TO_END);) {
        const int64_t now = fg_now();
        if (replay->is_playing)
            play(replay, now - last_ns);
        last_ns = now;
        if (woken & FG_WOKEN_BY_OTHER)
            fg_digester_collect(&replay->digester);
        if (woken & FG_WOKEN_BY_KEYS && !fg_screen_take_keys(screen))
            return;
        fg_terminal_begin();
        fg_screen_draw(screen);
        if (!fg_output_show())
            return;
        woken =
            fg_terminal_wait(replay->is_playing ? now + PLAY_STEP_NS : fg_dialog_due_ns(), replay->digester.done_fd);
    }
}

/* What most often tells why a frame was slow, or in a log of samples how busy the machine was. */
static void pin_first_lanes(struct fg_replay *replay)
{
    static const int wanted[] = {FG_CPU_MS,       FG_GPU_MS,       FG_GPU_SPAN_MS, FG_GPU_LOAD_PCT,
                                 FG_CPU_LOAD_PCT, FG_GAME_CPU_PCT, FG_RAM_USED_MIB};
    const struct fg_timeline *line = &replay->line;
    const char *names[2];
    int count = 0;

    for (size_t i = 0; i < FG_COUNT(wanted); i++)
        for (size_t place = 1; place < line->lane_count && count < (int)FG_COUNT(names); place++)
            if (line->lanes[place].metric == wanted[i])
                names[count++] = line->lanes[place].name;
    while (count--)
        fg_catalog_pin(&replay->catalog, names[count]);
    if (line->lane_count)
        fg_catalog_pin(&replay->catalog, line->lanes->name);
}

static int show(struct fg_replay *replay, size_t page, enum fg_glyphs glyphs)
{
    struct fg_screen screen = {.book = &fg_replay_book, .scene = {.replay = replay}, .page = page};

    if (!fg_digester_init(&replay->digester, &replay->line))
        return fg_fail("out of descriptors");
    pin_first_lanes(replay);
    const bool opened = fg_terminal_open(glyphs);
    if (opened) {
        browse(&screen);
        fg_terminal_close();
    }
    fg_digester_finish(&replay->digester);
    return opened ? 0 : FG_EXIT_FAILURE;
}

int fg_replay_run(const struct fg_run *run, size_t page, enum fg_glyphs glyphs)
{
    struct fg_replay replay = {.catalog = {.entry_at = fg_replay_entry_at, .draw_graph = fg_replay_draw_graph}};

    replay.hitches.rows = (const struct fg_run_hitch **)calloc(run->hitch_count + 1, sizeof *replay.hitches.rows);
    const bool is_ready = fg_timeline_init(&replay.line, run) && replay.hitches.rows;
    const int status = is_ready ? show(&replay, page, glyphs) : fg_fail("out of memory");
    fg_timeline_finish(&replay.line);
    free((void *)replay.hitches.rows);
    return status;
}
