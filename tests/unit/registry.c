#include "overlay/vulkan/registry.h"
#include "tests/unit/support.h"

#include <pthread.h>

enum { THREADS = 3, ROUNDS = 20000 };

static struct fg_vk_registry registry;
static atomic_int wrong_answers;

static void *come_and_go(void *first_key)
{
    for (uint64_t key = *(uint64_t *)first_key, round = 0; round < ROUNDS; round++, key += THREADS) {
        wrong_answers += !fg_vk_registry_add(&registry, key, first_key);
        wrong_answers += fg_vk_registry_find(&registry, key) != first_key;
        wrong_answers += fg_vk_registry_remove(&registry, key) != first_key;
        wrong_answers += fg_vk_registry_find(&registry, key) || fg_vk_registry_find(&registry, 0);
    }
    return nullptr;
}

static void threads_find_their_own_values_and_entries_are_reused(void **state)
{
    uint64_t first_keys[THREADS] = {1, 2, 3};
    pthread_t threads[THREADS];
    int entries = 0;

    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, come_and_go, &first_keys[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    for (const struct fg_vk_entry *entry = registry.first; entry; entry = entry->next)
        entries++;
    assert_int_equal(wrong_answers, 0);
    assert_in_range(entries, 1, 4 * THREADS);
    assert_null(fg_vk_registry_remove(&registry, 0));
    fg_vk_registry_finish(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_find_their_own_values_and_entries_are_reused)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
