/* A compositor repaints only what a present names, which would leave the HUD stale. No state; any thread. */
#pragma once

#include "overlay/vulkan/layer.h"

/* Room for copies of what comes before the regions in a present's pNext chain. */
struct fg_vk_chain {
    union {
        VkBaseInStructure base;
        VkDisplayPresentInfoKHR largest;
    } copies[8];
};

/*
 * The chain without its regions, so that the whole image counts as changed. The game's structures are constant, and one
 * that we do not know cannot be copied: if that comes first, the chain is returned as it is.
 */
const void *fg_vk_without_damage(const void *chain, struct fg_vk_chain *room);
