/* Memory without which the layer cannot follow an instance, a device or a swapchain of the game's. Any thread. */
#pragma once

#include <stddef.h>

/* Zeroed. If the heap has none, it comes from a fixed store that is enough for a few devices; then nullptr. */
void *fg_vk_reserve_take(size_t size);

/* Accepts nullptr. What came from the store is not used again. */
void fg_vk_reserve_release(void *memory);
