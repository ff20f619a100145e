/* How the picture's sRGB colours are to be written to a swapchain. No state; any thread. */
#pragma once

#include "overlay/vulkan/layer.h"

/* The fragment shader's specialisation constants, in their order. hud.frag has the same numbers. */
struct fg_vk_encoding {
    enum { FG_VK_BT709, FG_VK_DISPLAY_P3, FG_VK_BT2020 } gamut;
    enum { FG_VK_SRGB, FG_VK_LINEAR, FG_VK_SCRGB, FG_VK_PQ, FG_VK_HLG } curve;
    VkBool32 format_encodes; /* the attachment applies the sRGB curve to what it is given */
};

struct fg_vk_encoding fg_vk_encoding_of(VkFormat format, VkColorSpaceKHR space);
