#include "monitor/tui/screen.h"

#include "monitor/tui/dialog.h"
#include "monitor/tui/terminal.h"

#include <string.h>

enum { HELP_WIDTH = 78, HELP_KEYS_WIDTH = 14 };

static const struct fg_hint everywhere[] = {
    {"B", nullptr, "Draw graphs with braille, blocks or ASCII", 0},
    {"h j k l g G", nullptr, "The arrows, Home and End", 0},
    {"Mouse", nullptr, "Click tabs, panels, rows and hints; the wheel scrolls", 0},
    {"Ctrl-L", nullptr, "Draw the screen again", 0},
    {"q", nullptr, "Quit", 0},
    {}};

bool fg_screen_find_page(const struct fg_book *book, const char *name, size_t *page)
{
    for (*page = 0; *page < book->page_count; ++*page)
        if (!strcasecmp(name, book->pages[*page]->name))
            return true;
    return false;
}

static const struct fg_page *page_of(const struct fg_screen *screen)
{
    return screen->book->pages[screen->page];
}

static const struct fg_hint *hints_of_page(const struct fg_screen *screen)
{
    static const struct fg_hint none = {};

    return page_of(screen)->hints ? page_of(screen)->hints(&screen->scene) : &none;
}

void fg_screen_add_spot(struct fg_screen *screen, struct fg_area area, int key)
{
    if (screen->spot_count < FG_SPOT_LIMIT && key)
        screen->spots[screen->spot_count++] = (struct fg_spot){area, key};
}

/* Where the names do not fit, only the chosen page has its. */
static void draw_tabs(struct fg_screen *screen, struct fg_area line)
{
    int needed = 0;

    for (size_t i = 0; i < screen->book->page_count; i++)
        needed += (int)strlen(screen->book->pages[i]->name) + 4;
    screen->book->draw_time(screen, &line, line.width - needed);
    const bool has_names = line.width >= needed;
    for (size_t i = 0; i < screen->book->page_count; i++) {
        const char *name = has_names || i == screen->page ? screen->book->pages[i]->name : "";
        struct fg_area tab = fg_take_left(&line, (int)strlen(name) + 3 + !!*name);
        fg_screen_add_spot(screen, tab, '1' + (int)i);
        fg_paint_backdrop(tab, i == screen->page ? FG_BACKDROP_TAB : FG_BACKDROP_NONE);
        fg_paint_text(&tab, FG_INK_DIM, (const char[]){' ', (char)('1' + i), ' ', 0});
        fg_paint_text(&tab, FG_INK_PLAIN, name);
    }
    fg_take_right(&line, 2);
    fg_take_left(&line, 2);
    screen->book->draw_source(screen, line);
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
        fg_screen_add_spot(screen, place, hint->key);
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
        draw_hints(screen, &line, screen->book->hints);
}

/* Draws those of a section's lines that are in view. `number` is that of its first line; returns that of the next. */
static int draw_help_section(struct fg_area *area, int number, const char *name, const struct fg_hint *hint)
{
    struct fg_area line = fg_take_lines(area, *name && number++ >= 0);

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
    int number = -first;

    if (hints_of_page(screen)->keys) {
        number = draw_help_section(&area, number, page_of(screen)->name, hints_of_page(screen));
        fg_take_lines(&area, number++ >= 0);
    }
    number = draw_help_section(&area, number, "Everywhere", screen->book->hints);
    return first + draw_help_section(&area, number, "", everywhere);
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
    screen->scene.drawings++;
    screen->scene.page_height = 0;
    screen->scene.scroll.rows = area;
    page_of(screen)->draw(&screen->scene, area);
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
    screen->page = page % screen->book->page_count;
    screen->scene.wants_sample = true;
    screen->scene.scroll = (struct fg_cursor){};
}

static void take_own_key(struct fg_screen *screen, int key)
{
    screen->book->key(screen, key);
    if (key >= '1' && key < '1' + (int)screen->book->page_count)
        turn_to(screen, (size_t)(key - '1'));
    if (key == FG_KEY_TAB || key == FG_KEY_BACK_TAB)
        turn_to(screen, screen->page + (key == FG_KEY_TAB ? 1 : screen->book->page_count - 1));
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
    const bool taken = page_of(screen)->key && page_of(screen)->key(&screen->scene, input);

    for (size_t i = 0; i < screen->book->page_count; i++)
        if (screen->book->pages[i] == screen->scene.turn)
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
    if (meant.key == '/') {
        screen->scene.turn = screen->book->searched;
        offer_to_page(screen, &meant);
        offer_to_page(screen, &meant);
    }
    take_own_key(screen, meant.key);
    return true;
}

bool fg_screen_take_keys(struct fg_screen *screen)
{
    for (struct fg_input input; fg_terminal_read(&input);) {
        if (!fg_screen_key(screen, &input))
            return false;
        fg_terminal_begin(); /* the next key may act on what this one brought into view */
        fg_screen_draw(screen);
    }
    return true;
}
