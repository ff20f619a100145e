/* What the parts of the process list share. Main thread only, where it does not say otherwise. */
#pragma once

#include "monitor/processes/actions.h"
#include "monitor/processes/listing.h"
#include "monitor/processes/opened.h"
#include "monitor/processes/probe.h"
#include "monitor/processes/processes.h"

#include <pthread.h>

/* What a draw asks of the next sample. */
struct fg_process_request {
    struct fg_process_wish wish;
    struct fg_identity opened;
    bool is_fresh;
};

struct fg_processes {
    struct fg_scope scope;
    const char *events;

    /* The sampling thread's, and the main thread's while that rests. */
    struct fg_process_table *table;
    struct fg_probe probe;
    int64_t sampled_ns;

    pthread_mutex_t lock;
    struct fg_process_request request; /* under the lock */

    struct fg_process_list list;
    struct fg_rows rows;
    const struct fg_arrangement *arranged; /* what the rows follow; nullptr if they have to be arranged again */

    struct fg_arrangement how;
    struct fg_listing listing; /* as it was last drawn */
    struct fg_area headings;
    struct fg_cursor cursor;
    struct fg_identity selected;
    bool lost_selection; /* it ended after the latest key */
    struct fg_actions actions;
    struct fg_opened *opened; /* nullptr while the list is shown */
};

/* nullptr if there is none, or it has ended. */
const struct fg_process *fg_processes_find_selected(const struct fg_processes *processes);

/* Brings the rows up to date. */
void fg_processes_arrange(struct fg_processes *processes, const struct fg_arrangement *how, const struct fg_view *view);

/* Asks for what the listing needs of `count` rows from `first`, and of a margin around them. */
void fg_processes_request(struct fg_processes *processes, const struct fg_listing *listing, int first, int count,
                          int margin);

/* The same for the process that is open. */
void fg_processes_request_opened(struct fg_processes *processes);
