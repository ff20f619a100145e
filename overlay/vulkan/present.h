/* The present's hook: draws, presents and counts the frames. On the thread that has the queue and the swapchains. */
#pragma once

#include "overlay/vulkan/layer.h"

VKAPI_ATTR VkResult VKAPI_CALL fg_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info);
