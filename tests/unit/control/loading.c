#include "collector/loading.h"
#include "tests/unit/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool is_loading, is_over;

static void *load_on_and_on(void *unused)
{
    while (!is_over) {
        fg_loading_begin();
        is_loading = true;
        usleep(200);
        is_loading = false;
        fg_loading_end();
    }
    return unused;
}

static void no_child_is_forked_in_the_middle_of_a_load(void **state)
{
    pthread_t thread;

    assert_int_equal(pthread_create(&thread, nullptr, load_on_and_on, nullptr), 0);
    for (int round = 0; round < 30; round++) {
        int status;
        const pid_t child = fork();
        if (!child) {
            fg_loading_begin(); /* which would hang if the child took its own fork to be under way */
            _exit(is_loading);
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    is_over = true;
    pthread_join(thread, nullptr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_child_is_forked_in_the_middle_of_a_load)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
