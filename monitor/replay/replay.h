/* `monitor --replay`: the monitor's screen on a log. It reads nothing of this machine. Main thread only. */
#pragma once

#include "monitor/logs/run.h"
#include "monitor/tui/screen.h"

extern const struct fg_book fg_replay_book;

/* Until the user quits. The run needs FG_KEEP_ALL, and the others are as in fg_loop_options. Returns the exit status.
 */
int fg_replay_run(const struct fg_run *run, size_t page, enum fg_glyphs glyphs);
