#include "overlay/vulkan/instance.h"

#include "collector/text.h"
#include "overlay/vulkan/entry.h"
#include "overlay/vulkan/registry.h"
#include "overlay/vulkan/reserve.h"

#include <string.h>

static struct fg_vk_registry instances;

const struct fg_vk_instance *fg_vk_instance_of(const void *handle)
{
    return fg_vk_registry_find(&instances, fg_vk_dispatch_key(handle));
}

bool fg_vk_is_enabled(const char *extension, const char *const *enabled, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(enabled[i], extension))
            return true;
    return false;
}

/* Takes our link off the loader's chain. If two manifests have put us there again, those places are cut out. */
static const VkLayerInstanceLink *take_link(const VkInstanceCreateInfo *info)
{
    VkLayerInstanceCreateInfo *loader = (void *)fg_vk_find(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);

    while (loader && loader->function != VK_LAYER_LINK_INFO)
        loader = (void *)fg_vk_find(loader->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!loader)
        return nullptr;
    for (VkLayerInstanceLink **link = &loader->u.pLayerInfo; *link;) {
        if ((*link)->pfnNextGetInstanceProcAddr == fg_vkGetInstanceProcAddr)
            *link = (*link)->pNext;
        else
            link = &(*link)->pNext;
    }
    /* This one passes over layers that have no such function, so it too can lead back to us. */
    for (VkLayerInstanceLink *link = loader->u.pLayerInfo; link; link = link->pNext)
        for (const VkLayerInstanceLink *later = link->pNext;
             later && link->pfnNextGetPhysicalDeviceProcAddr == fg_vkGetPhysicalDeviceProcAddr; later = later->pNext)
            link->pfnNextGetPhysicalDeviceProcAddr = later->pfnNextGetPhysicalDeviceProcAddr;
    const VkLayerInstanceLink *own = loader->u.pLayerInfo;
    if (own)
        loader->u.pLayerInfo = own->pNext;
    return own;
}

#define LOAD(name) instance->name = (typeof(instance->name))instance->GetInstanceProcAddr(instance->handle, "vk" #name)

static void describe(struct fg_vk_instance *instance, const VkInstanceCreateInfo *info)
{
    const VkApplicationInfo *application = info->pApplicationInfo;

    instance->api_version = FG_MAX(application ? application->apiVersion : 0, VK_API_VERSION_1_0);
    if (application && application->pEngineName)
        fg_format(instance->engine, sizeof instance->engine, "%s", application->pEngineName);
    instance->serves_gl = !strcmp(instance->engine, "mesa zink");

    LOAD(CreateWaylandSurfaceKHR);
    LOAD(CreateXcbSurfaceKHR);
    LOAD(CreateXlibSurfaceKHR);
    LOAD(DestroyInstance);
    LOAD(DestroySurfaceKHR);
    LOAD(EnumerateDeviceExtensionProperties);
    LOAD(GetPhysicalDeviceFormatProperties);
    LOAD(GetPhysicalDeviceMemoryProperties);
    LOAD(GetPhysicalDeviceProperties);
    LOAD(GetPhysicalDeviceQueueFamilyProperties);
    LOAD(GetPhysicalDeviceSurfaceCapabilities2KHR);
    LOAD(GetPhysicalDeviceSurfacePresentModesKHR);
    if (instance->api_version >= VK_API_VERSION_1_1)
        LOAD(GetPhysicalDeviceProperties2);
    else if (fg_vk_is_enabled(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME, info->ppEnabledExtensionNames,
                              info->enabledExtensionCount))
        instance->GetPhysicalDeviceProperties2 = (PFN_vkGetPhysicalDeviceProperties2)instance->GetInstanceProcAddr(
            instance->handle, "vkGetPhysicalDeviceProperties2KHR");
}

VkResult fg_vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkInstance *handle)
{
    const VkLayerInstanceLink *link = take_link(info);
    const PFN_vkCreateInstance create =
        link ? (PFN_vkCreateInstance)link->pfnNextGetInstanceProcAddr(VK_NULL_HANDLE, "vkCreateInstance") : nullptr;
    if (!create)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct fg_vk_instance *instance = fg_vk_reserve_take(sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    instance->GetInstanceProcAddr = link->pfnNextGetInstanceProcAddr;
    instance->GetPhysicalDeviceProcAddr = link->pfnNextGetPhysicalDeviceProcAddr;
    VkResult result = create(info, allocator, handle);
    if (result == VK_SUCCESS) {
        instance->handle = *handle;
        describe(instance, info);
        if (fg_vk_registry_add(&instances, fg_vk_dispatch_key(*handle), instance))
            return VK_SUCCESS;
        instance->DestroyInstance(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    fg_vk_reserve_release(instance);
    return result;
}

void fg_vkDestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    struct fg_vk_instance *instance = fg_vk_registry_remove(&instances, fg_vk_dispatch_key(handle));

    if (instance)
        instance->DestroyInstance(handle, allocator);
    fg_vk_reserve_release(instance);
}

void fg_vkDestroySurfaceKHR(VkInstance handle, VkSurfaceKHR surface, const VkAllocationCallbacks *allocator)
{
    if (surface && fg_vk_link->state == FG_RUNNING)
        fg_stream_close(&fg_vk_link->streams, fg_vk_stream_key(surface));
    if (surface)
        fg_window_forget(fg_vk_link, fg_vk_stream_key(surface));
    fg_vk_instance_of(handle)->DestroySurfaceKHR(handle, surface, allocator);
}
