/*
 * Which queue a binary semaphore's pending signal was submitted to. A draw on that same queue comes after it anyway,
 * and need not wait for it, which costs a driver more than the rest of the draw. Any thread; no lock.
 *
 * It may forget, which only costs that wait. Zeroed storage knows of none.
 */
#pragma once

#include "overlay/vulkan/layer.h"

enum { FG_VK_SIGNAL_BITS = 6 };

struct fg_vk_signals {
    _Atomic uint64_t marks[1 << FG_VK_SIGNAL_BITS];
};

static inline _Atomic uint64_t *fg_vk_signal_place(struct fg_vk_signals *signals, VkSemaphore semaphore)
{
    return &signals->marks[(uint64_t)semaphore * UINT64_C(0x9e3779b97f4a7c15) >> (64 - FG_VK_SIGNAL_BITS)];
}

static inline uint64_t fg_vk_signal_mark(VkSemaphore semaphore, VkQueue queue)
{
    return (uint64_t)semaphore + (uintptr_t)queue * UINT64_C(0xd6e8feb86659fd93);
}

static inline void fg_vk_note_signal(struct fg_vk_signals *signals, VkSemaphore semaphore, VkQueue queue)
{
    atomic_store_explicit(fg_vk_signal_place(signals, semaphore), fg_vk_signal_mark(semaphore, queue),
                          memory_order_relaxed);
}

/* Something waits for it, which uses its signal up, or it is to be signalled by no queue. */
static inline void fg_vk_note_wait(struct fg_vk_signals *signals, VkSemaphore semaphore)
{
    atomic_store_explicit(fg_vk_signal_place(signals, semaphore), 0, memory_order_relaxed);
}

/* Notes a present's waits. Returns whether all their signals were submitted to its own queue. */
static inline bool fg_vk_note_present(struct fg_vk_signals *signals, VkQueue queue, const VkPresentInfoKHR *info)
{
    bool in_order = true;

    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++) {
        VkSemaphore semaphore = info->pWaitSemaphores[i];
        in_order &= atomic_load_explicit(fg_vk_signal_place(signals, semaphore), memory_order_relaxed) ==
                    fg_vk_signal_mark(semaphore, queue);
        fg_vk_note_wait(signals, semaphore);
    }
    return in_order;
}
