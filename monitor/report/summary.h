/* The game's own summary of every frame, which is in the file beside a thinned log. Any thread. */
#pragma once

#include "collector/log/summary.h"
#include "monitor/logs/run.h"

/* Zeroed unless there is one, and it is of just the frames that the run's rows were taken from. */
struct fg_summary fg_summary_beside(const struct fg_run *run);
