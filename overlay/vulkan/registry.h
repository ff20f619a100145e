/*
 * Finds our state by a handle, with no lock. Any thread; a key is not looked up while it is added or removed, as Vulkan
 * demands of the game. Entries are never freed, so their number is the most that were in use at once.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct fg_vk_entry {
    _Atomic uint64_t key; /* 0 if unused */
    void *_Atomic value;
    struct fg_vk_entry *next;
};

/* Zeroed storage is empty. */
struct fg_vk_registry {
    struct fg_vk_entry *_Atomic first;
};

/* The loader's table, which an instance shares with its physical devices, and a device with its queues. */
static inline uint64_t fg_vk_dispatch_key(const void *handle)
{
    return handle ? *(const uintptr_t *)handle : 0;
}

/* nullptr if there is none, as for the key 0. */
static inline void *fg_vk_registry_find(const struct fg_vk_registry *registry, uint64_t key)
{
    for (const struct fg_vk_entry *entry = registry->first; entry && key; entry = entry->next)
        if (entry->key == key)
            return entry->value;
    return nullptr;
}

/* False if memory ran out. */
bool fg_vk_registry_add(struct fg_vk_registry *registry, uint64_t key, void *value);

/* Returns the value, or nullptr if there is none. */
void *fg_vk_registry_remove(struct fg_vk_registry *registry, uint64_t key);

/* Frees the entries, but not their values, once no thread can use the registry. */
void fg_vk_registry_finish(struct fg_vk_registry *registry);
