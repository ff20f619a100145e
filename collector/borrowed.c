#include "collector/borrowed.h"

#include "collector/thread.h"

static const struct fg_borrowed *_Atomic followed;

/* FG_LENDER_LIMIT if it has none. */
static size_t place_of(const struct fg_borrowed *borrowed, pid_t thread)
{
    size_t place = 0;

    while (place < FG_LENDER_LIMIT && borrowed->threads[place] != thread)
        place++;
    return place;
}

/* A free place, or that of a thread which has ended. */
static size_t take_place(struct fg_borrowed *borrowed, pid_t thread)
{
    for (size_t place = 0; place < FG_LENDER_LIMIT; place++) {
        pid_t held = borrowed->threads[place];
        if ((!held || fg_thread_cpu_ns(held) < 0) &&
            atomic_compare_exchange_strong(&borrowed->threads[place], &held, thread)) {
            borrowed->ns[place] = 0;
            return place;
        }
    }
    return FG_LENDER_LIMIT;
}

void fg_borrowed_add(struct fg_borrowed *borrowed, pid_t thread, int64_t ns)
{
    size_t place = place_of(borrowed, thread);

    if (place == FG_LENDER_LIMIT)
        place = take_place(borrowed, thread);
    if (place < FG_LENDER_LIMIT)
        borrowed->ns[place] += ns;
    borrowed->total_ns += ns;
}

void fg_borrowed_follow(const struct fg_borrowed *borrowed)
{
    followed = borrowed;
}

int64_t fg_borrowed_ns(pid_t thread)
{
    const struct fg_borrowed *borrowed = followed;
    const size_t place = borrowed ? place_of(borrowed, thread) : FG_LENDER_LIMIT;

    return place < FG_LENDER_LIMIT ? borrowed->ns[place] : 0;
}

int64_t fg_own_cpu_ns(void)
{
    const struct fg_borrowed *borrowed = followed;

    return fg_threads_cpu_ns() + (borrowed ? borrowed->total_ns : 0);
}
