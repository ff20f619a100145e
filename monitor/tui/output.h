/* Sends the canvas to the terminal: only the cells that changed, in one write. Main thread only. */
#pragma once

#include "monitor/tui/ink.h"

/* Takes what it needs from the current terminfo entry and the environment. False if the cursor cannot be placed. */
bool fg_output_init(void);
void fg_output_finish(void);

/* Asks the terminal, if its colours depend on the answer. That comes as input. */
void fg_output_ask_background(void);
void fg_output_set_background(enum fg_background background);

/* The terminal no longer shows what was sent. */
void fg_output_forget(void);

/* False if the terminal is lost. */
bool fg_output_show(void);

/* Has the terminal mark pasted text. */
void fg_output_enter(void);

/* Undoes that, and leaves the screen blank, with no colour set. */
void fg_output_leave(void);
