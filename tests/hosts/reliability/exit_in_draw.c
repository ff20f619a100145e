/* Another thread calls exit(42) while the overlay is in the driver. The game's exit handler must come after that. */
#include "tests/hosts/stage.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

static _Atomic bool is_drawing;

static void *leave(void *)
{
    exit(42);
}

static void check_and_end(void)
{
    _exit(is_drawing ? 1 : 42);
}

/* With gpu_counters, the renderer takes memory in its first turn. */
void *calloc(size_t count, size_t size)
{
    static bool has_left;
    void *libc_calloc(size_t, size_t) __asm__("__libc_calloc");
    struct dl_find_object caller;
    pthread_t thread;

    if (gettid() == getpid() && !has_left && !_dl_find_object(__builtin_return_address(0), &caller) &&
        strstr(caller.dlfo_link_map->l_name, "libframeglass-gl")) {
        has_left = is_drawing = true;
        CHECK(!pthread_create(&thread, nullptr, leave, nullptr));
        sleep_ms(200);
        is_drawing = false;
    }
    return libc_calloc(count, size);
}

int main(void)
{
    const struct stage stage = stage_open((struct stage_options){});

    atexit(check_and_end);
    for (const double end = seconds() + 20; seconds() < end; sleep_ms(2))
        stage_frame(&stage);
    _exit(2);
}
