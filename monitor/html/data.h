/* What the page's scripts read: blocks of packed numbers, and JSON that types.d.ts describes. Main thread only. */
#pragma once

#include "monitor/logs/run.h"

#include <stdio.h>

/* Writes them as <script> elements. False if memory ran out; the stream has its own errors. */
bool fg_html_put_data(FILE *out, const struct fg_run *const *runs, size_t count);
