/* CPU time that Frameglass has taken on the game's own threads, and that is therefore not the game's. Any thread. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <sys/types.h>

enum { FG_LENDER_LIMIT = 32 };

/* Zeroed storage has taken none. With more living threads than places, the rest count only towards the total. */
struct fg_borrowed {
    _Atomic int64_t total_ns;
    _Atomic pid_t threads[FG_LENDER_LIMIT];
    _Atomic int64_t ns[FG_LENDER_LIMIT];
};

void fg_borrowed_add(struct fg_borrowed *borrowed, pid_t thread, int64_t ns);

/* The account that the next two read, which has to last. Before this they give 0. */
void fg_borrowed_follow(const struct fg_borrowed *borrowed);

int64_t fg_borrowed_ns(pid_t thread);

/* All of Frameglass's CPU time: that of its own threads, and what it has borrowed. */
int64_t fg_own_cpu_ns(void);
