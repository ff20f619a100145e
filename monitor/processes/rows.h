/* Arranges a list of processes as rows: filtered, sorted, and flat or as a tree. One thread at a time. */
#pragma once

#include "monitor/processes/columns.h"

/* One process or thread for good, as an id alone is not. */
struct fg_identity {
    pid_t id; /* 0 for none */
    bool is_thread;
    uint64_t start_ticks;
};

struct fg_identity fg_identity_of(const struct fg_process *process);
bool fg_identity_is(struct fg_identity identity, const struct fg_process *process);

struct fg_arrangement {
    enum fg_column_id sort;
    bool is_reversed, is_tree, shows_threads, hides_kernel;
    char filter[256]; /* a part of a name, a command line or a user's name in any case, or the start of an id */
    struct fg_identity *folds; /* those whose descendants and threads are hidden in a tree that has no filter */
    size_t fold_count;
};

struct fg_row {
    const struct fg_process *process;
    uint64_t branches; /* bit N is set if its ancestor at depth N, or itself at its own, has a later sibling */
    uint32_t depth;
    uint32_t hidden; /* rows that are folded into it */
    bool has_children;
    bool is_context; /* it does not match the filter, but something under it does */
};

/* Zeroed storage is empty. They point into the list. */
struct fg_rows {
    struct fg_row *rows;
    size_t count;
    size_t matches; /* processes */
};

/* Ties go to the one that has had more CPU time, and missing numbers come last. False if out of memory. */
bool fg_rows_arrange(struct fg_rows *rows, const struct fg_process_list *list, const struct fg_arrangement *how,
                     const struct fg_view *view);

/* Its place, or -1. */
int fg_rows_find(const struct fg_rows *rows, struct fg_identity identity);

void fg_rows_finish(struct fg_rows *rows);

/* Folds or unfolds one, and forgets the folds of those that have ended. */
void fg_arrangement_fold(struct fg_arrangement *how, const struct fg_process_list *list,
                         const struct fg_process *process, bool folded);
