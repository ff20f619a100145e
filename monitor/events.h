/* The option --events, which several subcommands have. Main thread only. */
#pragma once

#include "collector/named.h"

#define FG_EVENTS_OPTION                                                                                               \
    {"--events", "LIST", 'e', "count these CPU events, of PID or else of the machine", fg_offer_events}

/* Adds the names in `text` to `events`, which starts empty and is as struct fg_wish wants it. Reports a wrong name. */
bool fg_take_events(const char *text, char events[FG_NAMED_LIST_SIZE]);
