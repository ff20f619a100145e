/* What a reader must know before trusting runs or a comparison of them. Main thread only. */
#pragma once

#include "monitor/compare/side.h"

/* Its text is valid during the call that gets it. */
struct fg_doubt {
    const char *kind; /* one word, for scripts */
    const char *log;  /* the run that it is of, or nullptr if it is of several */
    const char *text; /* printable, with no newline */
};

typedef void fg_doubt_handler(const struct fg_doubt *doubt, void *context);

/* The second side may be empty. `handle` may be nullptr. Returns how many there are. */
unsigned fg_doubts_visit(const struct fg_side sides[2], fg_doubt_handler *handle, void *context);
