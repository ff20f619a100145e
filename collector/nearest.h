/* Finds the names that a mistyped one is nearest to. Plain data; any thread. */
#pragma once

#include <stddef.h>

enum { FG_NEAREST_LIMIT = 3, FG_NEAREST_NAME_SIZE = 96 };

/* Start with only `typed` set. */
struct fg_nearest {
    const char *typed; /* borrowed */
    unsigned count;
    struct {
        char name[FG_NEAREST_NAME_SIZE];
        unsigned distance;
    } best[FG_NEAREST_LIMIT]; /* the nearest first; among equals, as they were offered */
};

/*
 * Keeps a copy of a name that is a few slips of the finger away, or has the typed text in it. Case, and the difference
 * between '-' and '_', count for nothing.
 */
void fg_nearest_offer(struct fg_nearest *nearest, const char *name);

/* Appends "; did you mean a, b or c?" to the text in `message`, with as many as fit. False if it appended nothing. */
bool fg_nearest_suggest(const struct fg_nearest *nearest, char *message, size_t size);
