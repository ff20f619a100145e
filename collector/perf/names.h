/*
 * CPU events by name. The kernel's generic and software events, and raw codes, are known here; any other name loads
 * libpfm4, which takes some ms and may block. Any thread but a game's.
 */
#pragma once

#include "collector/named.h"

enum fg_perf_modes {
    FG_PERF_PERMITTED = 0, /* user mode, and kernel mode where that is permitted */
    FG_PERF_USER = 1,
    FG_PERF_KERNEL = 2,
    FG_PERF_BOTH = FG_PERF_USER | FG_PERF_KERNEL,
};

/* What to count, in perf_event_attr's terms. */
struct fg_perf_event {
    uint32_t type;
    enum fg_perf_modes modes;
    uint64_t config, config1, config2;
};

/* On failure `why` has a few words that follow the name, such as "is no event of this CPU". */
bool fg_perf_event_find(const char *name, struct fg_perf_event *event, const char **why);

/* Whether it happens only in the kernel, so that a counter of user mode would read 0. */
bool fg_perf_event_is_of_kernel(const struct fg_perf_event *event);

/* Whether each name is that of an event, which may yet be one that cannot be counted here. */
bool fg_events_check(const struct fg_named_list *events, char error[FG_NAMED_ERROR_SIZE]);

typedef void fg_events_visitor(const char *name, const char *description, void *context);

/* Visits the kernel's events and then libpfm4's for this machine. False if that library is missing. */
bool fg_events_visit(fg_events_visitor *visit, void *context);
