/* Keeps up to date what a HUD takes from files, and reads none of them on its owner's thread. */
#pragma once

#include "overlay/hud/chore.h"
#include "overlay/hud/input.h"

#include <sys/types.h>

/* Zeroed storage reads nothing. */
struct fg_fact_finder {
    struct fg_hud_facts facts;
    struct fg_chore *process, *files; /* nullptr unless a cell needs them */
    int64_t files_asked_ns;
};

/* Forgets the facts, and starts to read those that the design shows. With no memory or no thread they stay missing. */
void fg_facts_init(struct fg_fact_finder *finder, const struct fg_design *design);

void fg_facts_finish(struct fg_fact_finder *finder);

/* Takes what has been read, and asks again for what is due. */
void fg_facts_update(struct fg_fact_finder *finder, int64_t now_ns, int64_t unix_s);

/* Reads from `offset` in a regular file what fits, and terminates it. Returns its length, or -1. May block. */
ssize_t fg_read_part(const char *path, off_t offset, char *out, size_t size);
