/* What every part of the layer uses. The layer runs on the game's threads alone: ours lack the driver's descriptors. */
#pragma once

#include "overlay/core/link.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

/* A pointer to a structure with its sType, for the length of the enclosing block. */
#define FG_VK(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

/* Set before the loader has any of our functions. */
extern struct fg_link *fg_vk_link __attribute__((visibility("hidden")));

/* Tells a Vulkan surface's stream from any GL drawable's. */
static inline uint64_t fg_vk_stream_key(VkSurfaceKHR surface)
{
    return (uint64_t)surface ^ UINT64_C(1) << 63;
}

/* The first structure of that type in a pNext chain, or nullptr. */
static inline const void *fg_vk_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *structure = chain;

    while (structure && structure->sType != type)
        structure = structure->pNext;
    return structure;
}

/* One "no HUD" line, the first time for each constant `why`; silent if the HUD is hidden anyway. */
void fg_vk_tell_no_hud(const char *why);
