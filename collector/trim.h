/*
 * Gives back the pages that only start-up needed: a library's symbols and relocations, the font, FreeType, and the
 * depths of the stack. A file's page that is needed again simply comes back. One thread owns a trim.
 */
#pragma once

#include <stddef.h>

/* Giving back code undoes a patch or a breakpoint in it. */
enum fg_trim_code {
    FG_KEEP_CODE,
    FG_CODE_ONCE, /* of a library that we have loaded, and that a game may come to use later */
    FG_CODE_TOO,
};

/* Zeroed storage holds nothing. */
struct fg_trim {
    unsigned count;
    struct {
        char *start;
        size_t size;
        bool once;
    } ranges[12];
    const void *const *late; /* may point to an address that is to be noted at the next release */
};

/* Notes the constant data of the library that holds `address`, which is never unloaded; accepts nullptr. */
void fg_trim_note(struct fg_trim *trim, const void *address, enum fg_trim_code code);

void fg_trim_release(struct fg_trim *trim);

/* Of the calling thread, which is not the main one: what lies beyond its present depth. */
void fg_trim_stack(void);
