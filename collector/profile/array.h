/* Arrays that grow. */
#pragma once

#include <stdbool.h>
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

/* The place of a new last item, or NULL if memory ran out. */
#define FG_APPEND(items, count) (fg_array_grow(&(items), count, sizeof *(items)) ? &(items)[(count)++] : NULL)
