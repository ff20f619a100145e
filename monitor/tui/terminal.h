/* The terminal's modes, keys and signals. Main thread only. */
#pragma once

#include "monitor/tui/input.h"

/* FG_GLYPHS_COUNT leaves the choice to the terminal. On failure it prints why. */
bool fg_terminal_open(enum fg_glyphs glyphs);

/* Restores the terminal. If a signal ended the wait, the process then dies of it. */
void fg_terminal_close(void);

bool fg_terminal_has_unicode(void);

/* Makes the canvas blank, and as large as the terminal. */
void fg_terminal_begin(void);

enum {
    FG_WOKEN_BY_KEYS = 1,
    FG_WOKEN_BY_OTHER = 2,
    FG_WOKEN_TO_DRAW = 4,
    FG_WOKEN_TO_END = 8, /* by a signal, or a lost terminal */
};

/* Waits for the deadline, for the terminal, or for another descriptor to be readable. Returns those bits. */
unsigned fg_terminal_wait(int64_t deadline_ns, int other);

/* False if there is no more input. */
bool fg_terminal_read(struct fg_input *event);
