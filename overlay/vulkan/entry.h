/* What the loader asks for our hooks. Any thread. */
#pragma once

#include "overlay/vulkan/layer.h"

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL fg_vkGetInstanceProcAddr(VkInstance handle, const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL fg_vkGetDeviceProcAddr(VkDevice handle, const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL fg_vkGetPhysicalDeviceProcAddr(VkInstance handle, const char *name);
