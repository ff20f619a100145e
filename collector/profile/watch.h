/* Samples every thread of our process but our own, and knows their names. One thread owns it. */
#pragma once

#include "collector/profile/taps.h"

/* Hears of samples, which carry their thread's name, and before them of the code that was mapped. */
typedef void fg_watch_listener(void *context, struct fg_perf_record *record);

struct fg_watch {
    struct fg_profile_tally tally;
    bool may_have_missed; /* a mapping, since the listener last cleared this */

    fg_watch_listener *listener;
    void *context;
    struct fg_taps taps;
    struct fg_watched *threads;
    size_t thread_count;
    uint32_t pid;
    unsigned surveys;
    int64_t survey_ns; /* when the next is due */
    unsigned char scratch[FG_PERF_RECORD_LIMIT];
};

/* Takes zeroed storage. Returns 0 or a negative errno, and needs finishing either way. */
int fg_watch_init(struct fg_watch *watch, fg_watch_listener *listener, void *context);
void fg_watch_finish(struct fg_watch *watch);

/* Empties the rings, which hold about 30 ms each, and takes in new threads. */
void fg_watch_drain(struct fg_watch *watch);
