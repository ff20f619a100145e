/*
 * Gives back the pages of a library's constant data (symbols, relocations, tables, the font) once start-up is done
 * with them. They are plain file pages, so one that is needed again simply comes back. Collector thread only.
 */
#pragma once

#include <stddef.h>

/* Zeroed storage holds nothing. */
struct fg_trim {
    unsigned count;
    struct {
        char *start;
        size_t size;
    } ranges[8];
};

/* Notes the constant data of the library that holds `address`, which is never unloaded. Accepts NULL. */
void fg_trim_note(struct fg_trim *trim, const void *address);

/* Releases what was noted, and forgets it. */
void fg_trim_release(struct fg_trim *trim);
