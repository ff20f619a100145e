/* The counting of one wish, from sample to sample. May block; one thread at a time, and not a game's. */
#pragma once

#include "collector/perf/busiest.h"
#include "collector/perf/tally.h"

#define FG_REASON_CAPTURED "a captured tree has no counters"
#define FG_REASON_COUNTERS_OFF "the default counters are turned off"

struct fg_counting {
    /* The results of the latest sample. */
    struct fg_value figures[FG_FIGURE_COUNTED + 1];
    struct fg_named_list named;
    struct fg_perf_busiest busiest;

    const struct fg_perf_subject *subject;
    struct fg_perf_cover cover;
    struct fg_perf_tally tally; /* since `tallied_ns` */
    int64_t tallied_ns;
    unsigned failed_reads;     /* in a row */
    bool is_over;              /* nothing can be counted, and trying again would not help */
    int paranoia;              /* when that was found */
    int64_t retry_ns, rest_ns; /* when it may be opened again, and how long the wait after that will be */

    struct {
        double cycles, ns, mhz;
    } clock; /* gathers until coarse times are good enough */
    struct fg_perf_total {
        double count, lost_ns, all_ns;
    } totals[FG_NAMED_LIMIT];

    struct fg_perf_program program;
};

/*
 * Opens the default counters unless there is an `excuse`, and `events` (as fg_named_format writes them, or nullptr),
 * for the scope's process or for the machine. Destroys `old`, which may be nullptr, and goes on with its totals and
 * values. nullptr if out of memory.
 */
struct fg_counting *fg_counting_create(const struct fg_scope *scope, bool of_process, const struct fg_value *excuse,
                                       const char *events, struct fg_counting *old);

void fg_counting_sample(struct fg_counting *counting, const struct fg_scope *scope,
                        const struct fg_perf_load hints[FG_COUNTED_THREAD_LIMIT]);

/* Accepts nullptr. */
void fg_counting_destroy(struct fg_counting *counting);
