#include "overlay/vulkan/damage.h"

#include <string.h>

#define PRESENT_ID_2 1000479001 /* newer than Debian 12's headers, and laid out like the first */

static size_t size_of(const VkBaseInStructure *structure)
{
    switch ((int)structure->sType) {
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_INFO_KHR:
        return sizeof(VkDeviceGroupPresentInfoKHR);
    case VK_STRUCTURE_TYPE_DISPLAY_PRESENT_INFO_KHR:
        return sizeof(VkDisplayPresentInfoKHR);
    case VK_STRUCTURE_TYPE_PRESENT_ID_KHR:
    case PRESENT_ID_2:
    case VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT:
        return sizeof(VkPresentIdKHR); /* each is a count and a pointer */
    default:
        return 0;
    }
}

const void *fg_vk_without_damage(const void *chain, struct fg_vk_chain *room)
{
    const VkBaseInStructure *regions = fg_vk_find(chain, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
    const VkBaseInStructure *first = chain;
    const VkBaseInStructure **link = &first;

    if (!regions)
        return chain;
    for (size_t i = 0; *link != regions; link = &room->copies[i++].base.pNext) {
        if (i == FG_COUNT(room->copies) || !size_of(*link))
            return chain;
        *link = memcpy(&room->copies[i], *link, size_of(*link));
    }
    *link = regions->pNext;
    return first;
}
