#include "overlay/vulkan/present.h"

#include "collector/clock.h"
#include "overlay/core/frame.h"
#include "overlay/core/limiter.h"
#include "overlay/vulkan/swapchain.h"

#include <errno.h>
#include <string.h>

enum { USUAL_LIMIT = 16 /* of a present's swapchains and semaphores together */ };

struct present {
    struct fg_vk_device *device;
    const struct fg_vk_queue *queue; /* may be nullptr */
    const VkPresentInfoKHR *game;
    int64_t ns;
    bool in_order; /* this queue signals the game's semaphores, so the present waits for them and we need not */
    uint32_t drawn_count;
    VkSemaphore *drawn; /* room for one for each swapchain, and for the game's */
    VkResult *results;
    VkPresentModeKHR *modes; /* these two have room for each swapchain */
    int64_t returned_ns;
    struct fg_pulse *sets_up; /* of the stream whose HUD is drawn for the first time; else nullptr */
};

static const char *obstacle_to(const struct present *present, const struct fg_vk_swapchain *swapchain)
{
    if (!present->queue || !(present->queue->properties.queueFlags & VK_QUEUE_GRAPHICS_BIT))
        return "the game presents from a queue that cannot draw";
    return swapchain->obstacle;
}

/* The first draw waits for the game's semaphores if any must, and the later ones come after it on the queue. */
static void draw_picture(struct present *present, struct fg_vk_swapchain *swapchain, uint32_t image,
                         const struct fg_picture *picture, const struct fg_turn *turn)
{
    const struct fg_vk_job job = {present->queue,
                                  image,
                                  picture,
                                  turn->frame_ms,
                                  present->in_order || present->drawn_count ? 0 : present->game->waitSemaphoreCount,
                                  present->game->pWaitSemaphores};

    if (!swapchain->painter) {
        present->sets_up = &turn->stream->pulse;
        swapchain->painter = fg_vk_painter_create(present->device, &swapchain->target);
    }
    const VkResult result = swapchain->painter
                                ? fg_vk_paint(swapchain->painter, &job, &present->drawn[present->drawn_count])
                                : VK_ERROR_INITIALIZATION_FAILED;
    present->drawn_count += result == VK_SUCCESS;
    if (result < 0)
        swapchain->obstacle = "the driver refused what drawing needs";
}

static void draw(struct present *present, struct fg_vk_swapchain *swapchain, uint32_t image)
{
    const char *obstacle = obstacle_to(present, swapchain);
    struct fg_turn turn;

    if (obstacle) {
        fg_vk_tell_no_hud(obstacle);
        return;
    }
    if (!fg_frame_take_turn(fg_vk_link, swapchain->stream_key, present->ns, &turn))
        return;
    const struct fg_picture *picture = fg_mailbox_newest(&turn.stream->mailbox);
    if (picture)
        draw_picture(present, swapchain, image, picture, &turn);
    fg_flag_unlock(&turn.stream->drawing);
}

static void count(const struct present *present, struct fg_vk_swapchain *swapchain, uint64_t epoch)
{
    const struct fg_stamp stamp = {
        .ns = present->ns,
        .length_ns = present->returned_ns - present->ns,
        .acquire_us = (uint32_t)FG_MIN(swapchain->acquire_ns / 1000, UINT32_MAX),
        .kind = FG_STAMP_TIMED_PRESENT,
    };
    struct fg_gpu_times times;
    struct fg_counted counted;

    swapchain->acquire_ns = 0;
    fg_vk_swapchain_collect(present->device, swapchain, &times);
    if (!fg_frame_count(fg_vk_link, FG_API_VULKAN, swapchain->stream_key, stamp, &times, swapchain->edition, &counted))
        return;
    fg_vk_swapchain_mark(swapchain, counted.id, epoch);
    fg_vk_swapchain_ration(present->device, swapchain, epoch, present->returned_ns);
    fg_window_presented(&fg_vk_link->windows, swapchain->stream_key);
    atomic_store_explicit(&counted.stream->untimed, present->device->timer.untimed, memory_order_relaxed);
    if (counted.undescribed) {
        const struct fg_graphics graphics = fg_vk_swapchain_describe(present->device, swapchain);
        fg_frame_set_size(fg_vk_link, counted.stream, swapchain->target.extent.width, swapchain->target.extent.height);
        fg_frame_describe(fg_vk_link, &counted, &graphics);
    }
}

/* A present that fails so must leave the game's semaphores as they were, and our draw may have used them up. */
FG_COLD static void signal_again(const struct present *present, VkQueue queue)
{
    if (present->drawn_count && !present->in_order)
        present->device->QueueSubmit(queue, 1,
                                     FG_VK(VkSubmitInfo, SUBMIT_INFO,
                                           .signalSemaphoreCount = present->game->waitSemaphoreCount,
                                           .pSignalSemaphores = present->game->pWaitSemaphores),
                                     VK_NULL_HANDLE);
}

/* Fills in `modes`. Returns whether the present has to name them, in place of any that the game named. */
static bool choose_modes(const struct present *present, const VkSwapchainPresentModeInfoEXT *named)
{
    bool differs = false;
    bool can_name = true;

    for (uint32_t i = 0; i < present->game->swapchainCount; i++) {
        struct fg_vk_swapchain *swapchain = fg_vk_swapchain_of(present->device, present->game->pSwapchains[i]);
        const VkPresentModeKHR *own = named ? &named->pPresentModes[i] : nullptr;
        if (swapchain) {
            present->modes[i] = fg_vk_modes_choose(&swapchain->modes, present->device, own);
            differs |= present->modes[i] != (own ? *own : swapchain->mode);
        } else if (own) {
            present->modes[i] = *own;
        }
        can_name &= own || (swapchain && swapchain->modes.has_list);
    }
    return differs && can_name;
}

static VkResult present_and_count(struct present *present, VkQueue queue)
{
    struct fg_vk_device *device = present->device;
    const VkSwapchainPresentModeInfoEXT *modes =
        fg_vk_find(present->game, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
    VkPresentInfoKHR info = *present->game;
    VkSwapchainPresentModeInfoEXT our_modes;
    struct fg_vk_chain chains[2];

    if (present->drawn_count) {
        /* Ours come first: a driver that blocks on each in turn then blocks once. */
        const uint32_t kept = present->in_order ? info.waitSemaphoreCount : 0;
        if (kept)
            memcpy(present->drawn + present->drawn_count, info.pWaitSemaphores, kept * sizeof(VkSemaphore));
        info.waitSemaphoreCount = present->drawn_count + kept;
        info.pWaitSemaphores = present->drawn;
        /* A compositor repaints only the regions that a present names, which would leave the HUD stale. */
        info.pNext = fg_vk_without(info.pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, &chains[0]);
    }
    if (choose_modes(present, modes)) { /* if the game's cannot be taken out, drivers go by the first */
        const VkStructureType type = VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT;
        our_modes = (VkSwapchainPresentModeInfoEXT){type, (void *)fg_vk_without(info.pNext, type, &chains[1]),
                                                    info.swapchainCount, present->modes};
        info.pNext = modes = &our_modes;
    }
    /* With several swapchains, one can fail while the others are shown. */
    if (info.swapchainCount > 1 && !info.pResults)
        info.pResults = present->results;
    const uint64_t epoch = fg_vk_timer_end_epoch(device);
    const VkResult result = device->QueuePresentKHR(queue, &info);
    present->returned_ns = fg_now();
    if (present->sets_up) /* a driver may compile as it runs the first draw, which the present waits for */
        fg_pulse_own_up(present->sets_up, present->returned_ns - present->ns);
    const int saved_errno = errno;
    const bool refused = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                         result == VK_ERROR_DEVICE_LOST;

    if (refused && result != VK_ERROR_DEVICE_LOST)
        signal_again(present, queue);
    for (uint32_t i = 0; i < info.swapchainCount; i++) {
        struct fg_vk_swapchain *swapchain = fg_vk_swapchain_of(device, info.pSwapchains[i]);
        if (swapchain && modes)
            fg_vk_swapchain_set_mode(swapchain, modes->pPresentModes[i]);
        if (swapchain && refused) /* our semaphore has not been waited for, and so cannot be signalled again */
            swapchain->obstacle = "a present failed for lack of memory, or the device was lost";
        else if (swapchain && (result >= 0 || (info.swapchainCount > 1 && info.pResults[i] >= 0)))
            count(present, swapchain, epoch);
    }
    errno = saved_errno;
    return result;
}

static void beat(const struct present *present)
{
    for (uint32_t i = 0; i < present->game->swapchainCount; i++) {
        const struct fg_vk_swapchain *swapchain = fg_vk_swapchain_of(present->device, present->game->pSwapchains[i]);
        if (swapchain)
            fg_pulse_beat(fg_vk_link, swapchain->stream_key, present->ns);
    }
}

static void draw_all(struct present *present)
{
    for (uint32_t i = 0; i < present->game->swapchainCount && fg_vk_link->shows_hud && !fg_vk_link->exiting; i++) {
        struct fg_vk_swapchain *swapchain = fg_vk_swapchain_of(present->device, present->game->pSwapchains[i]);
        if (swapchain)
            draw(present, swapchain, present->game->pImageIndices[i]);
    }
}

static bool begin_hold(struct fg_hold *hold, const struct present *present, bool is_after_present)
{
    if (!fg_hold_begin(hold, fg_vk_link, is_after_present, is_after_present ? present->returned_ns : present->ns))
        return false;
    for (uint32_t i = 0; i < present->game->swapchainCount; i++) {
        const struct fg_vk_swapchain *swapchain = fg_vk_swapchain_of(present->device, present->game->pSwapchains[i]);
        if (swapchain)
            fg_hold_join(hold, swapchain->stream_key);
    }
    return true;
}

/* A wait before the present comes last of all, and the present is taken to begin when it ends. */
static VkResult present_limited(struct present *present, VkQueue queue)
{
    struct fg_hold hold;
    const bool holds = begin_hold(&hold, present, false);
    const bool waits = holds && fg_hold_will_wait(&hold);

    if (waits)
        draw_all(present);
    if (holds)
        present->ns = fg_hold_sleep(&hold);
    beat(present);
    if (waits)
        present->ns = fg_hold_end(&hold);
    else
        draw_all(present);
    const VkResult result = present_and_count(present, queue);
    if (result >= 0 && begin_hold(&hold, present, true)) {
        fg_hold_sleep(&hold);
        fg_hold_end(&hold);
    }
    return result;
}

static VkResult present_unlimited(struct present *present, VkQueue queue)
{
    beat(present);
    draw_all(present);
    return present_and_count(present, queue);
}

/* Where GL runs on Zink, the swap is the frame. Zink presents later, on a thread of its own. */
static bool is_ours(const struct fg_vk_device *device)
{
    return fg_vk_link->state != FG_OFF && !(device->instance->serves_gl && fg_vk_link->swapping);
}

FG_HOT VkResult fg_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    struct fg_vk_device *device = fg_vk_device_of(queue);
    VkSemaphore usual_drawn[USUAL_LIMIT];
    VkResult usual_results[USUAL_LIMIT] = {};
    VkPresentModeKHR usual_modes[USUAL_LIMIT];
    struct present present = {.device = device,
                              .queue = fg_vk_queue_of(device, queue),
                              .game = info,
                              .ns = fg_now(),
                              .in_order = fg_vk_note_present(&device->signals, queue, info),
                              .drawn = usual_drawn,
                              .results = usual_results,
                              .modes = usual_modes};
    const size_t room = (size_t)info->swapchainCount + info->waitSemaphoreCount;

    if (!is_ours(device))
        return device->QueuePresentKHR(queue, info);
    if (room > USUAL_LIMIT) {
        present.drawn = calloc(room, sizeof(VkSemaphore) + sizeof(VkResult) + sizeof(VkPresentModeKHR));
        if (!present.drawn)
            return device->QueuePresentKHR(queue, info);
        present.results = (VkResult *)(present.drawn + room);
        present.modes = (VkPresentModeKHR *)(present.results + room);
    }
    fg_vk_link->claim_swap();
    const VkResult result =
        fg_may_be_limited(fg_vk_link) ? present_limited(&present, queue) : present_unlimited(&present, queue);
    if (present.drawn != usual_drawn)
        free(present.drawn);
    return result;
}
