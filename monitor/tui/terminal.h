/* The terminal's modes, keys and signals. Main thread only. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts ncurses. On failure it prints why. */
bool fg_terminal_open(void);

/* Restores the terminal. If a signal ended the wait, the process then dies of it. */
void fg_terminal_close(void);

/* Waits until the deadline or until the screen needs drawing. False to quit: on q, a signal, or a lost terminal. */
bool fg_terminal_wait(int64_t deadline_ns);
