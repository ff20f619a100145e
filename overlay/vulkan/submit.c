#include "overlay/vulkan/submit.h"

#include "overlay/vulkan/device.h"

#include <string.h>

#define UNTIMEABLE "the game submits protected work, or to a group of GPUs"

/* One submit's copy: its batches, their brackets and their longer lists of command buffers. */
struct copy {
    struct fg_vk_device *device;
    struct fg_vk_queue *queue;
    uint32_t timed; /* batches that have commands */
    void *batches, *commands;
    struct fg_vk_bracket *brackets;
    alignas(max_align_t) char room[2048]; /* enough for nearly every submit */
};

static void count_submit(void)
{
    if (fg_vk_link->streams.counters_on)
        fg_vk_link->streams.calls[FG_API_VULKAN].submits++;
}

/* Whether this queue's work is to be timed. Queues that only copy or code video cannot reset a query. */
static bool is_timed(struct copy *copy, VkQueue handle)
{
    struct fg_vk_timer *timer = &copy->device->timer;

    copy->timed = 0;
    if (!atomic_load_explicit(&timer->on, memory_order_relaxed) || fg_vk_link->state != FG_RUNNING)
        return false;
    copy->queue = fg_vk_queue_of(copy->device, handle);
    if (copy->queue && !(copy->queue->properties.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
        return false;
    if (copy->queue && copy->queue->properties.timestampValidBits && !copy->device->grouped)
        return true;
    fg_vk_timer_fault(timer, copy->device->grouped ? UNTIMEABLE : "a queue that the game uses has no timestamps");
    return false;
}

/* Finds room and takes the brackets. The sizes are in bytes. */
static bool prepare(struct copy *copy, bool timeable, size_t batches_size, size_t commands_size)
{
    const size_t brackets_size = copy->timed * sizeof *copy->brackets;
    const size_t size = batches_size + brackets_size + commands_size;

    if (!copy->timed)
        return false;
    char *room = timeable && size > sizeof copy->room ? malloc(size) : copy->room;
    if (!timeable || !room) {
        fg_vk_timer_fault(&copy->device->timer, timeable ? "memory ran out" : UNTIMEABLE);
        return false;
    }
    copy->batches = room;
    copy->brackets = (void *)(room + batches_size);
    copy->commands = room + batches_size + brackets_size;
    if (fg_vk_timer_take(copy->device, copy->queue, copy->brackets, copy->timed))
        return true;
    if (room != copy->room)
        free(room);
    return false;
}

static VkResult conclude(struct copy *copy, VkResult result)
{
    if (result != VK_SUCCESS)
        fg_vk_timer_give_back(copy->device, copy->queue, copy->timed);
    if (copy->batches != copy->room)
        free(copy->batches);
    return result;
}

/* The one has a mask for each command buffer, and the other allows only protected ones. */
static bool can_be_lengthened(const VkSubmitInfo *batch)
{
    const VkProtectedSubmitInfo *protection = fg_vk_find(batch->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);

    return !fg_vk_find(batch->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) &&
           !(protection && protection->protectedSubmit);
}

static void note_semaphores(struct fg_vk_signals *signals, VkQueue queue, uint32_t count, const VkSubmitInfo *batches)
{
    for (const VkSubmitInfo *batch = batches; count--; batch++) {
        for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++)
            fg_vk_note_wait(signals, batch->pWaitSemaphores[i]);
        for (uint32_t i = 0; i < batch->signalSemaphoreCount; i++)
            fg_vk_note_signal(signals, batch->pSignalSemaphores[i], queue);
    }
}

FG_HOT VkResult fg_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    struct copy copy;
    size_t command_count = 0;
    bool timeable = true;

    copy.device = fg_vk_device_of(queue);
    count_submit();
    note_semaphores(&copy.device->signals, queue, count, batches);
    for (uint32_t i = 0, end = is_timed(&copy, queue) ? count : 0; i < end; i++) {
        copy.timed += batches[i].commandBufferCount > 0;
        command_count += batches[i].commandBufferCount + 2;
        timeable &= !batches[i].commandBufferCount || can_be_lengthened(&batches[i]);
    }
    if (!prepare(&copy, timeable, count * sizeof *batches, command_count * sizeof(VkCommandBuffer)))
        return copy.device->QueueSubmit(queue, count, batches, fence);

    VkSubmitInfo *longer = memcpy(copy.batches, batches, count * sizeof *batches);
    VkCommandBuffer *next = copy.commands;
    const struct fg_vk_bracket *bracket = copy.brackets;
    for (uint32_t i = 0; i < count; i++) {
        if (!batches[i].commandBufferCount)
            continue;
        longer[i].commandBufferCount += 2;
        longer[i].pCommandBuffers = next;
        *next++ = bracket->before;
        next = mempcpy(next, batches[i].pCommandBuffers, batches[i].commandBufferCount * sizeof(VkCommandBuffer));
        *next++ = bracket++->after;
    }
    return conclude(&copy, copy.device->QueueSubmit(queue, count, longer, fence));
}

static void note_semaphores2(struct fg_vk_signals *signals, VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches)
{
    for (const VkSubmitInfo2 *batch = batches; count--; batch++) {
        for (uint32_t i = 0; i < batch->waitSemaphoreInfoCount; i++)
            fg_vk_note_wait(signals, batch->pWaitSemaphoreInfos[i].semaphore);
        for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
            fg_vk_note_signal(signals, batch->pSignalSemaphoreInfos[i].semaphore, queue);
    }
}

static VkResult submit2(struct fg_vk_device *device, PFN_vkQueueSubmit2 submit, VkQueue queue, uint32_t count,
                        const VkSubmitInfo2 *batches, VkFence fence)
{
    struct copy copy;
    size_t command_count = 0;
    bool timeable = true;

    copy.device = device;
    count_submit();
    note_semaphores2(&device->signals, queue, count, batches);
    for (uint32_t i = 0, end = is_timed(&copy, queue) ? count : 0; i < end; i++) {
        copy.timed += batches[i].commandBufferInfoCount > 0;
        command_count += batches[i].commandBufferInfoCount + 2;
        timeable &= !(batches[i].flags & VK_SUBMIT_PROTECTED_BIT);
    }
    if (!prepare(&copy, timeable, count * sizeof *batches, command_count * sizeof(VkCommandBufferSubmitInfo)))
        return submit(queue, count, batches, fence);

    VkSubmitInfo2 *longer = memcpy(copy.batches, batches, count * sizeof *batches);
    VkCommandBufferSubmitInfo *next = copy.commands;
    const struct fg_vk_bracket *bracket = copy.brackets;
    for (uint32_t i = 0; i < count; i++) {
        if (!batches[i].commandBufferInfoCount)
            continue;
        longer[i].commandBufferInfoCount += 2;
        longer[i].pCommandBufferInfos = next;
        *next++ = *FG_VK(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = bracket->before);
        next = mempcpy(next, batches[i].pCommandBufferInfos, batches[i].commandBufferInfoCount * sizeof *next);
        *next++ = *FG_VK(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = bracket++->after);
    }
    return conclude(&copy, submit(queue, count, longer, fence));
}

FG_HOT VkResult fg_vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    struct fg_vk_device *device = fg_vk_device_of(queue);
    return submit2(device, device->QueueSubmit2, queue, count, batches, fence);
}

FG_HOT VkResult fg_vkQueueSubmit2KHR(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    struct fg_vk_device *device = fg_vk_device_of(queue);
    return submit2(device, device->QueueSubmit2KHR, queue, count, batches, fence);
}
