/*
 * Gives back the pages of a library that only start-up needed: symbols, relocations, the font, FreeType. They are plain
 * file pages, so one that is needed again simply comes back. Collector thread only.
 */
#pragma once

#include <stddef.h>

/* Zeroed storage holds nothing. */
struct fg_trim {
    unsigned count;
    struct {
        char *start;
        size_t size;
    } ranges[12];
    const void *const *late; /* may point to an address that is to be noted at the next release */
};

/*
 * Notes the constant data of the library that holds `address`, which is never unloaded; accepts nullptr.
 * `with_code` is for our own only, since it would undo a patch or a breakpoint.
 */
void fg_trim_note(struct fg_trim *trim, const void *address, bool with_code);

void fg_trim_release(struct fg_trim *trim);
