/*
 * Times the game's submits on the GPU. Each batch is put between two recorded command buffers, which take timestamps
 * and copy them to mapped memory. So reading them is no call into the driver, where vkGetQueryPoolResults may wait.
 *
 * A device's presents divide its submits into epochs. Any thread; the lock is never held while a driver could wait.
 */
#pragma once

#include "overlay/vulkan/layer.h"

#include <pthread.h>

struct fg_vk_device;
struct fg_vk_queue;
struct fg_vk_queue_timer;

enum { FG_VK_EPOCH_LIMIT = 128 };

/* Added up from the first epoch. */
struct fg_vk_totals {
    int64_t all_ns;
    int64_t busiest_ns; /* of each epoch's busiest queue */
    uint32_t faults;    /* epochs with work that was not timed */
};

struct fg_vk_timer {
    float period_ns; /* of a tick */
    bool is_software;
    bool rests; /* brackets are not recorded for simultaneous use, and so rest before they are used again */

    atomic_bool on;              /* from the first present that is ours */
    const char *_Atomic untimed; /* why the latest epochs were not timed, or nullptr */

    pthread_mutex_t lock;
    uint64_t open;     /* the epoch that submits now belong to */
    uint64_t complete; /* the epochs before this have their totals */
    struct fg_vk_epoch {
        struct fg_vk_totals own, totals;
        uint32_t running; /* batches */
    } epochs[FG_VK_EPOCH_LIMIT];
};

/* A batch's two command buffers. */
struct fg_vk_bracket {
    VkCommandBuffer before, after;
};

void fg_vk_timer_init(struct fg_vk_timer *timer, const VkPhysicalDeviceProperties *gpu);

/* Once the device is idle. Accepts nullptr. */
void fg_vk_queue_timer_destroy(const struct fg_vk_device *device, struct fg_vk_queue_timer *timer);

/* Takes brackets for `count` batches, in their order. On failure it takes none, and the epoch has a fault. */
bool fg_vk_timer_take(struct fg_vk_device *device, struct fg_vk_queue *queue, struct fg_vk_bracket *brackets,
                      uint32_t count);

/* Gives back the brackets that the queue took last, since their submit failed. */
void fg_vk_timer_give_back(struct fg_vk_device *device, struct fg_vk_queue *queue, uint32_t count);

/* Work was submitted that is not timed, for a constant reason. */
void fg_vk_timer_fault(struct fg_vk_timer *timer, const char *why);

/* Reads the timestamps that have come. */
void fg_vk_timer_poll(struct fg_vk_device *device);

/* At a present: polls, ends the open epoch and returns its number. */
uint64_t fg_vk_timer_end_epoch(struct fg_vk_device *device);

enum fg_vk_news { FG_VK_PENDING, FG_VK_KNOWN, FG_VK_FORGOTTEN };

/* The totals up to and with an epoch. */
enum fg_vk_news fg_vk_timer_totals(struct fg_vk_timer *timer, uint64_t epoch, struct fg_vk_totals *totals);
