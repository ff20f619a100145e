#include "collector/frames/ring.h"

#include "collector/util.h"

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

struct fg_ring_memory {
    struct fg_stamp pages[FG_RING_PAGES][FG_RING_PAGE_STAMPS];
    uint16_t page_at[FG_RING_PAGES]; /* which page holds each run of stamps; published by `head` */

    /* The producer's own. */
    uint32_t reclaimed; /* the pages of stamps before this one have gone to `freed` */
    uint16_t never_used;
    uint16_t freed_count;
    uint16_t freed[FG_RING_PAGES];
};

static uint32_t run_of(uint32_t position)
{
    return position / FG_RING_PAGE_STAMPS % FG_RING_PAGES;
}

int fg_ring_init(struct fg_ring *ring)
{
    if (ring->memory)
        return 0;
    void *memory = mmap(nullptr, sizeof *ring->memory, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return -errno;
    madvise(memory, sizeof *ring->memory, MADV_NOHUGEPAGE); /* a huge page would make half of it resident */
    ring->memory = memory;
    return 0;
}

void fg_ring_finish(struct fg_ring *ring)
{
    if (ring->memory)
        munmap(ring->memory, sizeof *ring->memory);
    ring->memory = nullptr;
}

bool fg_ring_turn_page(struct fg_ring *ring)
{
    struct fg_ring_memory *memory = ring->memory;
    const uint32_t tail = atomic_load_explicit(&ring->tail, memory_order_acquire);
    uint16_t page;

    for (; tail - memory->reclaimed >= FG_RING_PAGE_STAMPS; memory->reclaimed += FG_RING_PAGE_STAMPS)
        memory->freed[memory->freed_count++] = memory->page_at[run_of(memory->reclaimed)];
    if (memory->freed_count)
        page = memory->freed[--memory->freed_count];
    else if (memory->never_used < FG_RING_PAGES)
        page = memory->never_used++;
    else
        return false;
    memory->page_at[run_of(atomic_load_explicit(&ring->head, memory_order_relaxed))] = page;
    ring->page = memory->pages[page];
    return true;
}

uint32_t fg_ring_peek(const struct fg_ring *ring, const struct fg_stamp **stamps)
{
    const uint32_t tail = atomic_load_explicit(&ring->tail, memory_order_relaxed);
    const uint32_t waiting = atomic_load_explicit(&ring->head, memory_order_acquire) - tail;
    const uint32_t offset = tail % FG_RING_PAGE_STAMPS;

    if (!waiting)
        return 0;
    *stamps = &ring->memory->pages[ring->memory->page_at[run_of(tail)]][offset];
    return FG_MIN(waiting, FG_RING_PAGE_STAMPS - offset);
}

void fg_ring_pop(struct fg_ring *ring, uint32_t count)
{
    atomic_fetch_add_explicit(&ring->tail, count, memory_order_release);
}
