/* Walks a set of 64 bits. */
#pragma once

#include <stdint.h>

#define FG_BIT(bit) (UINT64_C(1) << (bit))

/* The lowest member from `from` on; 64 if there is none. */
static inline unsigned fg_next_bit(uint64_t set, unsigned from)
{
    return from < 64 && set >> from ? from + (unsigned)__builtin_ctzll(set >> from) : 64;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `bit` is declared */
#define EACH_BIT(bit, set) for (unsigned bit = fg_next_bit(set, 0); (bit) < 64; (bit) = fg_next_bit(set, (bit) + 1))
