/* Keys and the mouse, and the cursor of a list that they move. Main thread only. */
#pragma once

#include "monitor/tui/paint.h"

/* Any other key is its character. */
enum {
    FG_KEY_TAB = '\t',
    FG_KEY_ENTER = '\n',
    FG_KEY_ESCAPE = 27,
    FG_KEY_BACKSPACE = 127,
    FG_KEY_UP = 0x110000,
    FG_KEY_DOWN,
    FG_KEY_LEFT,
    FG_KEY_RIGHT,
    FG_KEY_PAGE_UP,
    FG_KEY_PAGE_DOWN,
    FG_KEY_HOME,
    FG_KEY_END,
    FG_KEY_BACK_TAB,
    FG_KEY_DELETE,
    FG_KEY_CLICK,
    FG_KEY_WHEEL_UP,
    FG_KEY_WHEEL_DOWN,
};

#define FG_KEY_CONTROL(letter) ((letter) & 0x1f)

/* Outside a prompt, pages get h, j, k, l, g, G, Ctrl-B, Ctrl-F, Ctrl-U and Ctrl-D as the keys that they stand for. */
struct fg_input {
    int key;
    int x, y;       /* of the mouse */
    bool is_pasted; /* so it is text for a prompt, and never a command */
};

/* Zeroed storage is at the top. */
struct fg_cursor {
    int at, first;       /* the chosen row, and the first in view */
    struct fg_area rows; /* where they were last drawn */
};

/* Before drawing `count` rows, one on each line of the area: brings the cursor into the list, and into view. */
void fg_cursor_fit(struct fg_cursor *cursor, struct fg_area rows, int count);

/* Takes up, down, page up, page down, home, end, the wheel, and a click on a row. False for anything else. */
bool fg_cursor_move(struct fg_cursor *cursor, const struct fg_input *input, int count);

/* The same for what scrolls with no chosen row. */
bool fg_cursor_scroll(struct fg_cursor *cursor, const struct fg_input *input, int count);
