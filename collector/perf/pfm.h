/* libpfm4, for names.c. It is loaded by the first call and stays. Any thread but a game's; calls take turns. */
#pragma once

#include "collector/perf/names.h"

/* As fg_perf_event_find. */
bool fg_pfm_find(const char *name, struct fg_perf_event *event, const char **why);

/* Each event, and each with each of its unit masks, but for the kernel's generic ones. False if it is missing. */
bool fg_pfm_visit(fg_events_visitor *visit, void *context);
