/* Sets of CPU ids, which are sparse and need not include 0. Plain data; zeroed is empty. */
#pragma once

#include <limits.h>
#include <stddef.h>

static constexpr int FG_CPU_LIMIT = 8192; /* the kernel's largest NR_CPUS */
static constexpr int FG_CPU_WORD_BITS = sizeof(unsigned long) * CHAR_BIT;
static constexpr int FG_CPU_LIST_SIZE = FG_CPU_LIMIT * 5; /* holds any set as text */

/* Laid out as the kernel's affinity calls expect. */
struct fg_cpu_set {
    unsigned long words[FG_CPU_LIMIT / FG_CPU_WORD_BITS];
};

/* `id` is below FG_CPU_LIMIT. */
static inline void fg_cpu_set_add(struct fg_cpu_set *set, unsigned id)
{
    set->words[id / FG_CPU_WORD_BITS] |= 1UL << id % FG_CPU_WORD_BITS;
}

static inline bool fg_cpu_set_has(const struct fg_cpu_set *set, unsigned id)
{
    return id < FG_CPU_LIMIT && set->words[id / FG_CPU_WORD_BITS] >> id % FG_CPU_WORD_BITS & 1;
}

unsigned fg_cpu_set_count(const struct fg_cpu_set *set);

/* The highest id plus one; 0 for an empty set. */
unsigned fg_cpu_set_span(const struct fg_cpu_set *set);

/* The lowest id from `id` on; FG_CPU_LIMIT if there is none. */
unsigned fg_cpu_set_next(const struct fg_cpu_set *set, unsigned id);

/* NOLINTBEGIN(bugprone-macro-parentheses): `id` is declared */
#define FG_EACH_CPU(id, set)                                                                                           \
    for (unsigned id = fg_cpu_set_next(set, 0); (id) < FG_CPU_LIMIT; (id) = fg_cpu_set_next(set, (id) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

bool fg_cpu_set_contains(const struct fg_cpu_set *set, const struct fg_cpu_set *part);
void fg_cpu_set_intersect(struct fg_cpu_set *set, const struct fg_cpu_set *other);
void fg_cpu_set_unite(struct fg_cpu_set *set, const struct fg_cpu_set *other);

/* Parse one line, "0-3,8" or "ff,0000000f". They return 0, or -EBADMSG for anything else, an empty set included. */
int fg_cpu_set_parse_list(struct fg_cpu_set *set, const char *text);
int fg_cpu_set_parse_mask(struct fg_cpu_set *set, const char *text);

/* As a list. False if it does not fit, as it always does in FG_CPU_LIST_SIZE. */
bool fg_cpu_set_format(const struct fg_cpu_set *set, char *out, size_t size);
