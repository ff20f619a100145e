#include "overlay/vulkan/modes.h"

#include "collector/text.h"

#define FIFO_LATEST_READY 1000361000 /* newer than Debian 12's headers */

enum { OFFERED_LIMIT = 16 };

static const struct {
    int mode;
    enum fg_vsync vsync;
    const char *name;
} known[] = {
    /* The common ones are at their numbers. */
    {VK_PRESENT_MODE_IMMEDIATE_KHR, FG_VSYNC_OFF, "immediate"},
    {VK_PRESENT_MODE_MAILBOX_KHR, FG_VSYNC_OFF, "mailbox"},
    {VK_PRESENT_MODE_FIFO_KHR, FG_VSYNC_ON, "fifo"},
    {VK_PRESENT_MODE_FIFO_RELAXED_KHR, FG_VSYNC_ON, "fifo_relaxed"},
    {FIFO_LATEST_READY, FG_VSYNC_ON, "fifo_latest_ready"},
    {VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR, FG_VSYNC_OFF, "shared_demand_refresh"},
    {VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR, FG_VSYNC_OFF, "shared_continuous_refresh"},
};

/* The nearest first. Each list ends with the mode that every surface has. */
static const VkPresentModeKHR preferences[][4] = {
    [FG_WISH_OFF] = {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR,
                     VK_PRESENT_MODE_FIFO_KHR},
    [FG_WISH_ON] = {VK_PRESENT_MODE_FIFO_KHR},
    [FG_WISH_MAILBOX] = {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_FIFO_KHR},
    [FG_WISH_ADAPTIVE] = {VK_PRESENT_MODE_FIFO_RELAXED_KHR, VK_PRESENT_MODE_FIFO_KHR},
};

void fg_vk_mode_describe(VkPresentModeKHR mode, struct fg_graphics *graphics)
{
    size_t i = 0;

    while (i < FG_COUNT(known) && known[i].mode != (int)mode)
        i++;
    if (i == FG_COUNT(known)) {
        fg_format(graphics->present_mode, sizeof graphics->present_mode, "mode %d", (int)mode);
    } else {
        fg_format(graphics->present_mode, sizeof graphics->present_mode, "%s", known[i].name);
        graphics->vsync = known[i].vsync;
    }
}

static uint32_t bits_of(const VkPresentModeKHR *modes, uint32_t count)
{
    uint32_t bits = 0;

    for (uint32_t i = 0; i < count; i++)
        bits |= modes[i] <= VK_PRESENT_MODE_FIFO_RELAXED_KHR ? 1U << modes[i] : 0;
    return bits;
}

enum notice { LACKING, REFUSED, LATER };

/* Games make many swapchains, and each notice is given once for a wish. */
static bool is_news(enum notice notice, enum fg_vsync_wish wish)
{
    static atomic_uint told;
    const unsigned bit = 1U << (8 * notice + wish);

    return !(atomic_fetch_or(&told, bit) & bit);
}

static VkPresentModeKHR nearest_offered(const struct fg_vk_modes *modes, const struct fg_vk_device *device)
{
    const VkPresentModeKHR *best = preferences[modes->wish];
    const VkPresentModeKHR *nearest = best;
    VkPresentModeKHR offered[OFFERED_LIMIT];
    uint32_t count = OFFERED_LIMIT;

    if (device->instance->GetPhysicalDeviceSurfacePresentModesKHR(device->physical, modes->surface, &count, offered) <
        0)
        count = 0;
    while (*nearest != VK_PRESENT_MODE_FIFO_KHR && !(bits_of(offered, count) & 1U << *nearest))
        nearest++;
    if (nearest != best && is_news(LACKING, modes->wish))
        fg_vk_link->notify("vsync: this window has no %s mode, so it gets %s", known[*best].name, known[*nearest].name);
    return *nearest;
}

/* With VK_EXT_swapchain_maintenance1 each mode has image counts and ways of scaling of its own. */
static bool fit(const struct fg_vk_device *device, VkSwapchainCreateInfoKHR *info)
{
    const VkSwapchainPresentScalingCreateInfoEXT *scaling =
        fg_vk_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT);
    VkSurfacePresentScalingCapabilitiesEXT *ways =
        FG_VK(VkSurfacePresentScalingCapabilitiesEXT, SURFACE_PRESENT_SCALING_CAPABILITIES_EXT);
    VkSurfaceCapabilities2KHR *answer =
        FG_VK(VkSurfaceCapabilities2KHR, SURFACE_CAPABILITIES_2_KHR, .pNext = scaling ? ways : nullptr);
    const VkPhysicalDeviceSurfaceInfo2KHR *question =
        FG_VK(VkPhysicalDeviceSurfaceInfo2KHR, PHYSICAL_DEVICE_SURFACE_INFO_2_KHR,
              .pNext = FG_VK(VkSurfacePresentModeEXT, SURFACE_PRESENT_MODE_EXT, .presentMode = info->presentMode),
              .surface = info->surface);

    if (!scaling && !fg_vk_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT))
        return true;
    const PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR ask =
        device->instance->GetPhysicalDeviceSurfaceCapabilities2KHR;
    if (!ask || ask(device->physical, question, answer))
        return false;
    info->minImageCount = FG_MAX(info->minImageCount, answer->surfaceCapabilities.minImageCount);
    if (answer->surfaceCapabilities.maxImageCount)
        info->minImageCount = FG_MIN(info->minImageCount, answer->surfaceCapabilities.maxImageCount);
    return !scaling || !(scaling->scalingBehavior & ~ways->supportedPresentScaling ||
                         scaling->presentGravityX & ~ways->supportedPresentGravityX ||
                         scaling->presentGravityY & ~ways->supportedPresentGravityY);
}

/* The game's list holds modes that go with its own, and need not go with ours. */
static bool replace(struct fg_vk_modes *modes, const struct fg_vk_device *device, VkSwapchainCreateInfoKHR *info,
                    struct fg_vk_mode_room *room)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT;
    const void *rest = fg_vk_without(info->pNext, type, &room->chain);
    VkSwapchainCreateInfoKHR changed = *info;

    changed.presentMode = modes->forced;
    if (fg_vk_find(rest, type) || !fit(device, &changed))
        return false;
    room->list = (VkSwapchainPresentModesCreateInfoEXT){type, (void *)rest, 1, &modes->forced};
    if (modes->has_list)
        changed.pNext = &room->list;
    modes->possible = 1U << modes->forced;
    modes->lacks_own = true;
    *info = changed;
    return true;
}

void fg_vk_modes_create(struct fg_vk_modes *modes, const struct fg_vk_device *device, VkSwapchainCreateInfoKHR *info,
                        struct fg_vk_mode_room *room)
{
    const VkSwapchainPresentModesCreateInfoEXT *list =
        fg_vk_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);

    fg_pacing_start(fg_vk_link);
    *modes = (struct fg_vk_modes){
        .surface = info->surface,
        .wish = fg_vk_link->streams.pacing.vsync,
        .own = info->presentMode,
        .possible = list ? bits_of(list->pPresentModes, list->presentModeCount) : bits_of(&info->presentMode, 1),
        .has_list = list,
        /* Zink's mode follows the swap interval. */
        .is_left_alone =
            device->instance->serves_gl || fg_vk_mode_is_shared(info->presentMode) || fg_vk_link->state == FG_OFF,
    };
    if (modes->is_left_alone || modes->wish == FG_WISH_GAME)
        return;
    modes->forced = nearest_offered(modes, device);
    modes->is_forced = modes->possible & 1U << modes->forced || replace(modes, device, info, room);
    if (!modes->is_forced && is_news(REFUSED, modes->wish))
        fg_vk_link->notify("vsync stays the game's: its swapchain cannot be made with %s", known[modes->forced].name);
}

FG_COLD static void follow(struct fg_vk_modes *modes, const struct fg_vk_device *device, enum fg_vsync_wish wish)
{
    modes->wish = wish;
    if (modes->is_left_alone)
        return;
    const bool is_forced = wish != FG_WISH_GAME;
    const VkPresentModeKHR mode = is_forced ? nearest_offered(modes, device) : modes->own;
    if (is_forced ? modes->possible & 1U << mode : !modes->lacks_own) {
        modes->is_forced = is_forced;
        modes->forced = mode;
    } else if (is_news(LATER, wish)) {
        fg_vk_link->notify("vsync will change when the game next makes a swapchain, as when its window is resized");
    }
}

FG_HOT VkPresentModeKHR fg_vk_modes_choose(struct fg_vk_modes *modes, const struct fg_vk_device *device,
                                           const VkPresentModeKHR *named)
{
    const enum fg_vsync_wish wish = atomic_load_explicit(&fg_vk_link->streams.pacing.vsync, memory_order_relaxed);

    if (named)
        modes->own = *named;
    if (wish != modes->wish)
        follow(modes, device, wish);
    return modes->is_forced ? modes->forced : modes->own;
}
