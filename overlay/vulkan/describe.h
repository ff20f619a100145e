/* What a physical device is, for the log and for finding its sensors. No state; any thread. */
#pragma once

#include "overlay/vulkan/instance.h"

/* All but the present mode. */
struct fg_graphics fg_vk_describe(const struct fg_vk_instance *instance, VkPhysicalDevice physical,
                                  const VkPhysicalDeviceProperties *properties);
