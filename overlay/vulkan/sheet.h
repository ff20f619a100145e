/*
 * A picture where the fragment shader can read it: in a mapped buffer, so that there is no upload to record and no
 * image layout to keep. Used by the thread that presents its swapchain, and changed only while no pass reads it.
 */
#pragma once

#include "overlay/hud/graph.h"
#include "overlay/vulkan/buffer.h"

enum { FG_VK_PASS_LIMIT = 32 }; /* draws that one swapchain can have recorded */

/* Zeroed storage is empty. */
struct fg_vk_sheet {
    struct fg_vk_buffer buffer;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    uint32_t serial;  /* of the picture; 0 for none */
    uint32_t edition; /* goes up when commands that were recorded for it no longer serve */
    struct fg_rect panel;
    struct fg_graph graph;
};

/* The device has its pipeline layout. False if memory ran out. */
bool fg_vk_sheet_fill(const struct fg_vk_device *device, struct fg_vk_sheet *sheet, const struct fg_picture *picture);

/* Sets the graph that one pass draws, which other passes may be running beside. */
void fg_vk_sheet_set_graph(struct fg_vk_sheet *sheet, unsigned pass, const float frame_ms[FG_GRAPH_FRAMES]);

void fg_vk_sheet_finish(const struct fg_vk_device *device, struct fg_vk_sheet *sheet);
