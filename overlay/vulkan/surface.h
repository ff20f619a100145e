/* The hooks that tell which window a surface is of. Any thread. Their structures need no window system's header here.
 */
#pragma once

#include "overlay/vulkan/layer.h"

typedef VkResult(VKAPI_PTR fg_vk_create_surface)(VkInstance handle, const void *info,
                                                 const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface);

fg_vk_create_surface fg_vkCreateWaylandSurfaceKHR, fg_vkCreateXcbSurfaceKHR, fg_vkCreateXlibSurfaceKHR;
