/* Our state for a device and its queues, and their hooks. Any thread; what has no owner named is constant. */
#pragma once

#include "overlay/vulkan/builds.h"
#include "overlay/vulkan/instance.h"
#include "overlay/vulkan/pipeline.h"
#include "overlay/vulkan/registry.h"
#include "overlay/vulkan/signals.h"
#include "overlay/vulkan/timer.h"

#include <pthread.h>

enum { FG_VK_FAMILY_LIMIT = 16, FG_VK_RETIRED_LIMIT = 32 };

struct fg_vk_queue {
    VkQueue handle;
    uint32_t family;
    VkQueueFamilyProperties properties;
    struct fg_vk_queue_timer *timer; /* under the device's timer's lock; nullptr before its first timed submit */
};

struct fg_vk_device {
    VkDevice handle;
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    bool watched; /* it can present, and the process is not blocked. If not, of the rest only DestroyDevice is set */
    bool grouped; /* it stands for several GPUs */

    const struct fg_vk_instance *instance;
    VkPhysicalDevice physical;
    PFN_vkSetDeviceLoaderData set_loader_data;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[FG_VK_FAMILY_LIMIT];
    struct fg_graphics graphics; /* but for the present mode */

    struct fg_vk_registry queues, swapchains;
    struct fg_vk_signals signals;
    struct fg_vk_timer timer;

    pthread_mutex_t lock; /* for the rest; never held in an ordinary frame */
    struct fg_vk_pipelines pipelines;
    VkSemaphore retired[FG_VK_RETIRED_LIMIT];
    unsigned retired_count;

#define CALL(name) PFN_vk##name name;
#define MAYBE CALL
#include "overlay/vulkan/calls.def"
#undef MAYBE
#undef CALL
};

/* By a device or one of its queues. nullptr for nullptr. */
struct fg_vk_device *fg_vk_device_of(const void *handle);

/* nullptr if the queue was not seen, or memory ran out. */
static inline struct fg_vk_queue *fg_vk_queue_of(const struct fg_vk_device *device, VkQueue handle)
{
    return fg_vk_registry_find(&device->queues, (uintptr_t)handle);
}

/* Destroys a semaphore later: nothing tells when a present has done waiting for it. Accepts a null handle. */
void fg_vk_retire_semaphore(struct fg_vk_device *device, VkSemaphore semaphore);

/* A pool whose buffers can be recorded again one by one, or a null handle. */
VkCommandPool fg_vk_create_command_pool(const struct fg_vk_device *device, uint32_t family);

/* nullptr on failure. It goes with its pool. */
VkCommandBuffer fg_vk_allocate_commands(const struct fg_vk_device *device, VkCommandPool pool);

VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator, VkDevice *handle);
VKAPI_ATTR void VKAPI_CALL fg_vkDestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator);
VKAPI_ATTR void VKAPI_CALL fg_vkGetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue);
VKAPI_ATTR void VKAPI_CALL fg_vkGetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue);
