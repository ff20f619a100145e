#include "overlay/vulkan/sheet.h"

#include "overlay/vulkan/device.h"

#include <string.h>

/* `Sheet` in hud.frag. */
struct content {
    struct head {
        float look[FG_GRAPH_LOOK_ROWS][4];
        struct fg_rect panel;
        int32_t graph_corner[2];
        float white_nits, unused;
        float inks[12]; /* by cause */
    } head;
    float words[FG_VK_PASS_LIMIT][FG_GRAPH_WORDS];
    struct fg_pixel pixels[];
};

static_assert(FG_GRAPH_THIRD == 39 && FG_GRAPH_LOOK_ROWS == 4 && FG_VK_PASS_LIMIT == 32, "hud.frag has these numbers");

static bool create_set(const struct fg_vk_device *device, struct fg_vk_sheet *sheet)
{
    const VkDescriptorPoolCreateInfo *pool_info =
        FG_VK(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
              .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1});
    VkDescriptorPool pool;

    if (device->CreateDescriptorPool(device->handle, pool_info, nullptr, &pool))
        return false;
    sheet->pool = pool;
    if (device->AllocateDescriptorSets(device->handle,
                                       FG_VK(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = pool, .descriptorSetCount = 1,
                                             .pSetLayouts = &device->pipelines.set_layout),
                                       &sheet->set))
        return false;
    device->UpdateDescriptorSets(
        device->handle, 1,
        FG_VK(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = sheet->set, .descriptorCount = 1,
              .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
              .pBufferInfo = &(VkDescriptorBufferInfo){sheet->buffer.handle, 0, VK_WHOLE_SIZE}),
        0, nullptr);
    return true;
}

bool fg_vk_sheet_fill(const struct fg_vk_device *device, struct fg_vk_sheet *sheet, const struct fg_picture *picture)
{
    const struct fg_rect area = picture->graph.area;
    const size_t pixels_size = (size_t)picture->panel.width * (size_t)picture->panel.height * sizeof *picture->pixels;
    struct head head = {.panel = picture->panel,
                        .graph_corner = {area.x, area.y + area.height - 1},
                        .white_nits = picture->hdr_white_nits};

    if (sheet->buffer.size < sizeof(struct content) + pixels_size) {
        fg_vk_sheet_finish(device, sheet);
        if (!fg_vk_buffer_init(device, &sheet->buffer, sizeof(struct content) + pixels_size,
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) ||
            !create_set(device, sheet)) {
            fg_vk_sheet_finish(device, sheet);
            return false;
        }
    }
    sheet->edition += memcmp(&sheet->panel, &picture->panel, sizeof sheet->panel) != 0;
    sheet->serial = picture->serial;
    sheet->panel = picture->panel;
    sheet->graph = picture->graph;

    struct content *content = sheet->buffer.mapped;
    fg_graph_look(&picture->graph, head.look);
    for (int cause = 0; cause < FG_CAUSE_COUNT; cause++)
        head.inks[cause] = (float)fg_cause_words[cause].colour;
    content->head = head;
    memcpy(content->pixels, picture->pixels, pixels_size);
    return true;
}

FG_HOT void fg_vk_sheet_set_graph(struct fg_vk_sheet *sheet, unsigned pass, const float frame_ms[FG_GRAPH_FRAMES])
{
    struct content *content = sheet->buffer.mapped;

    if (sheet->graph.area.width)
        fg_graph_pack(&sheet->graph, frame_ms, content->words[pass]);
}

void fg_vk_sheet_finish(const struct fg_vk_device *device, struct fg_vk_sheet *sheet)
{
    device->DestroyDescriptorPool(device->handle, sheet->pool, nullptr);
    fg_vk_buffer_finish(device, &sheet->buffer);
    *sheet = (struct fg_vk_sheet){.edition = sheet->edition + 1};
}
