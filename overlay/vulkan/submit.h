/* The hooks that put the game's batches between timestamps. On the thread that has the queue. */
#pragma once

#include "overlay/vulkan/layer.h"

VKAPI_ATTR VkResult VKAPI_CALL fg_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches,
                                                VkFence fence);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches,
                                                 VkFence fence);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkQueueSubmit2KHR(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches,
                                                    VkFence fence);
