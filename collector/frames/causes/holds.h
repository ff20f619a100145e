/* What holds this process back from outside: its CPU quota, and a lack of memory. Reads files; one thread at a time. */
#pragma once

#include "collector/frames/causes/symptoms.h"
#include "collector/gauge.h"
#include "collector/process/cgroup.h"

/* A reading. Zeroed storage knows nothing. */
struct fg_holds {
    bool has_throttled, has_stalled, is_stalling;
    uint64_t throttled_us, stalled_us;
    uint64_t groups; /* that throttled_us adds up */
};

/* Zeroed storage is valid. */
struct fg_hold_reader {
    struct fg_cgroups groups;
    struct fg_gauge pressure;
};

/* Memory pressure is read only `thoroughly`, or while there is some; else `holds` keeps what it has of it. */
void fg_holds_read(struct fg_hold_reader *reader, struct fg_holds *holds, bool has_quota, bool thoroughly);

/* Adds what happened between two readings. */
void fg_holds_examine(const struct fg_holds *before, const struct fg_holds *after, struct fg_symptoms *symptoms);

void fg_hold_reader_finish(struct fg_hold_reader *reader);
