/* Splits counters into groups that the hardware can count at once. For CPUs and GPUs alike. No state; any thread. */
#pragma once

#include <stdint.h>

enum { FG_PLAN_COUNTER_LIMIT = 64, FG_PLAN_WISH_LIMIT = 64 };

/* Some registers that count. A CPU's PMU has fixed and general ones; a GPU has a pool for each block. */
enum { FG_PLAN_NO_POOL = -1 };

struct fg_plan_counter {
    int pool;     /* the one that it takes a register of, or FG_PLAN_NO_POOL if it needs none */
    int fallback; /* the one that serves if that is full, or FG_PLAN_NO_POOL */
};

struct fg_plan_input {
    const unsigned *capacities; /* the registers of each pool; any number, 0 too */
    unsigned pool_count;
    const struct fg_plan_counter *counters;
    unsigned counter_count; /* FG_PLAN_COUNTER_LIMIT at most */
    const uint64_t *wishes; /* each has a bit for the counters that must be counted together, as a ratio's sides */
    unsigned wish_count;    /* FG_PLAN_WISH_LIMIT at most */

    /* May be nullptr. Has the last word on a set that fits by the numbers; it is asked once at most for each pair of a
     * wish and a group, and once for each wish alone. */
    bool (*accepts)(uint64_t counters, void *context);
    void *context;
};

enum fg_plan_outcome {
    FG_PLAN_PLACED,
    FG_PLAN_NO_REGISTER, /* one of its counters has none at all */
    FG_PLAN_TOO_MANY,    /* they do not fit at once */
    FG_PLAN_REFUSED,     /* by `accepts`, even alone */
    FG_PLAN_INVALID,     /* it is empty, or names a counter or a pool that there is not */
};

struct fg_plan {
    unsigned group_count;
    uint64_t groups[FG_PLAN_WISH_LIMIT]; /* a counter may be in several */
    struct {
        enum fg_plan_outcome outcome;
        unsigned group; /* if it is placed */
    } wishes[FG_PLAN_WISH_LIMIT];
};

/* Places or rejects each wish, in one pass. */
void fg_plan_make(struct fg_plan *plan, const struct fg_plan_input *input);

/* For a wish that is not placed. */
const char *fg_plan_reason(enum fg_plan_outcome outcome);
