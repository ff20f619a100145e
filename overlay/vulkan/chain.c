#include "overlay/vulkan/chain.h"

#include <string.h>

/* Newer than Debian 12's headers, and each laid out like another. */
#define PRESENT_ID_2 1000479001
#define SWAPCHAIN_LATENCY_CREATE_INFO_NV 1000505007

static size_t size_of(const VkBaseInStructure *structure)
{
    switch ((int)structure->sType) {
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_INFO_KHR:
        return sizeof(VkDeviceGroupPresentInfoKHR);
    case VK_STRUCTURE_TYPE_DISPLAY_PRESENT_INFO_KHR:
        return sizeof(VkDisplayPresentInfoKHR);
    case VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT:
        return sizeof(VkImageCompressionControlEXT);
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT:
        return sizeof(VkSwapchainPresentScalingCreateInfoEXT);
    case VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO:
    case VK_STRUCTURE_TYPE_PRESENT_ID_KHR:
    case PRESENT_ID_2:
    case VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR:
    case VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT:
        return sizeof(VkPresentIdKHR); /* each is a count and a pointer */
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_SWAPCHAIN_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_COUNTER_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_DISPLAY_NATIVE_HDR_CREATE_INFO_AMD:
    case SWAPCHAIN_LATENCY_CREATE_INFO_NV:
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_BARRIER_CREATE_INFO_NV:
        return sizeof(VkSwapchainCounterCreateInfoEXT); /* each is one word */
    default:
        return 0;
    }
}

const void *fg_vk_without(const void *chain, VkStructureType type, struct fg_vk_chain *room)
{
    const VkBaseInStructure *unwanted = fg_vk_find(chain, type);
    const VkBaseInStructure *first = chain;
    const VkBaseInStructure **link = &first;

    if (!unwanted)
        return chain;
    for (size_t i = 0; *link != unwanted; link = &room->copies[i++].base.pNext) {
        if (i == FG_COUNT(room->copies) || !size_of(*link))
            return chain;
        *link = memcpy(&room->copies[i], *link, size_of(*link));
    }
    *link = unwanted->pNext;
    return first;
}
