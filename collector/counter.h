/* Turns a counter's readings into a rate. Plain data, used by one thread at a time; zeroed storage has no reading. */
#pragma once

#include "collector/metrics.h"
#include "collector/root.h"

struct fg_counter {
    uint64_t count;
    int64_t ns; /* 0 if there is no reading */
};

/* What a counter is. */
struct fg_counter_kind {
    const char *what;   /* for reasons */
    double unit;        /* what one count is worth */
    double most;        /* a higher rate is a jump and no measurement */
    bool always_moves;  /* as energy does, so that one that stands still is broken */
    int64_t longest_ns; /* between readings, past which it may have wrapped unseen; 0 for no limit */
};

/* A reading: `count` if `error` is 0. It wraps to 0 past `range`, or never if that is 0. */
struct fg_count {
    int error;
    uint64_t count, range;
};

/* Takes a reading, and sets `rate` to the units a second since the one before, or says why not. */
void fg_counter_rate(struct fg_counter *counter, const struct fg_counter_kind *kind, const struct fg_scope *scope,
                     struct fg_count reading, struct fg_value *rate);

/* For a number from fg_read_number. */
struct fg_count fg_count_of(int error, int64_t number);

/* Adds a part to a sum that starts at 0. A sum with a missing part is missing. */
void fg_value_add(struct fg_value *sum, const struct fg_value *part);
