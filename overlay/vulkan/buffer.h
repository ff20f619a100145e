/* A buffer in coherent memory that stays mapped. Its user synchronises. */
#pragma once

#include "overlay/vulkan/layer.h"

struct fg_vk_device;

/* Zeroed storage holds none. */
struct fg_vk_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size; /* bytes */
    void *mapped;
};

/* `liked` are properties of memory to have if they can be had. On failure the buffer is left zeroed. */
bool fg_vk_buffer_init(const struct fg_vk_device *device, struct fg_vk_buffer *buffer, VkDeviceSize size,
                       VkBufferUsageFlags usage, VkMemoryPropertyFlags liked);

void fg_vk_buffer_finish(const struct fg_vk_device *device, struct fg_vk_buffer *buffer);
