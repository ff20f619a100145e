/*
 * Walks a sample's stack by the binaries' unwinding tables alone. libdw's own walk tries frame pointers where there is
 * no table, which names callers that never were; this one stops.
 */
#pragma once

#include "collector/profile/format.h"
#include "monitor/profile/libdw.h"

enum { FG_REGISTER_COUNT = 17 };

struct fg_unwinder {
    const struct fg_profile_sample *sample;
    uint64_t address;                      /* inside the current frame's instruction */
    uint64_t registers[FG_REGISTER_COUNT]; /* by DWARF's numbers */
    uint32_t known;                        /* a bit for each */
};

/* The sample has registers. */
struct fg_unwinder fg_unwinder_begin(const struct fg_profile_sample *sample);

/* Moves to the caller, by the rules for `address`. False if there is none, or it cannot be known. */
bool fg_unwinder_step(struct fg_unwinder *unwinder, Dwarf_Frame *frame);
