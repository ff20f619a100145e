/* Users' names: from /etc/passwd, which is quick, and else from a lookup. One thread at a time. */
#pragma once

#include "collector/process/lookups.h"

struct fg_owner {
    struct fg_owner *next;
    uid_t id;
    char name[33]; /* printable; empty until it is known, and then never changed */
};

/* Zeroed storage is empty. */
struct fg_owners {
    struct fg_owner *first;
    struct fg_file file;
};

/* Lasts as long as `owners`. nullptr if out of memory. */
const struct fg_owner *fg_owners_get(struct fg_owners *owners, const struct fg_scope *scope, struct fg_lookups *lookups,
                                     uid_t id);

void fg_owners_take_answer(struct fg_owners *owners, const struct fg_lookup *answer);

void fg_owners_finish(struct fg_owners *owners);
