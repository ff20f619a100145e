/* exits MS: calls exit(42) after MS while another thread still swaps. Built against a real EGL and against the mock. */
#include "tests/hosts/stage.h"

#include <pthread.h>
#include <semaphore.h>

static sem_t swapping;
static pthread_t thread;
static _Atomic bool stopping;

static void *swap_for_ever(void *unused)
{
#ifdef MOCK
    const struct stage stage = {.surface = &swapping};
#else
    const struct stage stage = stage_open((struct stage_options){});
#endif
    for (long frame = 0; !stopping && eglSwapBuffers(stage.display, stage.surface); frame++) {
        if (!frame)
            sem_post(&swapping);
        sleep_ms(0.1);
    }
    return unused;
}

#ifndef MOCK
/* Runs after the overlay's handler. A real EGL crashes by itself if it is torn down under a swap. */
static void stop_swapping(void)
{
    stopping = true;
    pthread_join(thread, nullptr);
}
#endif

int main(int argc, char **argv)
{
#ifndef MOCK
    stage_open((struct stage_options){}); /* the driver's own exit handlers come first, and so run last */
    atexit(stop_swapping);
#endif
    CHECK(argc > 1 && !sem_init(&swapping, 0, 0) && !pthread_create(&thread, nullptr, swap_for_ever, nullptr));
    sem_wait(&swapping);
    sleep_ms(strtod(argv[1], nullptr));
    exit(42);
}
