#include "overlay/vulkan/swapchain.h"

#include "collector/clock.h"
#include "overlay/core/frame.h"
#include "overlay/vulkan/reserve.h"

#define FAST_FRAME_NS FG_MS
#define TIMING_PERIOD_NS (400 * FG_MS) /* each report still has a time */

static _Atomic uint32_t editions;

static const char *obstacle_of(const struct fg_vk_device *device, const VkSwapchainCreateInfoKHR *info)
{
    VkFormatProperties format;

    device->instance->GetPhysicalDeviceFormatProperties(device->physical, info->imageFormat, &format);
    if (!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
        return "the swapchain's format cannot be blended";
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        return "the swapchain is protected";
    if (fg_vk_mode_is_shared(info->presentMode))
        return "the swapchain shares one image with the display";
    return device->grouped ? "the game renders on a group of GPUs" : nullptr;
}

/* Every surface allows colour attachments. */
VkResult fg_vkCreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *created)
{
    struct fg_vk_device *device = fg_vk_device_of(handle);
    struct fg_vk_swapchain *swapchain = fg_vk_reserve_take(sizeof *swapchain);
    VkSwapchainCreateInfoKHR ours = *info;
    struct fg_vk_mode_room room;

    if (!swapchain)
        return device->CreateSwapchainKHR(handle, info, allocator, created);
    swapchain->obstacle = obstacle_of(device, info);
    if (!swapchain->obstacle)
        ours.imageUsage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    fg_vk_modes_create(&swapchain->modes, device, &ours, &room);
    const VkResult result = device->CreateSwapchainKHR(handle, &ours, allocator, created);
    if (result == VK_SUCCESS) {
        swapchain->target = (struct fg_vk_target){*created,
                                                  {info->imageFormat, info->imageColorSpace},
                                                  info->imageExtent,
                                                  info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR};
        swapchain->stream_key = fg_vk_stream_key(info->surface);
        swapchain->usage_added = ours.imageUsage != info->imageUsage;
        fg_vk_swapchain_set_mode(swapchain, ours.presentMode);
    }
    if (result != VK_SUCCESS || !fg_vk_registry_add(&device->swapchains, (uint64_t)*created, swapchain))
        fg_vk_reserve_release(swapchain);
    return result;
}

void fg_vk_swapchain_destroy(struct fg_vk_device *device, struct fg_vk_swapchain *swapchain)
{
    struct fg_gpu_times times;

    if (!swapchain)
        return;
    fg_vk_painter_destroy(swapchain->painter);
    fg_vk_timer_poll(device);
    fg_vk_swapchain_collect(device, swapchain, &times);
    fg_frame_add_gpu_times(fg_vk_link, swapchain->stream_key, &times);
    fg_vk_reserve_release(swapchain);
}

void fg_vkDestroySwapchainKHR(VkDevice handle, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator)
{
    struct fg_vk_device *device = fg_vk_device_of(handle);

    fg_vk_swapchain_destroy(device, fg_vk_registry_remove(&device->swapchains, (uint64_t)swapchain));
    device->DestroySwapchainKHR(handle, swapchain, allocator);
}

/* An image that is to be bound to a swapchain's memory must be made exactly like that swapchain's. */
VkResult fg_vkCreateImage(VkDevice handle, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                          VkImage *image)
{
    const struct fg_vk_device *device = fg_vk_device_of(handle);
    const VkImageSwapchainCreateInfoKHR *alias = fg_vk_find(info, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    const struct fg_vk_swapchain *swapchain = alias ? fg_vk_swapchain_of(device, alias->swapchain) : nullptr;
    VkImageCreateInfo ours = *info;

    if (swapchain && swapchain->usage_added)
        ours.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return device->CreateImage(handle, &ours, allocator, image);
}

static VkResult note_acquire(const struct fg_vk_device *device, VkSwapchainKHR handle, int64_t since_ns,
                             VkResult result)
{
    struct fg_vk_swapchain *swapchain = fg_vk_swapchain_of(device, handle);

    if (swapchain)
        swapchain->acquire_ns += fg_now() - since_ns;
    return result;
}

FG_HOT VkResult fg_vkAcquireNextImageKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                                         VkSemaphore semaphore, VkFence fence, uint32_t *image)
{
    struct fg_vk_device *device = fg_vk_device_of(handle);
    const int64_t since_ns = fg_now();

    fg_vk_note_wait(&device->signals, semaphore);
    return note_acquire(device, swapchain, since_ns,
                        device->AcquireNextImageKHR(handle, swapchain, timeout, semaphore, fence, image));
}

VkResult fg_vkAcquireNextImage2KHR(VkDevice handle, const VkAcquireNextImageInfoKHR *info, uint32_t *image)
{
    struct fg_vk_device *device = fg_vk_device_of(handle);
    const int64_t since_ns = fg_now();

    fg_vk_note_wait(&device->signals, info->semaphore);
    return note_acquire(device, info->swapchain, since_ns, device->AcquireNextImage2KHR(handle, info, image));
}

void fg_vk_swapchain_set_mode(struct fg_vk_swapchain *swapchain, VkPresentModeKHR mode)
{
    if (!swapchain->edition || swapchain->mode != mode)
        swapchain->edition = ++editions;
    swapchain->mode = mode;
}

struct fg_graphics fg_vk_swapchain_describe(const struct fg_vk_device *device, const struct fg_vk_swapchain *swapchain)
{
    struct fg_graphics graphics = device->graphics;

    fg_vk_mode_describe(swapchain->mode, &graphics);
    return graphics;
}

FG_HOT void fg_vk_swapchain_mark(struct fg_vk_swapchain *swapchain, struct fg_frame_id id, uint64_t epoch)
{
    const unsigned index = (swapchain->first_mark + swapchain->mark_count++) % FG_VK_MARK_LIMIT;

    swapchain->marks[index].id = id;
    swapchain->marks[index].epoch = epoch;
}

/* A frame of one window among several spans more epochs than the next, and would never have them all. */
FG_HOT void fg_vk_swapchain_ration(struct fg_vk_device *device, struct fg_vk_swapchain *swapchain, uint64_t epoch,
                                   int64_t now_ns)
{
    const bool is_alone = epoch == swapchain->epoch + 1;
    const bool is_fast = now_ns - swapchain->returned_ns < FAST_FRAME_NS;

    swapchain->returned_ns = now_ns;
    swapchain->epoch = epoch;
    if (fg_vk_link->shows_hud || !is_alone || !is_fast || !device->timer.on)
        return;
    if (now_ns >= swapchain->due_ns) {
        swapchain->due_ns = now_ns + TIMING_PERIOD_NS;
        return;
    }
    atomic_store_explicit(&device->timer.on, false, memory_order_relaxed);
    fg_vk_timer_fault(&device->timer, device->timer.untimed);
}

FG_HOT void fg_vk_swapchain_collect(struct fg_vk_device *device, struct fg_vk_swapchain *swapchain,
                                    struct fg_gpu_times *times)
{
    for (times->count = 0; swapchain->mark_count && times->count < FG_GPU_TIME_LIMIT; times->count++) {
        const unsigned index = swapchain->first_mark % FG_VK_MARK_LIMIT;
        const struct fg_frame_id id = swapchain->marks[index].id;
        struct fg_stamp *stamp = &times->stamps[times->count];
        struct fg_vk_totals totals;

        const enum fg_vk_news news = fg_vk_timer_totals(&device->timer, swapchain->marks[index].epoch, &totals);
        if (news == FG_VK_PENDING && swapchain->mark_count < FG_VK_MARK_LIMIT)
            return;
        *stamp = (struct fg_stamp){.frame = id.frame, .stream = id.stream, .length_ns = -1, .kind = FG_STAMP_GPU};
        if (news == FG_VK_KNOWN && swapchain->has_totals && totals.faults == swapchain->totals.faults) {
            stamp->length_ns = totals.all_ns - swapchain->totals.all_ns;
            stamp->least_us = (uint32_t)FG_MIN((totals.busiest_ns - swapchain->totals.busiest_ns) / 1000, UINT32_MAX);
        }
        swapchain->has_totals = news == FG_VK_KNOWN;
        swapchain->totals = totals;
        swapchain->first_mark++;
        swapchain->mark_count--;
    }
}
