#include "tests/hosts/vulkan/mock.h"

#include "tests/hosts/check.h"

#include <pthread.h>
#include <vulkan/vk_layer.h>

#define NEXT(name) ((PFN_##name)next_device_function(device, #name))
#define NEXT_OF_INSTANCE(name) ((PFN_##name)next_instance_function(instance, #name))
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

/* The present modes that surfaces offer, a digit for each. With it, every present prints its own. */
#define MOCK_MODES "MOCK_MODES"

enum { FAMILIES = 3, IMAGES = 3, WAIT_LIMIT = 32 };

struct swapchain {
    VkImage images[IMAGES];
    VkDeviceMemory memories[IMAGES];
    uint32_t acquired;
    VkPresentModeKHR mode;
    uint32_t listed; /* a bit for each mode that a present may name */
};

static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkGetPhysicalDeviceSurfaceSupportKHR next_get_support;
static PFN_vkGetPhysicalDeviceProperties next_get_properties;
static VkInstance instance;
static VkDevice device;

/* All queues lead to the driver's one. */
static VkQueue real_queue;
static void *queues[FAMILIES];
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

static _Atomic bool presented;
static _Atomic long unknown_structures;

static void count_unknown(const VkBaseInStructure *chain)
{
    for (; chain; chain = chain->pNext) {
        unknown_structures += (int)chain->sType == MOCK_UNKNOWN_STRUCTURE;
        CHECK(chain->sType != VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR); /* the HUD would go stale */
    }
}

static const void *find_only(const VkBaseInStructure *chain, VkStructureType type)
{
    const void *found = nullptr;

    for (; chain; chain = chain->pNext) {
        CHECK(chain->sType != type || !found);
        found = chain->sType == type ? chain : found;
    }
    return found;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *created)
{
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;

    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result = NEXT_OF_INSTANCE(vkCreateInstance)(info, allocator, created);
    instance = *created;
    next_get_properties = NEXT_OF_INSTANCE(vkGetPhysicalDeviceProperties);
    next_get_support = NEXT_OF_INSTANCE(vkGetPhysicalDeviceSurfaceSupportKHR); /* later it would be the first layer's */
    return result;
}

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *created)
{
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    VkDeviceCreateInfo one_queue = *info;

    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    one_queue.queueCreateInfoCount = 1;
    CHECK(!NEXT_OF_INSTANCE(vkCreateDevice)(gpu, &one_queue, allocator, created));
    device = *created;
    NEXT(vkGetDeviceQueue)(device, 0, 0, &real_queue);
    for (size_t i = 0; i < FAMILIES; i++)
        queues[i] = *(void **)device;
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    if (unknown_structures)
        printf("unknown structures: %ld\n", unknown_structures);
    NEXT(vkDestroyDevice)(handle, allocator);
}

static void get_families(VkPhysicalDevice, uint32_t *count, VkQueueFamilyProperties *families)
{
    const uint32_t bits = getenv(MOCK_NO_TIMESTAMPS) ? 0 : 36;
    const VkQueueFamilyProperties all[FAMILIES] = {
        {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, bits, {1, 1, 1}},
        [MOCK_COMPUTE_FAMILY] = {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, bits, {1, 1, 1}},
        [MOCK_TRANSFER_FAMILY] = {VK_QUEUE_TRANSFER_BIT, 1, 0, {1, 1, 1}},
    };

    *count = families && *count < FAMILIES ? *count : FAMILIES;
    if (families)
        memcpy(families, all, *count * sizeof *all);
}

static void get_properties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties)
{
    const char *vendor = getenv(MOCK_VENDOR);

    next_get_properties(gpu, properties);
    if (vendor) {
        properties->vendorID = (uint32_t)strtoul(vendor, nullptr, 16);
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    }
}

static VkResult get_support(VkPhysicalDevice gpu, uint32_t family, VkSurfaceKHR surface, VkBool32 *supported)
{
    CHECK(family < FAMILIES);
    return next_get_support(gpu, 0, surface, supported);
}

static const char *offered_modes(void)
{
    const char *offered = getenv(MOCK_MODES);

    return offered ? offered : "0123";
}

static VkResult get_modes(VkPhysicalDevice gpu, VkSurfaceKHR surface, uint32_t *count, VkPresentModeKHR *modes)
{
    const char *offered = offered_modes();

    CHECK(gpu && surface && (!modes || *count >= strlen(offered)));
    for (*count = 0; offered[*count]; ++*count)
        if (modes)
            modes[*count] = (VkPresentModeKHR)(offered[*count] - '0');
    return VK_SUCCESS;
}

static uint32_t least_images(VkPresentModeKHR mode)
{
    return mode == VK_PRESENT_MODE_MAILBOX_KHR ? IMAGES + 1 : 2;
}

static VkResult get_capabilities(VkPhysicalDevice gpu, const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                 VkSurfaceCapabilities2KHR *answer)
{
    const VkSurfacePresentModeEXT *mode = find_only(info->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT);

    CHECK(gpu && mode);
    answer->surfaceCapabilities = (VkSurfaceCapabilitiesKHR){.minImageCount = least_images(mode->presentMode)};
    return VK_SUCCESS;
}

/* Mailbox goes with no other mode. */
static uint32_t check_list(const VkSwapchainCreateInfoKHR *info)
{
    const VkSwapchainPresentModesCreateInfoEXT *list =
        find_only(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);
    const uint32_t mailbox = 1U << VK_PRESENT_MODE_MAILBOX_KHR;
    uint32_t listed = 0;

    CHECK(strchr(offered_modes(), '0' + (int)info->presentMode));
    if (!list)
        return 0;
    for (uint32_t i = 0; i < list->presentModeCount; i++)
        listed |= 1U << list->pPresentModes[i];
    CHECK(listed >> info->presentMode & 1 && (listed == mailbox || !(listed & mailbox)));
    CHECK(info->minImageCount >= least_images(info->presentMode));
    return listed;
}

static void show_in_mode(struct swapchain *swapchain, const VkPresentModeKHR *named)
{
    CHECK(!named || swapchain->listed >> *named & 1);
    swapchain->mode = named ? *named : swapchain->mode;
    if (getenv(MOCK_MODES))
        printf("%d\n", (int)swapchain->mode);
}

static void get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    CHECK(handle == device && !index);
    *queue = (VkQueue)&queues[family];
}

static VkResult create_command_pool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo first_family = *info;

    first_family.queueFamilyIndex = 0;
    return NEXT(vkCreateCommandPool)(handle, &first_family, allocator, pool);
}

static VkResult submit(VkQueue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    for (uint32_t i = 0; i < count; i++)
        count_unknown(batches[i].pNext);
    pthread_mutex_lock(&queue_lock);
    const VkResult result = NEXT(vkQueueSubmit)(real_queue, count, batches, fence);
    pthread_mutex_unlock(&queue_lock);
    return result;
}

static VkResult wait_idle(VkQueue)
{
    pthread_mutex_lock(&queue_lock);
    const VkResult result = NEXT(vkQueueWaitIdle)(real_queue);
    pthread_mutex_unlock(&queue_lock);
    return result;
}

static VkResult get_fence_status(VkDevice handle, VkFence fence)
{
    static unsigned calls;
    return getenv(MOCK_SLOW_FENCES) && ++calls % 5 ? VK_NOT_READY : NEXT(vkGetFenceStatus)(handle, fence);
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *created)
{
    struct swapchain *swapchain = calloc(1, sizeof *swapchain);
    const VkImageCreateInfo *image_info =
        INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = info->imageFormat,
             .extent = {info->imageExtent.width, info->imageExtent.height, 1}, .mipLevels = 1, .arrayLayers = 1,
             .samples = VK_SAMPLE_COUNT_1_BIT, .usage = info->imageUsage);
    VkMemoryRequirements needs;

    CHECK(swapchain);
    swapchain->mode = info->presentMode;
    swapchain->listed = check_list(info);
    count_unknown(info->pNext);
    for (size_t i = 0; i < IMAGES; i++) {
        CHECK(!NEXT(vkCreateImage)(handle, image_info, allocator, &swapchain->images[i]));
        NEXT(vkGetImageMemoryRequirements)(handle, swapchain->images[i], &needs);
        CHECK(!NEXT(vkAllocateMemory)(handle,
                                      INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size),
                                      allocator, &swapchain->memories[i]));
        CHECK(!NEXT(vkBindImageMemory)(handle, swapchain->images[i], swapchain->memories[i], 0));
    }
    *created = (VkSwapchainKHR)swapchain;
    return VK_SUCCESS;
}

static void destroy_swapchain(VkDevice handle, VkSwapchainKHR destroyed, const VkAllocationCallbacks *allocator)
{
    struct swapchain *swapchain = (struct swapchain *)destroyed;

    for (size_t i = 0; swapchain && i < IMAGES; i++) {
        NEXT(vkDestroyImage)(handle, swapchain->images[i], allocator);
        NEXT(vkFreeMemory)(handle, swapchain->memories[i], allocator);
    }
    free(swapchain);
}

static VkResult get_images(VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count, VkImage *images)
{
    CHECK(handle == device && (!images || *count >= IMAGES));
    *count = IMAGES;
    if (images)
        memcpy(images, ((struct swapchain *)swapchain)->images, sizeof(VkImage[IMAGES]));
    return VK_SUCCESS;
}

static VkResult acquire(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                        VkFence fence, uint32_t *image)
{
    const char *refresh = getenv(MOCK_REFRESH_MS);
    const long period_us = refresh ? 1000 * strtol(refresh, nullptr, 10) : 0;

    CHECK(handle == device && timeout);
    if (period_us)
        sleep_ms((double)(period_us - (long)(seconds() * 1e6) % period_us) / 1000);
    *image = ((struct swapchain *)swapchain)->acquired++ % IMAGES;
    return submit(real_queue, 1,
                  INFO(VkSubmitInfo, SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &semaphore), fence);
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    const char *waits = getenv(MOCK_WAITS);
    const char *first = getenv(MOCK_FIRST_RESULT);
    VkResult result = first ? VK_ERROR_OUT_OF_DATE_KHR : VK_SUCCESS;
    VkPipelineStageFlags stages[WAIT_LIMIT];

    CHECK(!waits || strtoul(waits, nullptr, 10) == info->waitSemaphoreCount);
    if (first && !strcmp(first, "no memory"))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    presented = true;
    const VkSwapchainPresentModeInfoEXT *modes =
        find_only(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        show_in_mode((struct swapchain *)info->pSwapchains[i], modes ? &modes->pPresentModes[i] : nullptr);
    count_unknown(info->pNext);
    for (size_t i = 0; i < WAIT_LIMIT; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    CHECK(!submit(queue, 1,
                  INFO(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = info->waitSemaphoreCount,
                       .pWaitSemaphores = info->pWaitSemaphores, .pWaitDstStageMask = stages),
                  VK_NULL_HANDLE));
    if (first && !strcmp(first, "suboptimal"))
        result = VK_SUBOPTIMAL_KHR;
    for (uint32_t i = 0; info->pResults && i < info->swapchainCount; i++)
        info->pResults[i] = i ? VK_SUCCESS : result;
    return result;
}

/* Stands for any function whose arguments are up to six integers or pointers. */
typedef VkResult any_function(void *, void *, void *, void *, void *, void *);
static any_function *refused_function;
static const char *refused_name;

static VkResult refuse(void *a, void *b, void *c, void *d, void *e, void *f)
{
    if (presented && !strcmp(refused_name, "vkCreateGraphicsPipelines"))
        *(VkPipeline *)f = VK_NULL_HANDLE;
    return presented ? VK_ERROR_OUT_OF_DEVICE_MEMORY : refused_function(a, b, c, d, e, f);
}

static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name);
static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name);

static PFN_vkVoidFunction own_function(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"vkAcquireNextImageKHR", acquire},
        {"vkCreateCommandPool", create_command_pool},
        {"vkCreateDevice", create_device},
        {"vkCreateInstance", create_instance},
        {"vkCreateSwapchainKHR", create_swapchain},
        {"vkDestroyDevice", destroy_device},
        {"vkDestroySwapchainKHR", destroy_swapchain},
        {"vkGetDeviceProcAddr", get_device_function},
        {"vkGetDeviceQueue", get_queue},
        {"vkGetFenceStatus", get_fence_status},
        {"vkGetInstanceProcAddr", get_instance_function},
        {"vkGetPhysicalDeviceProperties", get_properties},
        {"vkGetPhysicalDeviceQueueFamilyProperties", get_families},
        {"vkGetPhysicalDeviceSurfaceCapabilities2KHR", get_capabilities},
        {"vkGetPhysicalDeviceSurfacePresentModesKHR", get_modes},
        {"vkGetPhysicalDeviceSurfaceSupportKHR", get_support},
        {"vkGetQueryPoolResults", abort}, /* it may wait */
        {"vkGetSwapchainImagesKHR", get_images},
        {"vkQueuePresentKHR", present},
        {"vkQueueSubmit", submit},
        {"vkQueueWaitIdle", wait_idle},
    };

    for (size_t i = 0; i < COUNT(functions); i++)
        if (!strcmp(functions[i].name, name))
            return functions[i].function;
    return nullptr;
}

static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name)
{
    return own_function(name) ? own_function(name) : next_instance_function(handle, name);
}

static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name)
{
    const PFN_vkVoidFunction function = own_function(name) ? own_function(name) : next_device_function(handle, name);
    const char *refused = getenv(MOCK_REFUSE);

    if (!refused || strcmp(refused, name) != 0)
        return function;
    refused_name = refused;
    refused_function = (any_function *)function;
    return (PFN_vkVoidFunction)refuse;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface)
{
    interface->pfnGetInstanceProcAddr = get_instance_function;
    interface->pfnGetDeviceProcAddr = get_device_function;
    return VK_SUCCESS;
}
