/* The report as one page that works offline. docs/html.md describes it. Main thread only. */
#pragma once

#include "monitor/logs/run.h"

/* What the runs must have been loaded with. */
#define FG_HTML_KEEP FG_KEEP_ALL

/*
 * Writes the page of one run or more. It replaces a page of ours and no other file; if it fails, it says
 * why on stderr and leaves `path` as it was. Returns the exit status.
 */
int fg_html_write(const char *path, const struct fg_run *const *runs, size_t count);

/* Whether it could write there; if not, it says why. For refusing before long logs are read. */
bool fg_html_may_write(const char *path);
