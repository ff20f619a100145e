/*
 * Reads that can block for good, on threads of their own: a command line waits for its process's memory map, and a
 * user's name for a directory server. One thread at a time calls these.
 */
#pragma once

#include "collector/root.h"

enum fg_lookup_kind { FG_LOOKUP_COMMAND, FG_LOOKUP_USER };

/* One block of memory, for free(). */
struct fg_lookup {
    struct fg_lookup *next;
    enum fg_lookup_kind kind;
    uint32_t id;          /* a pid or a uid */
    uint64_t start_ticks; /* of the process */
    unsigned round;
    char text[]; /* the answer: printable, and empty if there is none */
};

struct fg_lookups;

/* Copies the scope. nullptr if out of memory. */
struct fg_lookups *fg_lookups_create(const struct fg_scope *scope);

/* A thread that is blocked frees what is left when it returns. Accepts nullptr. */
void fg_lookups_destroy(struct fg_lookups *lookups);

/* An urgent one goes before the others. False if out of memory. */
bool fg_lookups_ask(struct fg_lookups *lookups, enum fg_lookup_kind kind, uint32_t id, uint64_t start_ticks,
                    bool is_urgent);

/* Waits a moment for the urgent ones that were asked since the previous call, and hands over all answers so far. */
struct fg_lookup *fg_lookups_collect(struct fg_lookups *lookups);

/* Frees a chain. */
void fg_lookup_free_all(struct fg_lookup *first);
