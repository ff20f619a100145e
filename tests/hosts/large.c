/*
 * large WIDTH HEIGHT THREADS SECONDS
 *
 * A game for the benchmark, at 144 FPS. Every twentieth of its extra threads wakes at that rate too, and the rest
 * sleep. After a warm-up it prints the mean and the longest µs in the swap, the CPU µs a frame of all threads, and its
 * peak KiB.
 */
#include "tests/hosts/stage.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FPS = 144, WARM_UP_FRAMES = 2 * FPS };

static void *idle(void *wakes)
{
    while (wakes)
        sleep_ms(1000 / (double)FPS);
    pause();
    return nullptr;
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    CHECK(argc == 5);
    const struct stage stage = stage_open((struct stage_options){.width = (int)strtol(argv[1], nullptr, 10),
                                                                 .height = (int)strtol(argv[2], nullptr, 10)});
    const long frames = strtol(argv[4], nullptr, 10) * FPS;
    double sum = 0;
    double longest = 0;
    double cpu_before = 0;
    struct rusage usage;
    pthread_t thread;

    for (long i = strtol(argv[3], nullptr, 10); i > 0; i--)
        CHECK(!pthread_create(&thread, nullptr, idle, i % 20 ? nullptr : argv));
    for (long frame = -WARM_UP_FRAMES; frame < frames; frame++) {
        if (!frame) {
            sum = longest = 0;
            cpu_before = cpu_seconds();
        }
        draw_scene();
        const double before = seconds();
        CHECK(eglSwapBuffers(stage.display, stage.surface));
        const double took = seconds() - before;
        sum += took;
        longest = took > longest ? took : longest;
        glFinish();
        sleep_ms(1000 / (double)FPS);
    }
    getrusage(RUSAGE_SELF, &usage);
    printf("%.1f %.1f %.1f %ld\n", sum / (double)frames * 1e6, longest * 1e6,
           (cpu_seconds() - cpu_before) / (double)frames * 1e6, usage.ru_maxrss);
    return 0;
}
