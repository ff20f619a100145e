/* Counts a report's samples. */
#pragma once

#include "monitor/profile/report.h"

/* Fills the stacks, the baseline and the rankings from the file. False if memory ran out. */
bool fg_profile_report_rank(struct fg_profile_report *report);
