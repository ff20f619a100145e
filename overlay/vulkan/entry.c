#include "overlay/vulkan/entry.h"

#include "overlay/vulkan/present.h"
#include "overlay/vulkan/submit.h"
#include "overlay/vulkan/surface.h"
#include "overlay/vulkan/swapchain.h"

#include <string.h>

enum { INTERFACE_VERSION = 2, REASON_LIMIT = 8 };

enum scope {
    GLOBAL,
    INSTANCE,
    DEVICE,
    WATCHED_DEVICE, /* on any other device the game gets the next layer's function, and we cost nothing */
};

#define HOOK(name, scope) {"vk" #name, (PFN_vkVoidFunction)fg_vk##name, scope}

static const struct hook {
    const char *name;
    PFN_vkVoidFunction function;
    enum scope scope;
} hooks[] = {
    HOOK(CreateInstance, GLOBAL),
    HOOK(GetInstanceProcAddr, GLOBAL),
    HOOK(CreateDevice, GLOBAL),
    HOOK(CreateWaylandSurfaceKHR, INSTANCE),
    HOOK(CreateXcbSurfaceKHR, INSTANCE),
    HOOK(CreateXlibSurfaceKHR, INSTANCE),
    HOOK(DestroyInstance, INSTANCE),
    HOOK(DestroySurfaceKHR, INSTANCE),
    HOOK(GetDeviceProcAddr, DEVICE),
    HOOK(DestroyDevice, DEVICE),
    HOOK(AcquireNextImageKHR, WATCHED_DEVICE),
    HOOK(AcquireNextImage2KHR, WATCHED_DEVICE),
    HOOK(CreateComputePipelines, WATCHED_DEVICE),
    HOOK(CreateGraphicsPipelines, WATCHED_DEVICE),
    HOOK(CreateImage, WATCHED_DEVICE),
    HOOK(CreateRayTracingPipelinesKHR, WATCHED_DEVICE),
    HOOK(CreateRayTracingPipelinesNV, WATCHED_DEVICE),
    HOOK(CreateShadersEXT, WATCHED_DEVICE),
    HOOK(CreateSwapchainKHR, WATCHED_DEVICE),
    HOOK(DestroySwapchainKHR, WATCHED_DEVICE),
    HOOK(GetDeviceQueue, WATCHED_DEVICE),
    HOOK(GetDeviceQueue2, WATCHED_DEVICE),
    HOOK(QueuePresentKHR, WATCHED_DEVICE),
    HOOK(QueueSubmit, WATCHED_DEVICE),
    HOOK(QueueSubmit2, WATCHED_DEVICE),
    HOOK(QueueSubmit2KHR, WATCHED_DEVICE),
};

struct fg_link *fg_vk_link;

static const struct hook *find_hook(const char *name)
{
    for (const struct hook *hook = hooks; hook < hooks + FG_COUNT(hooks); hook++)
        if (!strcmp(hook->name, name))
            return hook;
    return nullptr;
}

/* The loader answers for device functions itself, from the table that it fills through fg_vkGetDeviceProcAddr. */
PFN_vkVoidFunction fg_vkGetInstanceProcAddr(VkInstance handle, const char *name)
{
    const struct hook *hook = find_hook(name);

    if (hook && (hook->scope == GLOBAL || hook->scope == DEVICE))
        return hook->function;
    const struct fg_vk_instance *instance = fg_vk_instance_of(handle);
    const PFN_vkVoidFunction next = instance ? instance->GetInstanceProcAddr(handle, name) : nullptr;
    return next && hook && hook->scope == INSTANCE ? hook->function : next;
}

PFN_vkVoidFunction fg_vkGetDeviceProcAddr(VkDevice handle, const char *name)
{
    const struct hook *hook = find_hook(name);
    const struct fg_vk_device *device = fg_vk_device_of(handle);
    const PFN_vkVoidFunction next = device ? device->GetDeviceProcAddr(handle, name) : nullptr;

    if (next && hook && (hook->scope == DEVICE || (hook->scope == WATCHED_DEVICE && device->watched)))
        return hook->function;
    return next;
}

PFN_vkVoidFunction fg_vkGetPhysicalDeviceProcAddr(VkInstance handle, const char *name)
{
    const struct fg_vk_instance *instance = fg_vk_instance_of(handle);
    return instance && instance->GetPhysicalDeviceProcAddr ? instance->GetPhysicalDeviceProcAddr(handle, name)
                                                           : nullptr;
}

static VkResult negotiate(VkNegotiateLayerInterface *interface)
{
    if (interface->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    interface->pfnGetInstanceProcAddr = fg_vkGetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = fg_vkGetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = fg_vkGetPhysicalDeviceProcAddr;
    return VK_SUCCESS;
}

/* Every copy of the layer answers with the first one's functions, by which that one finds the repeats in a chain. */
FG_EXPORT VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface)
{
    fg_vk_link = FG_SHIM_ENTRY();
    atomic_compare_exchange_strong(&fg_vk_link->first_layer, &(void *){nullptr}, (void *)negotiate);
    return ((PFN_vkNegotiateLoaderLayerInterfaceVersion)fg_vk_link->first_layer)(interface);
}

void fg_vk_tell_no_hud(const char *why)
{
    static const char *_Atomic told[REASON_LIMIT];

    for (size_t i = 0; i < REASON_LIMIT && fg_vk_link->shows_hud && told[i] != why; i++) {
        if (atomic_compare_exchange_strong(&told[i], &(const char *){nullptr}, why)) {
            fg_vk_link->notify("no HUD: %s", why);
            return;
        }
    }
}
