/* Our state for a swapchain, and its hooks. Used by the thread that has the swapchain, as Vulkan demands. */
#pragma once

#include "overlay/vulkan/modes.h"
#include "overlay/vulkan/painter.h"

enum { FG_VK_MARK_LIMIT = 16 };

struct fg_vk_swapchain {
    struct fg_vk_target target;
    uint64_t stream_key; /* its surface's, so that a stream outlasts a change of size */
    struct fg_vk_modes modes;
    VkPresentModeKHR mode;         /* in force */
    uint32_t edition;              /* of its description */
    bool usage_added;              /* its images are colour attachments only because of us */
    const char *obstacle;          /* why it cannot be drawn on, or nullptr */
    struct fg_vk_painter *painter; /* nullptr before the first draw */
    int64_t acquire_ns;            /* since its latest present */

    /* Presents whose GPU times are not yet known, and the totals at the one before them. */
    struct {
        struct fg_frame_id id;
        uint64_t epoch;
    } marks[FG_VK_MARK_LIMIT];
    unsigned first_mark, mark_count;
    uint64_t epoch;      /* of its latest present */
    int64_t due_ns;      /* from when a frame is timed however fast the game is */
    int64_t returned_ns; /* of its latest present */
    bool has_totals;
    struct fg_vk_totals totals;
};

/* nullptr for one that we do not follow. */
static inline struct fg_vk_swapchain *fg_vk_swapchain_of(const struct fg_vk_device *device, VkSwapchainKHR handle)
{
    return fg_vk_registry_find(&device->swapchains, (uint64_t)handle);
}

/* Frees our state, and leaves the swapchain itself. Accepts nullptr. */
void fg_vk_swapchain_destroy(struct fg_vk_device *device, struct fg_vk_swapchain *swapchain);

void fg_vk_swapchain_set_mode(struct fg_vk_swapchain *swapchain, VkPresentModeKHR mode);
struct fg_graphics fg_vk_swapchain_describe(const struct fg_vk_device *device, const struct fg_vk_swapchain *swapchain);

/* The frame's GPU time is that of the device's submits from the previous mark's epoch to the end of this one. */
void fg_vk_swapchain_mark(struct fg_vk_swapchain *swapchain, struct fg_frame_id id, uint64_t epoch);

/* After the present that ended `epoch`. With no HUD, leaves most frames of a very fast game untimed. */
void fg_vk_swapchain_ration(struct fg_vk_device *device, struct fg_vk_swapchain *swapchain, uint64_t epoch,
                            int64_t now_ns);

/* Takes the GPU times that are known. Afterwards there is room for a mark. */
void fg_vk_swapchain_collect(struct fg_vk_device *device, struct fg_vk_swapchain *swapchain,
                             struct fg_gpu_times *times);

VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator, VkSwapchainKHR *created);
VKAPI_ATTR void VKAPI_CALL fg_vkDestroySwapchainKHR(VkDevice handle, VkSwapchainKHR swapchain,
                                                    const VkAllocationCallbacks *allocator);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateImage(VkDevice handle, const VkImageCreateInfo *info,
                                                const VkAllocationCallbacks *allocator, VkImage *image);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkAcquireNextImageKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                                                        VkSemaphore semaphore, VkFence fence, uint32_t *image);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkAcquireNextImage2KHR(VkDevice handle, const VkAcquireNextImageInfoKHR *info,
                                                         uint32_t *image);
