#include "overlay/vulkan/reserve.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { STORE_BYTES = 64 << 10, STORE_COUNT = STORE_BYTES / sizeof(max_align_t) };

static max_align_t store[STORE_COUNT];
static _Atomic size_t taken; /* of its elements */

void *fg_vk_reserve_take(size_t size)
{
    const size_t count = (size + sizeof *store - 1) / sizeof *store;
    void *memory = calloc(1, size);

    for (size_t first = taken; !memory && first + count <= STORE_COUNT;)
        if (atomic_compare_exchange_weak(&taken, &first, first + count))
            memory = &store[first];
    return memory;
}

void fg_vk_reserve_release(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)store >= sizeof store)
        free(memory);
}
