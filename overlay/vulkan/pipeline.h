/* A device's pipelines, one for each format and colour space that it has presented. Any thread. */
#pragma once

#include "overlay/vulkan/layer.h"

struct fg_vk_device;

/* Constant, and kept until the device goes. */
struct fg_vk_pipeline {
    struct fg_vk_pipeline *next;
    VkSurfaceFormatKHR format;
    VkRenderPass render_pass;
    VkPipeline handle; /* null if the driver refused it */
};

/* Zeroed storage has none. */
struct fg_vk_pipelines {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    struct fg_vk_pipeline *first;
};

/* Finds or creates one, which can take milliseconds. nullptr on failure. */
const struct fg_vk_pipeline *fg_vk_pipeline_for(struct fg_vk_device *device, VkSurfaceFormatKHR format);

void fg_vk_pipelines_finish(struct fg_vk_device *device);
