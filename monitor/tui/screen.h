/* What surrounds the pages: the tabs, the hint line, the help, and the keys that work everywhere. Main thread only. */
#pragma once

#include "monitor/tui/page.h"

#include <time.h>

enum { FG_SPOT_LIMIT = 32 };

struct fg_screen;

/* A set of pages, and what they have in common: those of the running machine, or of a log. */
struct fg_book {
    const struct fg_page *const *pages;
    size_t page_count;
    const struct fg_page *searched; /* by '/' on a page that has no list of its own */
    const struct fg_hint *hints;    /* of the keys that work on each page */

    /* Takes the right end of the top line, of which the tabs would leave `spare` cells. */
    void (*draw_time)(struct fg_screen *screen, struct fg_area *line, int spare);

    /* Says what is shown, on the rest of that line. */
    void (*draw_source)(struct fg_screen *screen, struct fg_area line);

    /* Gets the keys that the page did not take. */
    void (*key)(struct fg_screen *screen, int key);
};

/* It borrows all that it points to. Zeroed storage is ready once it has its book and its scene. */
struct fg_screen {
    const struct fg_book *book;
    struct fg_scene scene;
    struct fg_view *view; /* the scene's, if it is live */
    size_t page;
    time_t paused_time;
    bool shows_help;
    struct fg_cursor help;
    int help_lines;

    /* Where a click stands for a key. */
    struct fg_spot {
        struct fg_area area;
        int key;
    } spots[FG_SPOT_LIMIT];
    size_t spot_count;
};

/* The place of the page with that name, in any case. False if there is none. */
bool fg_screen_find_page(const struct fg_book *book, const char *name, size_t *page);

/* On a blank canvas of any size. */
void fg_screen_draw(struct fg_screen *screen);

/* False to quit. */
bool fg_screen_key(struct fg_screen *screen, const struct fg_input *input);

/* The same for all that the terminal has waiting. */
bool fg_screen_take_keys(struct fg_screen *screen);

/* While it is drawn: a click there will stand for the key. */
void fg_screen_add_spot(struct fg_screen *screen, struct fg_area area, int key);
