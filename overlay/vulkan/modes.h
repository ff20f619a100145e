/* A swapchain's present mode: the game's, and the one that the setting vsync puts in its place. Used by its thread. */
#pragma once

#include "overlay/vulkan/chain.h"
#include "overlay/vulkan/device.h"

struct fg_vk_modes {
    VkSurfaceKHR surface;
    enum fg_vsync_wish wish; /* the latest that was looked at */
    VkPresentModeKHR own;    /* the game's latest */
    VkPresentModeKHR forced; /* if `is_forced` */
    uint32_t possible;       /* a bit for each of the four common modes that it can have */
    bool is_forced;
    bool has_list;  /* a present can name its mode */
    bool lacks_own; /* it was created without the game's modes */
    bool is_left_alone;
};

/* What a changed request for a swapchain points to. */
struct fg_vk_mode_room {
    VkSwapchainPresentModesCreateInfoEXT list;
    struct fg_vk_chain chain;
};

static inline bool fg_vk_mode_is_shared(VkPresentModeKHR mode)
{
    return mode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR || mode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
}

/* Changes our copy of the game's request, as the setting asks. */
void fg_vk_modes_create(struct fg_vk_modes *modes, const struct fg_vk_device *device, VkSwapchainCreateInfoKHR *info,
                        struct fg_vk_mode_room *room);

/* The mode that a present should have. `named` is the one that the game's present names, or nullptr. */
VkPresentModeKHR fg_vk_modes_choose(struct fg_vk_modes *modes, const struct fg_vk_device *device,
                                    const VkPresentModeKHR *named);

/* Sets the present mode and vsync. */
void fg_vk_mode_describe(VkPresentModeKHR mode, struct fg_graphics *graphics);
