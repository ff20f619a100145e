/* Our state for an instance, constant from its creation, and the instance's hooks. Any thread. */
#pragma once

#include "overlay/vulkan/surface.h"

struct fg_vk_instance {
    VkInstance handle;
    uint32_t api_version;
    char engine[32];
    bool serves_gl; /* it is a GL driver's, whose swaps the shim sees */

    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_GetPhysicalDeviceProcAddr GetPhysicalDeviceProcAddr;                                    /* may be nullptr */
    fg_vk_create_surface *CreateWaylandSurfaceKHR, *CreateXcbSurfaceKHR, *CreateXlibSurfaceKHR; /* may be nullptr */
    PFN_vkDestroyInstance DestroyInstance;
    PFN_vkDestroySurfaceKHR DestroySurfaceKHR;
    PFN_vkEnumerateDeviceExtensionProperties EnumerateDeviceExtensionProperties;
    PFN_vkGetPhysicalDeviceFormatProperties GetPhysicalDeviceFormatProperties;
    PFN_vkGetPhysicalDeviceMemoryProperties GetPhysicalDeviceMemoryProperties;
    PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
    PFN_vkGetPhysicalDeviceProperties2 GetPhysicalDeviceProperties2; /* nullptr if the game has not enabled it */
    PFN_vkGetPhysicalDeviceQueueFamilyProperties GetPhysicalDeviceQueueFamilyProperties;
    PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR GetPhysicalDeviceSurfaceCapabilities2KHR; /* may be nullptr */
    PFN_vkGetPhysicalDeviceSurfacePresentModesKHR GetPhysicalDeviceSurfacePresentModesKHR;
};

/* By an instance or one of its physical devices. nullptr for nullptr. */
const struct fg_vk_instance *fg_vk_instance_of(const void *handle);

bool fg_vk_is_enabled(const char *extension, const char *const *enabled, uint32_t count);

VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator, VkInstance *handle);
VKAPI_ATTR void VKAPI_CALL fg_vkDestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator);
VKAPI_ATTR void VKAPI_CALL fg_vkDestroySurfaceKHR(VkInstance handle, VkSurfaceKHR surface,
                                                  const VkAllocationCallbacks *allocator);
