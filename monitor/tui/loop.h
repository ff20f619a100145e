/* The monitor at work: samples, keys and drawing in turn. Main thread only. */
#pragma once

#include "collector/root.h"
#include "monitor/tui/paint.h"

struct fg_loop_options {
    struct fg_scope scope;
    int64_t interval_ns;
    size_t page;           /* the first to be shown; see fg_screen_find_page */
    const char *events;    /* as struct fg_wish has them; may be empty */
    enum fg_glyphs glyphs; /* FG_GLYPHS_COUNT leaves the choice to the terminal */
};

/* Until the user quits. Returns the exit status. */
int fg_loop_run(const struct fg_loop_options *options);
