/* pipelines FRAMES: Vulkan frames with three submits each, of which every fifth creates two pipelines. 0 is no end. */
#include "tests/hosts/vulkan/theatre.h"

/* Made by glslang. */
#include "idle.comp.h"

int main(int argc, char **argv)
{
    const long frames = argc > 1 ? strtol(argv[1], nullptr, 10) : 0;
    struct theatre theatre = theatre_open(nullptr);
    struct window window = window_open(&theatre);
    VkDevice device = theatre.device;
    VkPipelineLayout layout;
    VkShaderModule module;

    window_renew(&window);
    VK(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO), nullptr, &layout));
    VK(vkCreateShaderModule(
        device,
        INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = sizeof idle_comp, .pCode = idle_comp),
        nullptr, &module));
    const VkComputePipelineCreateInfo info =
        *INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
              .stage = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"));

    for (long frame = 0; !frames || frame < frames; frame++, sleep_ms(5)) {
        VkPipeline made[2] = {};
        if (frame % 5 == 4 && frame < 50)
            VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 2, (VkComputePipelineCreateInfo[]){info, info}, nullptr,
                                        made));
        vkDestroyPipeline(device, made[0], nullptr);
        vkDestroyPipeline(device, made[1], nullptr);
        VK(vkQueueSubmit(theatre.queues[0], 1, INFO(VkSubmitInfo, SUBMIT_INFO), VK_NULL_HANDLE));
        VK(vkQueueSubmit2(theatre.queues[0], 1, INFO(VkSubmitInfo2, SUBMIT_INFO_2), VK_NULL_HANDLE));
        window_frame(&window);
    }
    vkDestroyShaderModule(device, module, nullptr);
    vkDestroyPipelineLayout(device, layout, nullptr);
    window_close(&window);
    theatre_close(&theatre);
    return 0;
}
