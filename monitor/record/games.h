/* Choosing the one game that a command is for. Main thread only. */
#pragma once

#include "monitor/view.h"

/*
 * A view whose `games` has the one that `pid` is or has started, or for 0 the only one that runs; it is empty if there
 * is none. nullptr if there are several or the process is not there, which it reports.
 */
struct fg_view *fg_find_game(pid_t pid);

/* Whether the process has the overlay loaded, or is about to, and so may yet be or start a game. */
bool fg_may_become_game(pid_t pid);
