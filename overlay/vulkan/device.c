#include "overlay/vulkan/device.h"

#include "overlay/vulkan/describe.h"
#include "overlay/vulkan/entry.h"
#include "overlay/vulkan/reserve.h"
#include "overlay/vulkan/swapchain.h"

static struct fg_vk_registry devices;

FG_HOT struct fg_vk_device *fg_vk_device_of(const void *handle)
{
    return fg_vk_registry_find(&devices, fg_vk_dispatch_key(handle));
}

static VkLayerDeviceCreateInfo *loader_info(const VkDeviceCreateInfo *info, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *loader = fg_vk_find(info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);

    while (loader && loader->function != function)
        loader = fg_vk_find(loader->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    return (void *)loader;
}

/* As for an instance. */
static const VkLayerDeviceLink *take_link(const VkDeviceCreateInfo *info)
{
    VkLayerDeviceCreateInfo *loader = loader_info(info, VK_LAYER_LINK_INFO);

    if (!loader)
        return nullptr;
    for (VkLayerDeviceLink **link = &loader->u.pLayerInfo; *link;) {
        if ((*link)->pfnNextGetDeviceProcAddr == fg_vkGetDeviceProcAddr)
            *link = (*link)->pNext;
        else
            link = &(*link)->pNext;
    }
    const VkLayerDeviceLink *own = loader->u.pLayerInfo;
    if (own)
        loader->u.pLayerInfo = own->pNext;
    return own;
}

static bool load_calls(struct fg_vk_device *device)
{
    bool complete = true;

#define MAYBE(name) device->name = (PFN_vk##name)device->GetDeviceProcAddr(device->handle, "vk" #name);
#define CALL(name) MAYBE(name) complete &= device->name != nullptr;
#include "overlay/vulkan/calls.def"
#undef MAYBE
#undef CALL
    return complete;
}

static void examine(struct fg_vk_device *device)
{
    const struct fg_vk_instance *instance = device->instance;
    VkPhysicalDeviceProperties properties;
    uint32_t families = FG_VK_FAMILY_LIMIT;

    instance->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &families, device->families);
    instance->GetPhysicalDeviceProperties(device->physical, &properties);
    fg_vk_timer_init(&device->timer, &properties);
    device->graphics = fg_vk_describe(instance, device->physical, &properties);
}

static void watch(struct fg_vk_device *device, const VkDeviceCreateInfo *info)
{
    const VkLayerDeviceCreateInfo *callback = loader_info(info, VK_LOADER_DATA_CALLBACK);
    const VkDeviceGroupDeviceCreateInfo *group = fg_vk_find(info, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);

    device->DestroyDevice = (PFN_vkDestroyDevice)device->GetDeviceProcAddr(device->handle, "vkDestroyDevice");
    device->watched =
        callback &&
        fg_vk_is_enabled(VK_KHR_SWAPCHAIN_EXTENSION_NAME, info->ppEnabledExtensionNames, info->enabledExtensionCount) &&
        fg_vk_link->admit() && load_calls(device);
    if (!device->watched)
        return;
    device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
    device->grouped = group && group->physicalDeviceCount > 1;
    pthread_mutex_init(&device->lock, nullptr);
    examine(device);
}

VkResult fg_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const struct fg_vk_instance *instance = fg_vk_instance_of(physical);
    const VkLayerDeviceLink *link = instance ? take_link(info) : nullptr;
    const PFN_vkCreateDevice create =
        link ? (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice") : nullptr;
    if (!create)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct fg_vk_device *device = fg_vk_reserve_take(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    device->instance = instance;
    device->physical = physical;
    device->GetDeviceProcAddr = link->pfnNextGetDeviceProcAddr;
    VkResult result = create(physical, info, allocator, handle);
    if (result == VK_SUCCESS) {
        device->handle = *handle;
        watch(device, info);
        if (fg_vk_registry_add(&devices, fg_vk_dispatch_key(*handle), device))
            return VK_SUCCESS;
        device->DestroyDevice(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    fg_vk_reserve_release(device);
    return result;
}

static void finish(struct fg_vk_device *device)
{
    for (const struct fg_vk_entry *entry = device->swapchains.first; entry; entry = entry->next)
        fg_vk_swapchain_destroy(device, entry->value); /* the game has leaked it */
    for (const struct fg_vk_entry *entry = device->queues.first; entry; entry = entry->next) {
        struct fg_vk_queue *queue = entry->value;
        fg_vk_queue_timer_destroy(device, queue->timer);
        free(queue);
    }
    for (size_t i = 0; i < FG_VK_RETIRED_LIMIT; i++)
        device->DestroySemaphore(device->handle, device->retired[i], nullptr);
    fg_vk_pipelines_finish(device);
    fg_vk_registry_finish(&device->swapchains);
    fg_vk_registry_finish(&device->queues);
}

void fg_vkDestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct fg_vk_device *device = fg_vk_registry_remove(&devices, fg_vk_dispatch_key(handle));

    if (!device)
        return;
    if (device->watched)
        finish(device);
    device->DestroyDevice(handle, allocator);
    fg_vk_reserve_release(device);
}

static void note_queue(struct fg_vk_device *device, VkQueue handle, uint32_t family)
{
    pthread_mutex_lock(&device->lock);
    if (handle && family < FG_VK_FAMILY_LIMIT && !fg_vk_queue_of(device, handle)) {
        struct fg_vk_queue *queue = malloc(sizeof *queue);
        if (queue)
            *queue = (struct fg_vk_queue){handle, family, device->families[family], nullptr};
        if (queue && !fg_vk_registry_add(&device->queues, (uintptr_t)handle, queue))
            free(queue);
    }
    pthread_mutex_unlock(&device->lock);
}

void fg_vkGetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    struct fg_vk_device *device = fg_vk_device_of(handle);

    device->GetDeviceQueue(handle, family, index, queue);
    note_queue(device, *queue, family);
}

void fg_vkGetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    struct fg_vk_device *device = fg_vk_device_of(handle);

    device->GetDeviceQueue2(handle, info, queue);
    note_queue(device, *queue, info->queueFamilyIndex);
}

void fg_vk_retire_semaphore(struct fg_vk_device *device, VkSemaphore semaphore)
{
    if (!semaphore)
        return;
    pthread_mutex_lock(&device->lock);
    VkSemaphore *oldest = &device->retired[device->retired_count++ % FG_VK_RETIRED_LIMIT];
    device->DestroySemaphore(device->handle, *oldest, nullptr);
    *oldest = semaphore;
    pthread_mutex_unlock(&device->lock);
}

VkCommandPool fg_vk_create_command_pool(const struct fg_vk_device *device, uint32_t family)
{
    const VkCommandPoolCreateInfo *info =
        FG_VK(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
              .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, .queueFamilyIndex = family);
    VkCommandPool pool;

    return device->CreateCommandPool(device->handle, info, nullptr, &pool) ? VK_NULL_HANDLE : pool;
}

VkCommandBuffer fg_vk_allocate_commands(const struct fg_vk_device *device, VkCommandPool pool)
{
    const VkCommandBufferAllocateInfo *info =
        FG_VK(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1);
    VkCommandBuffer commands;

    if (!pool || device->AllocateCommandBuffers(device->handle, info, &commands))
        return nullptr;
    return device->set_loader_data(device->handle, commands) ? nullptr : commands;
}
