#include "overlay/vulkan/buffer.h"

#include "overlay/vulkan/device.h"

#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

/* Types with any other property need a feature that the game may not have enabled. */
#define PLAIN (MAPPABLE | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)

static VkDeviceMemory allocate(const struct fg_vk_device *device, const VkMemoryRequirements *needs,
                               VkMemoryPropertyFlags wanted)
{
    for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
        const VkMemoryPropertyFlags flags = device->memory.memoryTypes[type].propertyFlags;
        const VkMemoryAllocateInfo *info =
            FG_VK(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs->size, .memoryTypeIndex = type);
        VkDeviceMemory memory;
        if (needs->memoryTypeBits >> type & 1 && (flags & wanted) == wanted && (flags | PLAIN) == PLAIN &&
            !device->AllocateMemory(device->handle, info, nullptr, &memory))
            return memory;
    }
    return VK_NULL_HANDLE;
}

bool fg_vk_buffer_init(const struct fg_vk_device *device, struct fg_vk_buffer *buffer, VkDeviceSize size,
                       VkBufferUsageFlags usage, VkMemoryPropertyFlags liked)
{
    VkMemoryRequirements needs;
    VkBuffer handle;

    *buffer = (struct fg_vk_buffer){};
    if (device->CreateBuffer(device->handle,
                             FG_VK(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), nullptr,
                             &handle))
        return false;
    device->GetBufferMemoryRequirements(device->handle, handle, &needs);
    *buffer = (struct fg_vk_buffer){handle, allocate(device, &needs, MAPPABLE | liked), size, nullptr};
    if (!buffer->memory)
        buffer->memory = allocate(device, &needs, MAPPABLE);
    if (buffer->memory && !device->BindBufferMemory(device->handle, handle, buffer->memory, 0) &&
        !device->MapMemory(device->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped))
        return true;
    fg_vk_buffer_finish(device, buffer);
    return false;
}

void fg_vk_buffer_finish(const struct fg_vk_device *device, struct fg_vk_buffer *buffer)
{
    device->DestroyBuffer(device->handle, buffer->handle, nullptr);
    device->FreeMemory(device->handle, buffer->memory, nullptr);
    *buffer = (struct fg_vk_buffer){};
}
