/* Arrays that grow, and sorted ones. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for one more item in the array that `*items` points to, which only this has allocated. */
static inline bool fg_array_grow(void *items, size_t count, size_t item_size)
{
    void *array;

    if (count & (count - 1)) /* its capacity is a power of two */
        return true;
    memcpy(&array, items, sizeof array);
    array = reallocarray(array, count ? 2 * count : 1, item_size);
    if (array)
        memcpy(items, &array, sizeof array);
    return array;
}

/* The place of a new last item, or nullptr if memory ran out. */
#define FG_APPEND(items, count) (fg_array_grow(&(items), count, sizeof *(items)) ? &(items)[(count)++] : nullptr)

/* For qsort: negative, zero or positive as `a` is below, at or above `b`. */
#define FG_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* How many of a sorted array's items start at or below the address. */
static inline size_t fg_count_up_to(uint64_t address, const void *items, size_t count,
                                    uint64_t (*start)(const void *, size_t))
{
    size_t low = 0;

    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (start(items, middle) <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
