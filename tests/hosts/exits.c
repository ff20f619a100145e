/* exits MS: calls exit(42) after MS while another thread still swaps. Built against a real EGL and against the mock. */
#include "tests/hosts/stage.h"

#include <pthread.h>
#include <semaphore.h>

static sem_t swapping;

static void *swap_for_ever(void *unused)
{
#ifdef MOCK
    const struct stage stage = {.surface = &swapping};
#else
    const struct stage stage = stage_open((struct stage_options){0});
#endif
    for (long frame = 0; eglSwapBuffers(stage.display, stage.surface); frame++) {
        if (!frame)
            sem_post(&swapping);
        sleep_ms(0.1);
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    CHECK(argc > 1 && !sem_init(&swapping, 0, 0) && !pthread_create(&thread, NULL, swap_for_ever, NULL));
    sem_wait(&swapping);
    sleep_ms(strtod(argv[1], NULL));
    exit(42);
}
