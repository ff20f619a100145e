/*
 * The queue of stamps from a presenting thread to the collector: one producer, one consumer, no lock.
 *
 * It holds a burst of a quarter of a million frames, yet at ordinary rates touches only a few pages, because the
 * producer always writes to the page that was freed last.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum fg_stamp_kind {
    FG_STAMP_PRESENT,
    FG_STAMP_TIMED_PRESENT, /* a stamp with its GPU time is to follow */
    FG_STAMP_GPU,           /* an earlier frame's gpu_ms */
    FG_STAMP_GPU_SPAN,      /* an earlier frame's gpu_span_ms */
    FG_STAMP_CALLS,         /* the next present's builds and submits; left out if there is nothing to say */
    FG_STAMP_HOLD,          /* the limiter's wait, of any length, before the next present */
    FG_STAMP_COUNT,         /* something that an earlier frame gave the GPU */
    FG_STAMP_NO_COUNT,      /* why that is not known */
};

struct fg_stamp {
    int64_t ns;      /* when the game called its present; for the other kinds, its latest */
    uint32_t frame;  /* presents of this stream before this one; wraps */
    uint32_t stream; /* streams are numbered from 0 in the order of their first presents */
    union {
        int64_t length_ns; /* of the present, the wait or the GPU time; negative if that will never be known */
        struct {
            uint32_t builds, submits;
        };
        double count;
        const char *reason; /* a constant */
    };
    union {
        uint32_t acquire_us; /* waited for an image since the previous present */
        uint32_t least_us;   /* that the GPU surely held the frame up */
        uint32_t period_us;  /* of the limit */
        uint32_t work;       /* the enum fg_work_id of a count */
    };
    uint8_t kind; /* enum fg_stamp_kind */
    bool counted; /* a present's pipeline statistics are to follow */
};

enum { FG_RING_PAGE_STAMPS = 256, FG_RING_PAGES = 1024 };

struct fg_ring_memory;

/* Zeroed storage is an empty ring that has no memory yet. */
struct fg_ring {
    _Atomic uint32_t head, tail; /* stamps ever pushed and popped */
    struct fg_stamp *page;       /* the producer's current page */
    struct fg_ring_memory *memory;
};

/* Producer. Maps the ring's memory unless it has some. Returns 0 or a negative errno. */
int fg_ring_init(struct fg_ring *ring);

/* Once both sides are done. */
void fg_ring_finish(struct fg_ring *ring);

/* For fg_ring_push. */
bool fg_ring_turn_page(struct fg_ring *ring);

/* Producer. False if the ring is full and the stamp was dropped. */
static inline bool fg_ring_push(struct fg_ring *ring, struct fg_stamp stamp)
{
    uint32_t head = atomic_load_explicit(&ring->head, memory_order_relaxed);

    if (head % FG_RING_PAGE_STAMPS == 0 && !fg_ring_turn_page(ring))
        return false;
    ring->page[head % FG_RING_PAGE_STAMPS] = stamp;
    atomic_store_explicit(&ring->head, head + 1, memory_order_release);
    return true;
}

/* Consumer. The oldest stamps that lie side by side, and their number, which is 0 if the ring is empty. */
uint32_t fg_ring_peek(const struct fg_ring *ring, const struct fg_stamp **stamps);

/* Consumer. Releases that many of the stamps it peeked at. */
void fg_ring_pop(struct fg_ring *ring, uint32_t count);
