/* The monitor's pages of the running machine, with its clock, its pause and its history. Main thread only. */
#pragma once

#include "monitor/tui/screen.h"

extern const struct fg_book fg_live_book;

/* Adds what the screen needs of the next sample. */
void fg_live_wish(const struct fg_screen *screen, struct fg_wish *wish);
