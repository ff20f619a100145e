#include "overlay/vulkan/colour.h"

static bool is_srgb(VkFormat format)
{
    return format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB ||
           format == VK_FORMAT_A8B8G8R8_SRGB_PACK32 || format == VK_FORMAT_B8G8R8_SRGB ||
           format == VK_FORMAT_R8G8B8_SRGB;
}

struct fg_vk_encoding fg_vk_encoding_of(VkFormat format, VkColorSpaceKHR space)
{
    /* Any other space is taken for sRGB. */
    static const struct {
        VkColorSpaceKHR space;
        struct fg_vk_encoding encoding;
    } spaces[] = {
        {VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT, {FG_VK_BT709, FG_VK_SCRGB, VK_FALSE}},
        {VK_COLOR_SPACE_BT709_LINEAR_EXT, {FG_VK_BT709, FG_VK_LINEAR, VK_FALSE}},
        {VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT, {FG_VK_DISPLAY_P3, FG_VK_SRGB, VK_FALSE}},
        {VK_COLOR_SPACE_DISPLAY_P3_LINEAR_EXT, {FG_VK_DISPLAY_P3, FG_VK_LINEAR, VK_FALSE}},
        {VK_COLOR_SPACE_BT2020_LINEAR_EXT, {FG_VK_BT2020, FG_VK_LINEAR, VK_FALSE}},
        {VK_COLOR_SPACE_HDR10_ST2084_EXT, {FG_VK_BT2020, FG_VK_PQ, VK_FALSE}},
        {VK_COLOR_SPACE_HDR10_HLG_EXT, {FG_VK_BT2020, FG_VK_HLG, VK_FALSE}},
    };
    struct fg_vk_encoding encoding = {FG_VK_BT709, FG_VK_SRGB, VK_FALSE};

    for (size_t i = 0; i < FG_COUNT(spaces); i++)
        if (spaces[i].space == space)
            encoding = spaces[i].encoding;
    encoding.format_encodes = is_srgb(format);
    return encoding;
}
