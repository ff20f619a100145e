#include "overlay/vulkan/builds.h"

#include "overlay/vulkan/device.h"

#include <string.h>
#include <unistd.h>

static struct fg_building begin(void)
{
    return fg_build_begin(&fg_vk_link->builds, gettid());
}

/* `made` are handles, which are null where nothing was built. Those of a deferred operation are still being written. */
static VkResult end(const struct fg_building *building, VkResult result, uint32_t count, const void *made)
{
    uint32_t built = result == VK_OPERATION_DEFERRED_KHR ? count : 0;

    for (uint32_t i = 0; i < count && result >= 0 && result != VK_OPERATION_DEFERRED_KHR; i++)
        built += memcmp((const char *)made + i * sizeof(uint64_t), &(uint64_t){0}, sizeof(uint64_t)) != 0;
    fg_build_end(&fg_vk_link->builds, building, 0);
    fg_vk_link->streams.calls[FG_API_VULKAN].builds += built;
    return result;
}

#define CREATE_PIPELINES(name, info)                                                                                   \
    VkResult fg_vk##name(VkDevice handle, VkPipelineCache cache, uint32_t count, const info *infos,                    \
                         const VkAllocationCallbacks *allocator, VkPipeline *made)                                     \
    {                                                                                                                  \
        const struct fg_building building = begin();                                                                   \
        const VkResult result = fg_vk_device_of(handle)->name(handle, cache, count, infos, allocator, made);           \
        return end(&building, result, count, made);                                                                    \
    }

CREATE_PIPELINES(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo)
CREATE_PIPELINES(CreateComputePipelines, VkComputePipelineCreateInfo)
CREATE_PIPELINES(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV)

VkResult fg_vkCreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                                           uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                                           const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    const struct fg_building building = begin();
    const VkResult result =
        fg_vk_device_of(handle)->CreateRayTracingPipelinesKHR(handle, operation, cache, count, infos, allocator, made);

    return end(&building, result, count, made);
}

VkResult fg_vkCreateShadersEXT(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               const VkAllocationCallbacks *allocator, VkShaderEXT *made)
{
    const struct fg_building building = begin();
    const VkResult result = fg_vk_device_of(handle)->CreateShadersEXT(handle, count, infos, allocator, made);

    return end(&building, result, count, made);
}
