#include "overlay/vulkan/pipeline.h"

#include "overlay/vulkan/colour.h"
#include "overlay/vulkan/device.h"

/* Made by glslang. */
#include "hud.frag.h"
#include "hud.vert.h"

static bool create_layouts(const struct fg_vk_device *device, struct fg_vk_pipelines *pipelines)
{
    const VkDescriptorSetLayoutBinding sheet = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
                                                nullptr};
    const VkDescriptorSetLayoutCreateInfo *set_info = FG_VK(
        VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &sheet);
    const VkPipelineLayoutCreateInfo *info = FG_VK(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                                   .setLayoutCount = 1, .pSetLayouts = &pipelines->set_layout);
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;

    if (!pipelines->set_layout && !device->CreateDescriptorSetLayout(device->handle, set_info, nullptr, &set_layout))
        pipelines->set_layout = set_layout;
    if (pipelines->set_layout && !pipelines->layout &&
        !device->CreatePipelineLayout(device->handle, info, nullptr, &layout))
        pipelines->layout = layout;
    return pipelines->layout;
}

/* The game may have written on this queue, with no semaphore or before one that an earlier submit of ours took. */
static VkRenderPass create_render_pass(const struct fg_vk_device *device, VkFormat format)
{
    const VkAttachmentDescription image = {
        .format = format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
    };
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    };
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, 0},
        {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, 0, 0},
    };
    const VkRenderPassCreateInfo *info =
        FG_VK(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 1, .pAttachments = &image,
              .subpassCount = 1, .pSubpasses = &subpass, .dependencyCount = FG_COUNT(dependencies),
              .pDependencies = dependencies);
    VkRenderPass render_pass;

    return device->CreateRenderPass(device->handle, info, nullptr, &render_pass) ? VK_NULL_HANDLE : render_pass;
}

static VkPipelineShaderStageCreateInfo create_stage(const struct fg_vk_device *device, VkShaderStageFlagBits stage,
                                                    const uint32_t *code, size_t size)
{
    const VkShaderModuleCreateInfo *info =
        FG_VK(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code);
    VkShaderModule module;

    if (device->CreateShaderModule(device->handle, info, nullptr, &module))
        module = VK_NULL_HANDLE;
    return *FG_VK(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = module,
                  .pName = "main");
}

static VkPipeline create_pipeline(const struct fg_vk_device *device, const struct fg_vk_pipeline *pipeline)
{
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const VkSpecializationMapEntry constants[] = {{0, offsetof(struct fg_vk_encoding, gamut), 4},
                                                         {1, offsetof(struct fg_vk_encoding, curve), 4},
                                                         {2, offsetof(struct fg_vk_encoding, format_encodes), 4}};
    static const VkPipelineColorBlendAttachmentState premultiplied = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    const struct fg_vk_encoding encoding = fg_vk_encoding_of(pipeline->format.format, pipeline->format.colorSpace);
    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(device, VK_SHADER_STAGE_VERTEX_BIT, hud_vert, sizeof hud_vert),
        create_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, hud_frag, sizeof hud_frag),
    };
    const VkGraphicsPipelineCreateInfo *info = FG_VK(
        VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = FG_COUNT(stages), .pStages = stages,
        .pVertexInputState = FG_VK(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .pInputAssemblyState = FG_VK(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = FG_VK(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                .viewportCount = 1, .scissorCount = 1),
        .pRasterizationState =
            FG_VK(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState = FG_VK(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                   .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState = FG_VK(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                  .attachmentCount = 1, .pAttachments = &premultiplied),
        .pDynamicState = FG_VK(VkPipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                               .dynamicStateCount = FG_COUNT(dynamic), .pDynamicStates = dynamic),
        .layout = device->pipelines.layout, .renderPass = pipeline->render_pass);
    VkPipeline handle;

    stages[1].pSpecializationInfo = &(VkSpecializationInfo){FG_COUNT(constants), constants, sizeof encoding, &encoding};
    if (!stages[0].module || !stages[1].module ||
        device->CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, info, nullptr, &handle))
        handle = VK_NULL_HANDLE;
    for (size_t i = 0; i < FG_COUNT(stages); i++)
        device->DestroyShaderModule(device->handle, stages[i].module, nullptr);
    return handle;
}

static struct fg_vk_pipeline *add(struct fg_vk_device *device, VkSurfaceFormatKHR format)
{
    struct fg_vk_pipeline *pipeline = create_layouts(device, &device->pipelines) ? malloc(sizeof *pipeline) : nullptr;

    if (!pipeline)
        return nullptr;
    *pipeline = (struct fg_vk_pipeline){device->pipelines.first, format, create_render_pass(device, format.format), 0};
    if (pipeline->render_pass)
        pipeline->handle = create_pipeline(device, pipeline);
    device->pipelines.first = pipeline;
    return pipeline;
}

const struct fg_vk_pipeline *fg_vk_pipeline_for(struct fg_vk_device *device, VkSurfaceFormatKHR format)
{
    pthread_mutex_lock(&device->lock);
    const struct fg_vk_pipeline *pipeline = device->pipelines.first;
    while (pipeline && (pipeline->format.format != format.format || pipeline->format.colorSpace != format.colorSpace))
        pipeline = pipeline->next;
    if (!pipeline)
        pipeline = add(device, format);
    pthread_mutex_unlock(&device->lock);
    return pipeline && pipeline->handle ? pipeline : nullptr;
}

void fg_vk_pipelines_finish(struct fg_vk_device *device)
{
    struct fg_vk_pipelines *pipelines = &device->pipelines;

    for (struct fg_vk_pipeline *pipeline; (pipeline = pipelines->first); free(pipeline)) {
        pipelines->first = pipeline->next;
        device->DestroyPipeline(device->handle, pipeline->handle, nullptr);
        device->DestroyRenderPass(device->handle, pipeline->render_pass, nullptr);
    }
    device->DestroyPipelineLayout(device->handle, pipelines->layout, nullptr);
    device->DestroyDescriptorSetLayout(device->handle, pipelines->set_layout, nullptr);
}
