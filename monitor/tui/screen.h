/* What surrounds the pages: the tabs, the hint line, the help, and the keys that work everywhere. Main thread only. */
#pragma once

#include "monitor/tui/page.h"

#include <time.h>

enum { FG_SPOT_LIMIT = 32 };

struct fg_screen {
    struct fg_scene scene;
    struct fg_view *view; /* the scene's */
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

/* Borrows all three. */
void fg_screen_init(struct fg_screen *screen, struct fg_view *view, const struct fg_past *past,
                    struct fg_processes *processes);

/* The place of the page with that name, in any case. False if there is none. */
bool fg_screen_find_page(const char *name, size_t *page);

/* On a blank canvas of any size. */
void fg_screen_draw(struct fg_screen *screen);

/* False to quit. */
bool fg_screen_key(struct fg_screen *screen, const struct fg_input *input);

void fg_screen_wish(const struct fg_screen *screen, struct fg_wish *wish);
