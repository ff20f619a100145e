#include "overlay/vulkan/painter.h"

#include "collector/clock.h"

/* A game may destroy a swapchain whose last present waits for something that it will never signal. */
#define DESTROY_PATIENCE_NS (5 * FG_SECOND)

enum { SHEET_COUNT = 2, USUAL_WAIT_LIMIT = 16 };

struct image {
    VkImage handle;
    VkImageView view;
    VkFramebuffer framebuffer;
    VkSemaphore drawn; /* free again once the image has been acquired again */
};

struct pass {
    VkCommandBuffer commands;
    VkFence fence;
    bool running; /* submitted, and not yet seen to have finished */
    bool signalled;
    uint32_t family;

    /* What the commands draw; no sheet if nothing. */
    const struct fg_vk_sheet *sheet;
    uint32_t edition, image;
};

struct fg_vk_painter {
    struct fg_vk_device *device;
    const struct fg_vk_pipeline *pipeline;
    struct fg_vk_target target;
    struct fg_vk_sheet *shown; /* one of the sheets, or nullptr */
    unsigned pass_count;
    struct pass passes[FG_VK_PASS_LIMIT];
    struct fg_vk_sheet sheets[SHEET_COUNT];
    VkCommandPool pools[FG_VK_FAMILY_LIMIT];
    uint32_t image_count;
    struct image images[];
};

struct fg_vk_painter *fg_vk_painter_create(struct fg_vk_device *device, const struct fg_vk_target *target)
{
    const struct fg_vk_pipeline *pipeline = fg_vk_pipeline_for(device, target->format);
    uint32_t count = 0;

    if (!pipeline || device->GetSwapchainImagesKHR(device->handle, target->swapchain, &count, nullptr) || !count)
        return nullptr;
    struct fg_vk_painter *painter = calloc(1, sizeof *painter + count * sizeof *painter->images);
    VkImage *handles = calloc(count, sizeof(VkImage));
    if (painter && handles && !device->GetSwapchainImagesKHR(device->handle, target->swapchain, &count, handles)) {
        painter->device = device;
        painter->pipeline = pipeline;
        painter->target = *target;
        painter->image_count = count;
        for (uint32_t i = 0; i < count; i++)
            painter->images[i].handle = handles[i];
    } else {
        free(painter);
        painter = nullptr;
    }
    free(handles);
    return painter;
}

void fg_vk_painter_destroy(struct fg_vk_painter *painter)
{
    if (!painter)
        return;
    struct fg_vk_device *device = painter->device;

    for (const struct pass *pass = painter->passes; pass < painter->passes + painter->pass_count; pass++) {
        if (pass->running &&
            device->WaitForFences(device->handle, 1, &pass->fence, VK_TRUE, DESTROY_PATIENCE_NS) == VK_TIMEOUT) {
            free(painter); /* the GPU may yet use the objects, so they go with the device */
            return;
        }
    }
    for (unsigned i = 0; i < painter->pass_count; i++)
        device->DestroyFence(device->handle, painter->passes[i].fence, nullptr);
    for (size_t i = 0; i < FG_VK_FAMILY_LIMIT; i++)
        if (painter->pools[i])
            device->DestroyCommandPool(device->handle, painter->pools[i], nullptr);
    for (size_t i = 0; i < SHEET_COUNT; i++)
        fg_vk_sheet_finish(device, &painter->sheets[i]);
    for (const struct image *image = painter->images; image < painter->images + painter->image_count; image++) {
        device->DestroyFramebuffer(device->handle, image->framebuffer, nullptr);
        device->DestroyImageView(device->handle, image->view, nullptr);
        fg_vk_retire_semaphore(device, image->drawn);
    }
    free(painter);
}

/* Not before the image is presented: until it is first acquired, it may have no memory. */
FG_COLD static bool prepare_image(const struct fg_vk_painter *painter, struct image *image)
{
    const struct fg_vk_device *device = painter->device;
    const VkImageViewUsageCreateInfo *usage =
        FG_VK(VkImageViewUsageCreateInfo, IMAGE_VIEW_USAGE_CREATE_INFO, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    const VkImageViewCreateInfo *view_info =
        FG_VK(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .pNext = painter->target.is_mutable ? usage : nullptr,
              .image = image->handle, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = painter->target.format.format,
              .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    const VkFramebufferCreateInfo *framebuffer_info =
        FG_VK(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = painter->pipeline->render_pass,
              .attachmentCount = 1, .pAttachments = &image->view, .width = painter->target.extent.width,
              .height = painter->target.extent.height, .layers = 1);
    struct image made;

    if (device->CreateImageView(device->handle, view_info, nullptr, &made.view))
        return false;
    image->view = made.view;
    if (device->CreateFramebuffer(device->handle, framebuffer_info, nullptr, &made.framebuffer))
        return false;
    image->framebuffer = made.framebuffer;
    if (device->CreateSemaphore(device->handle, FG_VK(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO), nullptr,
                                &made.drawn))
        return false;
    image->drawn = made.drawn;
    return true;
}

static bool is_idle(const struct fg_vk_device *device, struct pass *pass)
{
    if (pass->running && device->GetFenceStatus(device->handle, pass->fence) == VK_SUCCESS) {
        pass->running = false;
        pass->signalled = true;
    }
    return !pass->running;
}

/* If the other sheet is still being read, the old picture stays for now. False if memory ran out. */
FG_COLD static bool turn_sheet(struct fg_vk_painter *painter, const struct fg_picture *picture)
{
    struct fg_vk_sheet *other = &painter->sheets[painter->shown == painter->sheets];

    for (struct pass *pass = painter->passes; pass < painter->passes + painter->pass_count; pass++)
        if (pass->sheet == other && !is_idle(painter->device, pass))
            return true;
    if (!fg_vk_sheet_fill(painter->device, other, picture))
        return false;
    painter->shown = other;
    return true;
}

static VkRect2D painted_area(const struct fg_vk_painter *painter)
{
    const struct fg_rect panel = painter->shown->panel;
    const VkExtent2D extent = painter->target.extent;

    return (VkRect2D){{panel.x, panel.y},
                      {(uint32_t)FG_CLAMP((int)extent.width - panel.x, 0, panel.width),
                       (uint32_t)FG_CLAMP((int)extent.height - panel.y, 0, panel.height)}};
}

FG_COLD static bool record(const struct fg_vk_painter *painter, struct pass *pass, uint32_t image)
{
    const struct fg_vk_device *device = painter->device;
    const VkRect2D area = painted_area(painter);
    const VkViewport viewport = {
        (float)area.offset.x, (float)area.offset.y, (float)area.extent.width, (float)area.extent.height, 0, 1};
    VkCommandBuffer commands = pass->commands;

    pass->sheet = nullptr;
    if (device->BeginCommandBuffer(commands, FG_VK(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)))
        return false;
    device->CmdBeginRenderPass(commands,
                               FG_VK(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
                                     .renderPass = painter->pipeline->render_pass,
                                     .framebuffer = painter->images[image].framebuffer, .renderArea = area),
                               VK_SUBPASS_CONTENTS_INLINE);
    device->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter->pipeline->handle);
    device->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, device->pipelines.layout, 0, 1,
                                  &painter->shown->set, 0, nullptr);
    device->CmdSetViewport(commands, 0, 1, &viewport);
    device->CmdSetScissor(commands, 0, 1, &area);
    device->CmdDraw(commands, 3, 1, 0, (uint32_t)(pass - painter->passes)); /* the instance tells whose graph it is */
    device->CmdEndRenderPass(commands);
    if (device->EndCommandBuffer(commands))
        return false;
    pass->sheet = painter->shown;
    pass->edition = painter->shown->edition;
    pass->image = image;
    return true;
}

static struct pass *add_pass(struct fg_vk_painter *painter, uint32_t family)
{
    const struct fg_vk_device *device = painter->device;
    struct pass pass = {.family = family};

    if (!painter->pools[family])
        painter->pools[family] = fg_vk_create_command_pool(device, family);
    pass.commands = fg_vk_allocate_commands(device, painter->pools[family]);
    if (!pass.commands ||
        device->CreateFence(device->handle, FG_VK(VkFenceCreateInfo, FENCE_CREATE_INFO), nullptr, &pass.fence))
        return nullptr;
    painter->passes[painter->pass_count] = pass;
    return &painter->passes[painter->pass_count++];
}

/* Records a pass that is out of date, else a new one, else any that is idle. */
FG_COLD static VkResult make_pass(struct fg_vk_painter *painter, const struct fg_vk_job *job, struct pass **made)
{
    const bool full = painter->pass_count == FG_VK_PASS_LIMIT;

    *made = nullptr;
    for (struct pass *pass = painter->passes; pass < painter->passes + painter->pass_count && !*made; pass++) {
        const bool outdated = !pass->sheet || pass->edition != pass->sheet->edition;
        if (pass->family == job->queue->family && (outdated || full) && is_idle(painter->device, pass))
            *made = pass;
    }
    if (!*made && full)
        return VK_NOT_READY;
    if (!*made)
        *made = add_pass(painter, job->queue->family);
    return *made && record(painter, *made, job->image) ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult find_pass(struct fg_vk_painter *painter, const struct fg_vk_job *job, struct pass **found)
{
    for (struct pass *pass = painter->passes; pass < painter->passes + painter->pass_count; pass++) {
        if (pass->image == job->image && pass->sheet == painter->shown && pass->edition == painter->shown->edition &&
            pass->family == job->queue->family && is_idle(painter->device, pass)) {
            *found = pass;
            return VK_SUCCESS;
        }
    }
    return make_pass(painter, job, found);
}

static VkResult submit(const struct fg_vk_device *device, struct pass *pass, const struct fg_vk_job *job,
                       VkSemaphore drawn)
{
    VkPipelineStageFlags usual[USUAL_WAIT_LIMIT];
    VkPipelineStageFlags *stages = job->wait_count > USUAL_WAIT_LIMIT ? calloc(job->wait_count, sizeof *stages) : usual;
    VkResult result = stages ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;

    for (uint32_t i = 0; stages && i < job->wait_count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (!result && pass->signalled)
        result = device->ResetFences(device->handle, 1, &pass->fence);
    if (!result)
        result = device->QueueSubmit(job->queue->handle, 1,
                                     FG_VK(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = job->wait_count,
                                           .pWaitSemaphores = job->waits, .pWaitDstStageMask = stages,
                                           .commandBufferCount = 1, .pCommandBuffers = &pass->commands,
                                           .signalSemaphoreCount = 1, .pSignalSemaphores = &drawn),
                                     pass->fence);
    pass->running = !result;
    pass->signalled = false;
    if (stages != usual)
        free(stages);
    return result;
}

FG_HOT VkResult fg_vk_paint(struct fg_vk_painter *painter, const struct fg_vk_job *job, VkSemaphore *drawn)
{
    struct pass *pass;

    if (job->image >= painter->image_count)
        return VK_NOT_READY;
    struct image *image = &painter->images[job->image];
    if (!image->drawn && !prepare_image(painter, image))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if ((!painter->shown || painter->shown->serial != job->picture->serial) && !turn_sheet(painter, job->picture))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (!painter->shown || !painted_area(painter).extent.width || !painted_area(painter).extent.height)
        return VK_NOT_READY;

    const VkResult result = find_pass(painter, job, &pass);
    if (result)
        return result;
    fg_vk_sheet_set_graph(painter->shown, (unsigned)(pass - painter->passes), job->frame_ms);
    *drawn = image->drawn;
    return submit(painter->device, pass, job, image->drawn);
}
