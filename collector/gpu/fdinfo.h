/* The text of a DRM descriptor's fdinfo. Plain data; any thread. */
#pragma once

#include <stdint.h>

enum { FG_ENGINE_LIMIT = 16, FG_ENGINE_NAME_SIZE = 24, FG_FDINFO_SIZE = 8192 };

struct fg_engine {
    char name[FG_ENGINE_NAME_SIZE];
    bool has_ns, has_cycles;
    uint64_t capacity; /* like engines that the figures add up */
    uint64_t busy_ns;
    uint64_t cycles, total_cycles; /* the total is a clock, and 0 if there is none */
};

struct fg_client {
    uint64_t id;
    char address[16]; /* its GPU's on PCI, or empty */
    bool has_memory;
    uint64_t memory_bytes; /* of the GPU's own, or on a GPU that has none of RAM */
    unsigned engine_count;
    struct fg_engine engines[FG_ENGINE_LIMIT];
};

/* False if it is not a DRM client's, or has no id. Lines that cannot be understood are passed over. */
bool fg_fdinfo_parse(const char *text, struct fg_client *client);

/* Whether it has the counters that a share takes. */
bool fg_engine_is_timed(const struct fg_engine *engine);

/*
 * The share of an engine that a client used between two readings, from 0 to 1, or a negative number if they do not
 * tell. `old` is nullptr if the engine had no line. A counter that has stepped back a little is raised to its old
 * value, as the kernel asks; one that has gone far back has wrapped or been reset, and counts on from there.
 */
double fg_engine_share(const struct fg_engine *old, struct fg_engine *new, int64_t period_ns);
