#include "monitor/tui/screen.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/processes/processes.h"
#include "monitor/tui/dialog.h"
#include "monitor/tui/figures.h"
#include "monitor/tui/pages/pages.h"
#include "monitor/tui/past.h"
#include "monitor/tui/terminal.h"

#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

enum { LONG_STEP = 30, HELP_WIDTH = 78, HELP_KEYS_WIDTH = 14 };

static const struct fg_page *const pages[] = {&fg_overview_page,  &fg_cpu_page,  &fg_gpus_page,
                                              &fg_processes_page, &fg_game_page, &fg_metrics_page};

static const struct fg_hint everywhere[] = {
    {"Tab 1-6", nullptr, "Go to the next page, or to that one. Shift-Tab goes back", 0},
    {"Space", "pause", "Pause, or resume. The history goes on meanwhile", ' '},
    {"[ ]", "history", "Scroll the history back or forward; { and } go faster", '['},
    {"B", nullptr, "Draw graphs with braille, blocks or ASCII", 0},
    {"h j k l g G", nullptr, "The arrows, Home and End", 0},
    {"Mouse", nullptr, "Click tabs, panels, rows and hints; the wheel scrolls", 0},
    {"Ctrl-L", nullptr, "Draw the screen again", 0},
    {"q", nullptr, "Quit", 0},
    {}};

void fg_screen_init(struct fg_screen *screen, struct fg_view *view, const struct fg_past *past,
                    struct fg_processes *processes)
{
    *screen = (struct fg_screen){.scene = {.view = view, .past = past, .processes = processes}, .view = view};
}

bool fg_screen_find_page(const char *name, size_t *page)
{
    for (*page = 0; *page < FG_COUNT(pages); ++*page)
        if (!strcasecmp(name, pages[*page]->name))
            return true;
    return false;
}

static const struct fg_hint *hints_of_page(const struct fg_screen *screen)
{
    static const struct fg_hint none = {};

    return pages[screen->page]->hints ? pages[screen->page]->hints(&screen->scene) : &none;
}

static void add_spot(struct fg_screen *screen, struct fg_area area, int key)
{
    if (screen->spot_count < FG_SPOT_LIMIT && key)
        screen->spots[screen->spot_count++] = (struct fg_spot){area, key};
}

static void draw_time(struct fg_screen *screen, struct fg_area *line)
{
    const struct fg_scene *scene = &screen->scene;
    const bool stands_at_pause = !scene->rewound || pages[screen->page] == &fg_processes_page;
    const time_t now = time(nullptr);
    time_t shown = now;
    struct tm parts = {};
    char clock[16];
    char text[64];

    if (scene->paused)
        shown = stands_at_pause ? screen->paused_time : fg_past_time(scene->past, scene->age);
    localtime_r(&shown, &parts);
    fg_format(clock, sizeof clock, "%02d:%02d:%02d ", parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (!scene->paused) {
        fg_paint_at_end(line, FG_INK_DIM, clock);
        return;
    }
    fg_format(text, sizeof text, " PAUSED %s-%s ", clock, fg_duration_text((double)(now - shown)).text);
    struct fg_area badge = fg_take_right(line, (int)strlen(text));
    fg_paint_backdrop(badge, FG_BACKDROP_ALERT);
    add_spot(screen, badge, ' ');
    fg_paint_text(&badge, FG_INK_STRONG, text);
}

/* The figures are of this moment, so a pause leaves them out. */
static void draw_host(struct fg_area line, bool paused)
{
    struct utsname names = {};
    struct sysinfo machine;
    char text[96];

    uname(&names);
    fg_paint_at_end(&line, FG_INK_PLAIN, names.nodename);
    if (paused || sysinfo(&machine))
        return;
    const double one = 1 << SI_LOAD_SHIFT;
    fg_format(text, sizeof text, "load %.2f %.2f %.2f  ", (double)machine.loads[0] / one,
              (double)machine.loads[1] / one, (double)machine.loads[2] / one);
    fg_paint_at_end(&line, FG_INK_DIM, text);
    fg_format(text, sizeof text, "up %s  ", fg_duration_text((double)machine.uptime).text);
    fg_paint_at_end(&line, FG_INK_DIM, text);
}

/* Where the names do not fit, only the chosen page has its. */
static void draw_tabs(struct fg_screen *screen, struct fg_area line)
{
    const struct fg_scope *scope = &screen->view->scope;
    int needed = 0;

    for (size_t i = 0; i < FG_COUNT(pages); i++)
        needed += (int)strlen(pages[i]->name) + 4;
    if (screen->scene.paused || line.width > needed + 9)
        draw_time(screen, &line);
    const bool has_names = line.width >= needed;
    for (size_t i = 0; i < FG_COUNT(pages); i++) {
        const char *name = has_names || i == screen->page ? pages[i]->name : "";
        struct fg_area tab = fg_take_left(&line, (int)strlen(name) + 3 + !!*name);
        add_spot(screen, tab, '1' + (int)i);
        fg_paint_backdrop(tab, i == screen->page ? FG_BACKDROP_TAB : FG_BACKDROP_NONE);
        fg_paint_text(&tab, FG_INK_DIM, (const char[]){' ', (char)('1' + i), ' ', 0});
        fg_paint_text(&tab, FG_INK_PLAIN, name);
    }
    fg_take_right(&line, 2);
    fg_take_left(&line, 2);
    if (scope->root)
        fg_paint_right(&line, line.width, FG_INK_WARN, scope->root);
    else
        draw_host(line, screen->scene.paused);
}

static int width_of(const struct fg_hint *hint)
{
    return fg_text_cells(hint->keys) + fg_text_cells(hint->brief) + 3;
}

static void draw_hints(struct fg_screen *screen, struct fg_area *line, const struct fg_hint *hint)
{
    for (; hint->keys; hint++) {
        if (!hint->brief || width_of(hint) > line->width + 1)
            continue;
        struct fg_area place = fg_take_left(line, width_of(hint));
        add_spot(screen, place, hint->key);
        fg_take_left(&place, 1);
        fg_paint_text(&place, FG_INK_KEY, hint->keys);
        fg_take_left(&place, 1);
        fg_paint_text(&place, FG_INK_DIM, hint->brief);
    }
}

static void draw_hint_line(struct fg_screen *screen, struct fg_area line)
{
    static const struct fg_hint always[] = {{"?", "help", nullptr, '?'}, {"q", "quit", nullptr, 'q'}, {}};
    static const struct fg_hint scrolls[] = {{"j k", "scroll", nullptr, FG_KEY_PAGE_DOWN}, {}};
    static const struct fg_hint paused[] = {{"Space", "resume", nullptr, ' '}, {"[ ]", "history", nullptr, '['}, {}};
    struct fg_area end = fg_take_right(&line, width_of(&always[0]) + width_of(&always[1]));

    draw_hints(screen, &end, always);
    if (screen->scene.paused)
        draw_hints(screen, &line, paused);
    if (screen->scene.page_height > screen->scene.scroll.rows.height)
        draw_hints(screen, &line, scrolls);
    draw_hints(screen, &line, hints_of_page(screen));
    if (!screen->scene.paused)
        draw_hints(screen, &line, everywhere);
}

/* Draws those of a section's lines that are in view. `number` is that of its first line; returns that of the next. */
static int draw_help_section(struct fg_area *area, int number, const char *name, const struct fg_hint *hint)
{
    struct fg_area line = fg_take_lines(area, number++ >= 0);

    fg_paint_text(&line, FG_INK_STRONG, name);
    for (; hint->keys; hint++) {
        line = fg_take_lines(area, hint->help && number++ >= 0);
        fg_take_left(&line, 1);
        fg_paint_left(&line, HELP_KEYS_WIDTH, FG_INK_KEY, hint->keys);
        fg_paint_left(&line, line.width, FG_INK_PLAIN, hint->help ? hint->help : "");
    }
    return number;
}

static int draw_help_lines(const struct fg_screen *screen, struct fg_area area, int first)
{
    int number = draw_help_section(&area, -first, pages[screen->page]->name, hints_of_page(screen));

    fg_take_lines(&area, number++ >= 0);
    return first + draw_help_section(&area, number, "Everywhere", everywhere);
}

static void draw_help(struct fg_screen *screen, struct fg_area area)
{
    screen->help_lines = draw_help_lines(screen, (struct fg_area){}, 0);
    fg_take_lines(&area, (area.height - screen->help_lines - 2) / 2);
    fg_take_left(&area, (area.width - HELP_WIDTH) / 2);
    area.width = FG_MIN(area.width, HELP_WIDTH);
    area.height = FG_MIN(area.height, screen->help_lines + 2);
    fg_paint_clear((struct fg_area){area.x - 1, area.y, area.width + 2, area.height});
    const struct fg_area inside = fg_paint_box(area, FG_INK_KEY, "Keys", nullptr);
    fg_cursor_fit(&screen->help, inside, screen->help_lines);
    draw_help_lines(screen, inside, screen->help.first);
    fg_paint_scrollbar(inside, area.x + area.width - 1, screen->help.first, screen->help_lines);
}

void fg_screen_draw(struct fg_screen *screen)
{
    struct fg_area area = {0, 0, fg_canvas.width, fg_canvas.height};
    const struct fg_area tabs = fg_take_lines(&area, area.height > 5);
    const struct fg_area hints = fg_take_bottom(&area, area.height > 1);

    screen->spot_count = 0;
    screen->scene.page_height = 0;
    screen->scene.scroll.rows = area;
    pages[screen->page]->draw(&screen->scene, area);
    fg_paint_scrollbar(area, area.width - 1, screen->scene.scroll.first, screen->scene.page_height);
    fg_paint_clear(tabs); /* a page that scrolls reaches past its area */
    fg_paint_clear(hints);
    draw_tabs(screen, tabs);
    if (screen->shows_help)
        draw_help(screen, area);
    if (!fg_dialog_draw((struct fg_area){0, fg_canvas.height - 1, fg_canvas.width, 1}))
        draw_hint_line(screen, hints);
}

static void turn_to(struct fg_screen *screen, size_t page)
{
    screen->page = page % FG_COUNT(pages);
    screen->scene.wants_sample = true;
    screen->scene.scroll = (struct fg_cursor){};
}

static void set_paused(struct fg_screen *screen, bool paused)
{
    struct fg_scene *scene = &screen->scene;

    if (paused == scene->paused)
        return;
    screen->paused_time = time(nullptr);
    scene->paused = paused;
    scene->wants_sample |= !paused;
    scene->rewound = false;
    scene->age = 0;
}

/* Forward from the newest sample, it resumes. */
static void scroll_back(struct fg_screen *screen, int samples)
{
    struct fg_scene *scene = &screen->scene;

    set_paused(screen, samples > 0 || scene->age);
    if (!scene->paused)
        return;
    scene->age = (unsigned)FG_CLAMP((int)scene->age + samples, 0, (int)fg_past_oldest(scene->past));
    scene->rewound = true;
    fg_past_rewind(scene->past, screen->view, scene->age);
}

static void take_own_key(struct fg_screen *screen, int key)
{
    static const int steps[][2] = {{'[', 1},          {']', -1},        {'{', LONG_STEP},
                                   {'}', -LONG_STEP}, {FG_KEY_LEFT, 1}, {FG_KEY_RIGHT, -1}};

    for (size_t i = 0; i < FG_COUNT(steps); i++)
        if (key == steps[i][0])
            scroll_back(screen, steps[i][1]);
    if (key >= '1' && key < '1' + (int)FG_COUNT(pages))
        turn_to(screen, (size_t)(key - '1'));
    if (key == FG_KEY_TAB || key == FG_KEY_BACK_TAB)
        turn_to(screen, screen->page + (key == FG_KEY_TAB ? 1 : FG_COUNT(pages) - 1));
    if (key == ' ' || key == FG_KEY_ESCAPE)
        set_paused(screen, key == ' ' && !screen->scene.paused);
    if (key == 'B' && fg_terminal_has_unicode())
        fg_canvas.glyphs = (fg_canvas.glyphs + 1) % FG_GLYPHS_COUNT;
    screen->shows_help = key == '?';
}

/* The key that a letter or a click stands for. */
static int meaning_of(const struct fg_screen *screen, const struct fg_input *input)
{
    static const int keys[][2] = {{'h', FG_KEY_LEFT},
                                  {'j', FG_KEY_DOWN},
                                  {'k', FG_KEY_UP},
                                  {'l', FG_KEY_RIGHT},
                                  {'g', FG_KEY_HOME},
                                  {'G', FG_KEY_END},
                                  {FG_KEY_CONTROL('B'), FG_KEY_PAGE_UP},
                                  {FG_KEY_CONTROL('U'), FG_KEY_PAGE_UP},
                                  {FG_KEY_CONTROL('F'), FG_KEY_PAGE_DOWN},
                                  {FG_KEY_CONTROL('D'), FG_KEY_PAGE_DOWN}};

    for (size_t i = 0; i < FG_COUNT(keys); i++)
        if (input->key == keys[i][0])
            return keys[i][1];
    for (size_t i = 0; i < screen->spot_count && input->key == FG_KEY_CLICK; i++)
        if (fg_area_has(screen->spots[i].area, input->x, input->y))
            return screen->spots[i].key;
    return input->key;
}

static bool offer_to_page(struct fg_screen *screen, const struct fg_input *input)
{
    const bool taken = pages[screen->page]->key && pages[screen->page]->key(&screen->scene, input);

    for (size_t i = 0; i < FG_COUNT(pages); i++)
        if (pages[i] == screen->scene.turn)
            turn_to(screen, i);
    screen->scene.turn = nullptr;
    return taken;
}

bool fg_screen_key(struct fg_screen *screen, const struct fg_input *input)
{
    const struct fg_input meant = {meaning_of(screen, input), input->x, input->y, false};

    if (fg_dialog_key(input))
        return true;
    if (screen->shows_help) {
        screen->shows_help = fg_cursor_scroll(&screen->help, &meant, screen->help_lines);
        return true;
    }
    if (meant.key == 'q' || meant.key == 'Q')
        return false;
    if (offer_to_page(screen, &meant) || fg_cursor_scroll(&screen->scene.scroll, &meant, screen->scene.page_height))
        return true;
    if (meant.key == '/') { /* a page that has no list of its own searches the processes */
        screen->scene.turn = &fg_processes_page;
        offer_to_page(screen, &meant);
        offer_to_page(screen, &meant);
    }
    take_own_key(screen, meant.key);
    return true;
}

void fg_screen_wish(const struct fg_screen *screen, struct fg_wish *wish)
{
    if (pages[screen->page]->wish)
        pages[screen->page]->wish(&screen->scene, wish);
    fg_pinned_wish(&screen->scene, wish);
}
