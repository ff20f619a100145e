/*
 * Draws pictures on one swapchain's images, with one submit of commands that were recorded earlier. It never waits for
 * the GPU: what is still in use is left alone, and another is made. Used by the thread that presents the swapchain.
 */
#pragma once

#include "overlay/vulkan/device.h"
#include "overlay/vulkan/sheet.h"

struct fg_vk_target {
    VkSwapchainKHR swapchain;
    VkSurfaceFormatKHR format;
    VkExtent2D extent;
    bool is_mutable; /* its images may have usages that their own format does not allow */
};

struct fg_vk_painter;

/* nullptr on failure. */
struct fg_vk_painter *fg_vk_painter_create(struct fg_vk_device *device, const struct fg_vk_target *target);

/* Waits for its draws. Accepts nullptr. */
void fg_vk_painter_destroy(struct fg_vk_painter *painter);

struct fg_vk_job {
    const struct fg_vk_queue *queue; /* it has graphics */
    uint32_t image;
    const struct fg_picture *picture;
    const float *frame_ms; /* FG_GRAPH_FRAMES */
    uint32_t wait_count;
    const VkSemaphore *waits;
};

/*
 * On VK_SUCCESS the job's semaphores have been waited for, and the present is to wait for `drawn`. VK_NOT_READY means
 * that this frame goes without, and an error that the painter is of no more use.
 */
VkResult fg_vk_paint(struct fg_vk_painter *painter, const struct fg_vk_job *job, VkSemaphore *drawn);
