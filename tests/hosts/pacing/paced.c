/*
 * paced gl|vulkan FRAMES PATTERN [windows|together|threads]
 *
 * Works for the ms of the comma-separated PATTERN before each present, by spinning, or asleep if they are negative.
 * The last word adds a window: on the same thread, in the same present, or on a thread of its own. For each frame of
 * the first it prints when the present returned and the CPU time that the thread spent in it, both in µs.
 */
#include "tests/hosts/stage.h"
#include "tests/hosts/vulkan/theatre.h"

#include <pthread.h>
#include <sys/prctl.h>

enum { OWN_SLACK_NS = 60000 };

static long frames;
static char *pattern;
static const char *arrangement;
static struct row {
    double returned, cpu;
} *rows;

static double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void work(char **cursor)
{
    const double ms = strtod(*cursor, cursor);

    *cursor = **cursor ? *cursor + 1 : pattern;
    sleep_ms(-ms);
    for (const double until = seconds() + ms / 1000; seconds() < until;)
        continue;
}

static void note(long frame, double cpu_before)
{
    rows[frame].returned = seconds();
    rows[frame].cpu = cpu_seconds() - cpu_before;
}

static void *play_second_window(void *unused)
{
    const struct stage stage = stage_open((struct stage_options){});

    for (long frame = 0; frame < frames; frame++)
        stage_frame(&stage);
    return unused;
}

static void play_gl(void)
{
    const bool has_two = !strcmp(arrangement, "windows");
    const bool has_thread = !strcmp(arrangement, "threads");
    const struct stage second = has_two ? stage_open((struct stage_options){}) : (struct stage){};
    const struct stage stage = stage_open((struct stage_options){});
    char *cursor = pattern;
    pthread_t thread = 0;

    CHECK(!has_thread || !pthread_create(&thread, nullptr, play_second_window, nullptr));
    for (long frame = 0; frame < frames; frame++) {
        draw_scene();
        work(&cursor);
        const double cpu_before = cpu_seconds();
        CHECK(eglSwapBuffers(stage.display, stage.surface));
        note(frame, cpu_before);
        glFinish();
        if (has_two) {
            stage_use(&second, second.context);
            stage_frame(&second);
            stage_use(&stage, stage.context);
        }
    }
    CHECK(!has_thread || !pthread_join(thread, nullptr));
}

static void present_together(const struct window *a, const struct window *b)
{
    VK(vkQueuePresentKHR(a->theatre->queues[0],
                         INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = 2,
                              .pWaitSemaphores = (VkSemaphore[]){a->drawn[a->image], b->drawn[b->image]},
                              .swapchainCount = 2, .pSwapchains = (VkSwapchainKHR[]){a->swapchain, b->swapchain},
                              .pImageIndices = (uint32_t[]){a->image, b->image})));
}

static void play_vulkan(void)
{
    const bool is_together = !strcmp(arrangement, "together");
    const int count = *arrangement ? 2 : 1;
    struct theatre theatre = theatre_open(nullptr);
    struct window windows[2];
    char *cursor = pattern;

    for (int i = 0; i < count; i++) {
        windows[i] = window_open(&theatre);
        window_renew(&windows[i]);
    }
    for (long frame = 0; frame < frames; frame++) {
        for (int i = 0; i < count; i++)
            window_draw(&windows[i], false);
        work(&cursor);
        const double cpu_before = cpu_seconds();
        if (is_together)
            present_together(&windows[0], &windows[1]);
        else
            VK(window_present(&windows[0], theatre.queues[0]));
        note(frame, cpu_before);
        if (count == 2 && !is_together)
            VK(window_present(&windows[1], theatre.queues[0]));
    }
    for (int i = 0; i < count; i++)
        window_close(&windows[i]);
    theatre_close(&theatre);
}

int main(int argc, char **argv)
{
    CHECK(argc > 3);
    frames = strtol(argv[2], nullptr, 10);
    pattern = argv[3];
    arrangement = argc > 4 ? argv[4] : "";
    rows = calloc((size_t)frames, sizeof *rows);
    CHECK(rows && !prctl(PR_SET_TIMERSLACK, (long)OWN_SLACK_NS));
    const int slack_ns = prctl(PR_GET_TIMERSLACK); /* a real-time thread has none */
    (strcmp(argv[1], "gl") ? play_vulkan : play_gl)();
    CHECK(prctl(PR_GET_TIMERSLACK) == slack_ns);
    for (long frame = 0; frame < frames; frame++)
        printf("%.3f %.3f\n", rows[frame].returned * 1e6, rows[frame].cpu * 1e6);
    return 0;
}
