/* The hosts here play their arguments in turn. */
#pragma once

#include "tests/hosts/check.h"

#include <poll.h>
#include <unistd.h>

/* What follows `verb` in the step, or nullptr. */
static inline const char *after(const char *step, const char *verb)
{
    return strncmp(step, verb, strlen(verb)) ? nullptr : step + strlen(verb);
}

static inline int number(const char *text)
{
    return (int)strtol(text, nullptr, 10);
}

/* "ask" prints itself, and then calls `frame` every few ms until a line comes in. */
static inline void play_until_answered(void (*frame)(void))
{
    struct pollfd input = {.events = POLLIN};

    puts("ask");
    fflush(stdout);
    while (!poll(&input, 1, 5)) {
        frame();
        fflush(stdout);
    }
    CHECK(read(0, &(char){}, 1) == 1);
}
