/*
 * Large buffers that come and go, straight from the kernel. malloc would keep each in the arena of the thread that took
 * it, and every short-lived thread may get another arena. Any thread.
 */
#pragma once

#include <stddef.h>
#include <sys/mman.h>

/* As realloc, with the old size given; what is new is zeroed. */
static inline void *fg_pages_resize(void *pages, size_t size, size_t new_size)
{
    void *resized = pages ? mremap(pages, size, new_size, MREMAP_MAYMOVE)
                          : mmap(nullptr, new_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    return resized == MAP_FAILED ? nullptr : resized;
}

/* Accepts nullptr. */
static inline void fg_pages_release(void *pages, size_t size)
{
    if (pages)
        munmap(pages, size);
}
