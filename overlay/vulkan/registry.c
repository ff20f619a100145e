#include "overlay/vulkan/registry.h"

#include "overlay/vulkan/reserve.h"

bool fg_vk_registry_add(struct fg_vk_registry *registry, uint64_t key, void *value)
{
    struct fg_vk_entry *entry;

    for (entry = registry->first; entry; entry = entry->next) {
        if (atomic_compare_exchange_strong(&entry->value, &(void *){nullptr}, value)) {
            entry->key = key;
            return true;
        }
    }
    entry = fg_vk_reserve_take(sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct fg_vk_entry){key, value, registry->first};
    while (!atomic_compare_exchange_weak(&registry->first, &entry->next, entry))
        continue;
    return true;
}

void *fg_vk_registry_remove(struct fg_vk_registry *registry, uint64_t key)
{
    for (struct fg_vk_entry *entry = registry->first; entry && key; entry = entry->next) {
        if (entry->key == key) {
            entry->key = 0;
            return atomic_exchange(&entry->value, nullptr);
        }
    }
    return nullptr;
}

void fg_vk_registry_finish(struct fg_vk_registry *registry)
{
    for (struct fg_vk_entry *entry; (entry = registry->first); fg_vk_reserve_release(entry))
        registry->first = entry->next;
}
