/* The formats that `convert` writes. docs/convert.md describes them. Main thread only. */
#pragma once

#include "monitor/convert/sink.h"
#include "monitor/logs/run.h"

/* Each says on stderr what the tools that read the result will make of it, where that is not plain. */

/* Needs a run that has frames, with FG_KEEP_TIMES and FG_KEEP_SERIES. */
void fg_write_mangohud(struct fg_sink *sink, const struct fg_run *run);

/* Needs FG_KEEP_ALL. */
void fg_write_trace(struct fg_sink *sink, const struct fg_run *run);
