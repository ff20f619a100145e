#include "overlay/vulkan/timer.h"

#include "collector/clock.h"
#include "overlay/vulkan/buffer.h"
#include "overlay/vulkan/device.h"

#define NOT_YET UINT64_MAX
#define LONGEST_BATCH_NS (600 * FG_SECOND) /* past that, the clock has jumped */

enum {
    SLOT_LIMIT = 1024, /* batches that one queue can have running */
    REST_EPOCHS = 6,   /* by then the game has seen a later fence, and so has a validation layer */
    RESTING_LIMIT = 256,
};

struct fg_vk_queue_timer {
    VkCommandPool pool;
    VkQueryPool queries;
    struct fg_vk_buffer results; /* two timestamps for each slot */
    uint64_t tick_mask;

    uint64_t epoch; /* of the batch that finished last */
    int64_t epoch_ns;

    uint32_t recorded; /* slots that have their brackets */
    uint32_t first, running, free_count;
    uint32_t resting;           /* finished slots, which lie before `first` in the ring */
    uint16_t order[SLOT_LIMIT]; /* a ring of the running slots */
    uint16_t free[SLOT_LIMIT];  /* a stack, so that few are ever recorded */
    struct {
        struct fg_vk_bracket bracket;
        uint64_t epoch;
    } slots[SLOT_LIMIT];
};

void fg_vk_timer_init(struct fg_vk_timer *timer, const VkPhysicalDeviceProperties *gpu)
{
    timer->period_ns = gpu->limits.timestampPeriod;
    timer->is_software = gpu->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    timer->rests =
        gpu->vendorID == FG_VENDOR_INTEL; /* Intel's driver gives such a command buffer a system call of its own */
    timer->untimed = fg_vk_link->times_gpu ? nullptr : FG_REASON_TIMING_OFF;
    pthread_mutex_init(&timer->lock, nullptr);
    timer->epochs[0].own.faults = 1; /* what comes before the first present is not timed */
}

void fg_vk_queue_timer_destroy(const struct fg_vk_device *device, struct fg_vk_queue_timer *timer)
{
    if (!timer)
        return;
    device->DestroyCommandPool(device->handle, timer->pool, nullptr);
    device->DestroyQueryPool(device->handle, timer->queries, nullptr);
    fg_vk_buffer_finish(device, &timer->results);
    free(timer);
}

/* What could not be created is left null, and not tried again. */
FG_COLD static struct fg_vk_queue_timer *create(const struct fg_vk_device *device, const struct fg_vk_queue *queue)
{
    const VkQueryPoolCreateInfo *info = FG_VK(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
                                              .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 3 * SLOT_LIMIT);
    struct fg_vk_queue_timer *timer = calloc(1, sizeof *timer);
    VkQueryPool queries;

    if (!timer || device->CreateQueryPool(device->handle, info, nullptr, &queries))
        return timer;
    timer->queries = queries;
    timer->tick_mask = UINT64_MAX >> (64 - FG_MIN(queue->properties.timestampValidBits, 64));
    if (fg_vk_buffer_init(device, &timer->results, sizeof(uint64_t[SLOT_LIMIT][2]), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                          VK_MEMORY_PROPERTY_HOST_CACHED_BIT))
        timer->pool = fg_vk_create_command_pool(device, queue->family);
    return timer;
}

/*
 * Both timestamps are at the bottom of the pipe. The first is thus taken when earlier work has finished and the batch's
 * semaphores have been signalled, so that no time is counted twice and no waiting is.
 */
FG_COLD static bool record_slot(const struct fg_vk_device *device, struct fg_vk_queue_timer *timer)
{
    const VkCommandBufferBeginInfo *begin =
        FG_VK(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
              .flags = device->timer.rests ? 0 : VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    const uint32_t slot = timer->recorded;
    const VkBufferMemoryBarrier *written =
        FG_VK(VkBufferMemoryBarrier, BUFFER_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
              .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
              .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
              .buffer = timer->results.handle, .offset = slot * sizeof(uint64_t[2]), .size = sizeof(uint64_t[2]));

    if (slot == SLOT_LIMIT)
        return false;
    VkCommandBuffer before = fg_vk_allocate_commands(device, timer->pool);
    VkCommandBuffer after = before ? fg_vk_allocate_commands(device, timer->pool) : nullptr;
    if (!after || device->BeginCommandBuffer(before, begin))
        return false;
    device->CmdResetQueryPool(before, timer->queries, 2 * slot, 2);
    device->CmdWriteTimestamp(before, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->queries, 2 * slot);
    if (device->timer.is_software) { /* Mesa 22 takes a timestamp only at its next flush, which a second one brings */
        device->CmdResetQueryPool(before, timer->queries, 2 * SLOT_LIMIT + slot, 1);
        device->CmdWriteTimestamp(before, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->queries, 2 * SLOT_LIMIT + slot);
    }
    if (device->EndCommandBuffer(before) || device->BeginCommandBuffer(after, begin))
        return false;
    device->CmdWriteTimestamp(after, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->queries, 2 * slot + 1);
    device->CmdCopyQueryPoolResults(after, timer->queries, 2 * slot, 2, written->buffer, written->offset,
                                    sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    device->CmdPipelineBarrier(after, VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 1, written,
                               0, nullptr);
    if (device->EndCommandBuffer(after))
        return false;
    timer->slots[slot].bracket = (struct fg_vk_bracket){before, after};
    timer->free[timer->free_count++] = (uint16_t)timer->recorded++;
    return true;
}

static _Atomic uint64_t *results_of(const struct fg_vk_queue_timer *timer, uint32_t slot)
{
    return (_Atomic uint64_t *)timer->results.mapped + 2 * (size_t)slot;
}

static struct fg_vk_epoch *epoch_at(struct fg_vk_timer *timer, uint64_t number)
{
    return &timer->epochs[number % FG_VK_EPOCH_LIMIT];
}

static void fault(struct fg_vk_timer *timer, uint64_t epoch, const char *why)
{
    epoch_at(timer, epoch)->own.faults = 1;
    timer->untimed = why;
}

static void add_batch(struct fg_vk_device *device, struct fg_vk_queue_timer *queue, uint64_t number, uint64_t ticks)
{
    struct fg_vk_epoch *epoch = epoch_at(&device->timer, number);
    const double ns = (double)ticks * device->timer.period_ns;

    if (number < device->timer.complete)
        return; /* it was given up on */
    epoch->running--;
    if (ns > (double)LONGEST_BATCH_NS) {
        fault(&device->timer, number, "the driver's timestamps run backwards");
        return;
    }
    queue->epoch_ns = (queue->epoch == number ? queue->epoch_ns : 0) + (int64_t)ns;
    queue->epoch = number;
    epoch->own.all_ns += (int64_t)ns;
    epoch->own.busiest_ns = FG_MAX(epoch->own.busiest_ns, queue->epoch_ns);
}

/* Intel's GPUs copy a timestamp in two halves, the upper one last. */
static bool has_come(uint64_t timestamp)
{
    return timestamp >> 32 != NOT_YET >> 32;
}

static void poll_queue(struct fg_vk_device *device, struct fg_vk_queue_timer *timer)
{
    for (; timer->running; timer->running--, timer->first++) {
        const uint16_t slot = timer->order[timer->first % SLOT_LIMIT];
        const uint64_t end = results_of(timer, slot)[1];
        const uint64_t begin = results_of(timer, slot)[0];
        if (!has_come(begin) || !has_come(end))
            break;
        add_batch(device, timer, timer->slots[slot].epoch, (end - begin) & timer->tick_mask);
        timer->resting++;
    }
    /* A bracket has surely finished once a later one has written its timestamps. */
    for (; timer->resting > device->timer.rests; timer->resting--) {
        const uint16_t slot = timer->order[(timer->first - timer->resting) % SLOT_LIMIT];
        if (device->timer.rests && device->timer.open - timer->slots[slot].epoch < REST_EPOCHS &&
            timer->resting < RESTING_LIMIT)
            break;
        timer->free[timer->free_count++] = slot;
    }
}

static void complete_epoch(struct fg_vk_timer *timer)
{
    const struct fg_vk_totals earlier = epoch_at(timer, timer->complete - 1)->totals;
    struct fg_vk_epoch *epoch = epoch_at(timer, timer->complete);

    if (epoch->running)
        fault(timer, timer->complete, "a submit has not finished for many frames");
    epoch->totals =
        (struct fg_vk_totals){earlier.all_ns + epoch->own.all_ns, earlier.busiest_ns + epoch->own.busiest_ns,
                              earlier.faults + epoch->own.faults};
    if (!epoch->own.faults)
        timer->untimed = nullptr;
    timer->complete++;
}

static void poll_device(struct fg_vk_device *device)
{
    struct fg_vk_timer *timer = &device->timer;

    for (const struct fg_vk_entry *entry = device->queues.first; entry; entry = entry->next) {
        const struct fg_vk_queue *queue = entry->value;
        if (queue->timer)
            poll_queue(device, queue->timer);
    }
    while (timer->complete < timer->open &&
           (!epoch_at(timer, timer->complete)->running || timer->open - timer->complete > FG_VK_EPOCH_LIMIT / 2))
        complete_epoch(timer);
}

static bool have_free_slots(struct fg_vk_device *device, struct fg_vk_queue *queue, uint32_t count)
{
    if (!queue->timer)
        queue->timer = create(device, queue);
    if (!queue->timer)
        return false;
    if (queue->timer->free_count < count)
        poll_queue(device, queue->timer);
    while (queue->timer->free_count < count)
        if (!record_slot(device, queue->timer))
            return false;
    return true;
}

FG_HOT bool fg_vk_timer_take(struct fg_vk_device *device, struct fg_vk_queue *queue, struct fg_vk_bracket *brackets,
                             uint32_t count)
{
    pthread_mutex_lock(&device->timer.lock);
    const bool taken = have_free_slots(device, queue, count);
    struct fg_vk_queue_timer *timer = queue->timer;

    for (uint32_t i = 0; taken && i < count; i++) {
        const uint16_t slot = timer->free[--timer->free_count];
        atomic_store_explicit(&results_of(timer, slot)[0], NOT_YET, memory_order_relaxed);
        atomic_store_explicit(&results_of(timer, slot)[1], NOT_YET, memory_order_relaxed);
        timer->order[(timer->first + timer->running++) % SLOT_LIMIT] = slot;
        timer->slots[slot].epoch = device->timer.open;
        brackets[i] = timer->slots[slot].bracket;
    }
    if (taken)
        epoch_at(&device->timer, device->timer.open)->running += count;
    else
        fault(&device->timer, device->timer.open, "there is no room for more timestamps");
    pthread_mutex_unlock(&device->timer.lock);
    return taken;
}

void fg_vk_timer_give_back(struct fg_vk_device *device, struct fg_vk_queue *queue, uint32_t count)
{
    struct fg_vk_queue_timer *timer = queue->timer;

    pthread_mutex_lock(&device->timer.lock);
    for (; count && timer->running; count--) {
        const uint16_t slot = timer->order[(timer->first + --timer->running) % SLOT_LIMIT];
        add_batch(device, timer, timer->slots[slot].epoch, 0);
        timer->free[timer->free_count++] = slot;
    }
    pthread_mutex_unlock(&device->timer.lock);
}

void fg_vk_timer_fault(struct fg_vk_timer *timer, const char *why)
{
    pthread_mutex_lock(&timer->lock);
    fault(timer, timer->open, why);
    pthread_mutex_unlock(&timer->lock);
}

void fg_vk_timer_poll(struct fg_vk_device *device)
{
    pthread_mutex_lock(&device->timer.lock);
    poll_device(device);
    pthread_mutex_unlock(&device->timer.lock);
}

FG_HOT uint64_t fg_vk_timer_end_epoch(struct fg_vk_device *device)
{
    struct fg_vk_timer *timer = &device->timer;

    pthread_mutex_lock(&timer->lock);
    const uint64_t ended = timer->open++;
    *epoch_at(timer, timer->open) = (struct fg_vk_epoch){.own.faults = !fg_vk_link->times_gpu};
    poll_device(device);
    atomic_store_explicit(&timer->on, fg_vk_link->times_gpu, memory_order_relaxed);
    pthread_mutex_unlock(&timer->lock);
    return ended;
}

FG_HOT enum fg_vk_news fg_vk_timer_totals(struct fg_vk_timer *timer, uint64_t epoch, struct fg_vk_totals *totals)
{
    enum fg_vk_news news = FG_VK_PENDING;

    pthread_mutex_lock(&timer->lock);
    if (epoch < timer->complete)
        news = timer->open - epoch < FG_VK_EPOCH_LIMIT ? FG_VK_KNOWN : FG_VK_FORGOTTEN;
    *totals = epoch_at(timer, epoch)->totals;
    pthread_mutex_unlock(&timer->lock);
    return news;
}
