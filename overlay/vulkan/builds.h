/* The hooks that count and time the game's pipelines and shader objects. Any game thread. */
#pragma once

#include "overlay/vulkan/layer.h"

#ifndef VK_EXT_shader_object
typedef struct VkShaderCreateInfoEXT VkShaderCreateInfoEXT;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
typedef VkResult(VKAPI_PTR *PFN_vkCreateShadersEXT)(VkDevice, uint32_t, const VkShaderCreateInfoEXT *,
                                                    const VkAllocationCallbacks *, VkShaderEXT *);
#endif

VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                                            const VkGraphicsPipelineCreateInfo *infos,
                                                            const VkAllocationCallbacks *allocator, VkPipeline *made);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                                           const VkComputePipelineCreateInfo *infos,
                                                           const VkAllocationCallbacks *allocator, VkPipeline *made);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateRayTracingPipelinesNV(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                                                const VkRayTracingPipelineCreateInfoNV *infos,
                                                                const VkAllocationCallbacks *allocator,
                                                                VkPipeline *made);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR operation,
                                                                 VkPipelineCache cache, uint32_t count,
                                                                 const VkRayTracingPipelineCreateInfoKHR *infos,
                                                                 const VkAllocationCallbacks *allocator,
                                                                 VkPipeline *made);
VKAPI_ATTR VkResult VKAPI_CALL fg_vkCreateShadersEXT(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator, VkShaderEXT *made);
