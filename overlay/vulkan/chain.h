/* Takes a structure out of a pNext chain of the game's, which is constant. No state; any thread. */
#pragma once

#include "overlay/vulkan/layer.h"

/* Room for copies of what comes before it. */
struct fg_vk_chain {
    union {
        VkBaseInStructure base;
        VkDisplayPresentInfoKHR largest;
    } copies[8];
};

/*
 * For the chain of a present or of a new swapchain. A structure that we do not know cannot be copied: if that comes
 * first, the chain is returned as it is.
 */
const void *fg_vk_without(const void *chain, VkStructureType type, struct fg_vk_chain *room);
