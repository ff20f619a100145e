/* vulkan SCENARIO: what games do with Vulkan. Most print how many frames each surface was given. */
#include "tests/hosts/vulkan/mock.h"
#include "tests/hosts/vulkan/theatre.h"

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>

static struct theatre theatre;

static struct window ready_window(const struct theatre *in)
{
    struct window window = window_open(in);

    window_renew(&window);
    return window;
}

static void leave(struct window *window)
{
    printf("%ld\n", window->frames);
    window_close(window);
}

static void renew(struct window *window)
{
    VkSwapchainKHR old = window_renew(window);

    VK(vkDeviceWaitIdle(window->theatre->device));
    vkDestroySwapchainKHR(window->theatre->device, old, nullptr);
}

/* Over several pictures. */
static void check_every_frame(struct window *window)
{
    window_await_hud(window);
    for (int i = 0; i < IMAGE_LIMIT; i++)
        window_frame(window);
    for (const double end = seconds() + 1.2; seconds() < end; sleep_ms(2))
        CHECK(is_panel(window_look(window)));
}

static void plain(void)
{
    struct window window = ready_window(&theatre);

    check_every_frame(&window);
    leave(&window);
}

/* Prints the panel's width too, or 0. */
static void brief(void)
{
    struct window window = ready_window(&theatre);

    for (int i = 0; i < 150; i++, sleep_ms(4))
        window_frame(&window);
    const int width = window_look(&window).width;
    leave(&window);
    printf("%d\n", width);
}

static void no_attachment_usage(void)
{
    struct window window = window_open(&theatre);
    VkImage alias;

    window.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    window_renew(&window);
    window_await_hud(&window);
    VK(vkCreateImage(theatre.device,
                     INFO(VkImageCreateInfo, IMAGE_CREATE_INFO,
                          .pNext = INFO(VkImageSwapchainCreateInfoKHR, IMAGE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .swapchain = window.swapchain),
                          .imageType = VK_IMAGE_TYPE_2D, .format = window.format.format,
                          .extent = {window.size.width, window.size.height, 1}, .mipLevels = 1, .arrayLayers = 1,
                          .samples = VK_SAMPLE_COUNT_1_BIT, .usage = window.usage),
                     nullptr, &alias));
    vkDestroyImage(theatre.device, alias, nullptr);
    leave(&window);
}

static VkResult present_together(struct window *windows, uint32_t count, VkResult *results)
{
    enum { LIMIT = 12 };
    VkSemaphore waits[2 * LIMIT];
    VkSwapchainKHR swapchains[LIMIT];
    uint32_t images[LIMIT];

    for (uint32_t i = 0; i < count; i++) {
        waits[i] = windows[i].drawn[windows[i].image];
        swapchains[i] = windows[i].swapchain;
        images[i] = windows[i].image;
    }
    return vkQueuePresentKHR(theatre.queues[0],
                             INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = count,
                                  .pWaitSemaphores = waits, .swapchainCount = count, .pSwapchains = swapchains,
                                  .pImageIndices = images, .pResults = results));
}

static void play_together(uint32_t count)
{
    struct window *windows = calloc(count, sizeof *windows);

    for (uint32_t i = 0; i < count; i++)
        windows[i] = ready_window(&theatre);
    const double deadline = seconds() + 30;
    for (uint32_t shown = 0; shown < count; sleep_ms(2)) {
        shown = 0;
        for (uint32_t i = 0; i < count; i++)
            shown += window_draw(&windows[i], true) &&
                     is_panel(find_hud_from_top(windows[i].pixels, STAGE_WIDTH, STAGE_HEIGHT));
        VK(present_together(windows, count, nullptr));
        CHECK(seconds() < deadline);
    }
    for (uint32_t i = 0; i < count; i++)
        leave(&windows[i]);
    free(windows);
}

static void two_in_one_present(void)
{
    play_together(2);
}

static void twelve_in_one_present(void)
{
    play_together(12);
}

static void no_semaphores_and_many(void)
{
    enum { MANY = 20 };
    struct window window = ready_window(&theatre);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSemaphore many[MANY];

    for (size_t i = 0; i < MANY; i++)
        many[i] = theatre_semaphore(&theatre);
    window_await_hud(&window);
    for (uint32_t i = 0; i < 20; i++) {
        const uint32_t count = i % 2 * MANY;
        window_draw(&window, false);
        VK(vkQueueSubmit(theatre.queues[0], 1,
                         INFO(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &window.drawn[window.image], .pWaitDstStageMask = &stage,
                              .signalSemaphoreCount = count, .pSignalSemaphores = many),
                         VK_NULL_HANDLE));
        VK(vkQueueWaitIdle(theatre.queues[0]));
        VK(vkQueuePresentKHR(theatre.queues[0],
                             INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = count,
                                  .pWaitSemaphores = many, .swapchainCount = 1, .pSwapchains = &window.swapchain,
                                  .pImageIndices = &window.image)));
        VK(vkQueueWaitIdle(theatre.queues[0]));
    }
    CHECK(is_panel(window_look(&window)));
    leave(&window);
    for (size_t i = 0; i < MANY; i++)
        vkDestroySemaphore(theatre.device, many[i], nullptr);
}

/* An image that was acquired before its swapchain was retired may still be presented. */
static void retired(void)
{
    struct window window = ready_window(&theatre);

    window_await_hud(&window);
    for (int i = 0; i < 10; i++) {
        window_draw(&window, false);
        struct window earlier = window;
        window_renew(&window);
        VK(window_present(&earlier, theatre.queues[0]));
        VK(vkDeviceWaitIdle(theatre.device));
        window_frame(&window);
        vkDestroySwapchainKHR(theatre.device, earlier.swapchain, nullptr);
        CHECK(is_panel(window_look(&window)));
    }
    vkDestroySwapchainKHR(theatre.device, VK_NULL_HANDLE, nullptr);
    vkDestroySurfaceKHR(theatre.instance, VK_NULL_HANDLE, nullptr);
    leave(&window);
}

/* Down to a window that the panel does not reach into, and up to one that gets a larger panel. */
static void sizes(void)
{
    static const VkExtent2D sizes[] = {{1, 1}, {7, 700}, {100, 20}, {STAGE_WIDTH, STAGE_HEIGHT}, {800, 700}};
    struct window window = ready_window(&theatre);

    window_await_hud(&window);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        window.size = sizes[i];
        renew(&window);
        for (int frame = 0; frame < 10; frame++, sleep_ms(3))
            window_frame(&window);
    }
    for (const double deadline = seconds() + 20; window_look(&window).width != 238; sleep_ms(2))
        CHECK(seconds() < deadline);
    leave(&window);
}

/* With the mock. A swapchain that is out of date shows no frame, though another in the same present does. */
static void out_of_date(void)
{
    struct window windows[] = {ready_window(&theatre), ready_window(&theatre)};
    VkResult results[2];

    window_await_hud(&windows[0]);
    window_await_hud(&windows[1]);
    for (int round = 0; round < 6; round++) {
        window_draw(&windows[0], false);
        window_draw(&windows[1], false);
        setenv(MOCK_FIRST_RESULT, round < 2 ? "suboptimal" : "out of date", 1);
        const VkResult result = present_together(windows, 2, round % 2 ? results : nullptr);
        unsetenv(MOCK_FIRST_RESULT);
        CHECK(result == (round < 2 ? VK_SUBOPTIMAL_KHR : VK_ERROR_OUT_OF_DATE_KHR));
        CHECK(round % 2 == 0 || (results[0] == result && results[1] == VK_SUCCESS));
        windows[0].frames -= result < 0;
        renew(&windows[0]);
        CHECK(is_panel(window_look(&windows[0])));
    }
    leave(&windows[0]);
    leave(&windows[1]);
}

/* With the mock, which counts the structure. */
static void unknown_structures(void)
{
    const VkBaseInStructure unknown = {(VkStructureType)MOCK_UNKNOWN_STRUCTURE, nullptr};
    struct window window = window_open(&theatre);

    window.extension = &unknown;
    window_renew(&window);
    window_await_hud(&window);
    leave(&window);
}

/* With the mock, which takes no damage regions. What comes before and after them must reach it. */
static void damage(void)
{
    const VkBaseInStructure unknown = {(VkStructureType)MOCK_UNKNOWN_STRUCTURE, nullptr};
    const VkPresentRegionKHR region = {1, &(VkRectLayerKHR){{300, 200}, {10, 10}, 0}};
    struct window window = ready_window(&theatre);

    window_await_hud(&window);
    window_draw(&window, false);
    window.extension = INFO(VkPresentIdKHR, PRESENT_ID_KHR, .swapchainCount = 1,
                            .pNext = INFO(VkPresentRegionsKHR, PRESENT_REGIONS_KHR, .pNext = &unknown,
                                          .swapchainCount = 1, .pRegions = &region));
    VK(window_present(&window, theatre.queues[0]));
    window_close(&window);
}

/* With the mock. The game's semaphore comes from another queue, and must still be there for the second try. */
static void present_again(void)
{
    struct window window = ready_window(&theatre);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

    window_await_hud(&window);
    window_draw(&window, false);
    const VkSemaphore *drawn = &window.drawn[window.image];
    VK(vkQueueSubmit(theatre.queues[MOCK_COMPUTE_FAMILY], 1,
                     INFO(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = 1, .pWaitSemaphores = drawn,
                          .pWaitDstStageMask = &stage, .signalSemaphoreCount = 1, .pSignalSemaphores = drawn),
                     VK_NULL_HANDLE));
    setenv(MOCK_FIRST_RESULT, "no memory", 1);
    CHECK(window_present(&window, theatre.queues[0]) == VK_ERROR_OUT_OF_HOST_MEMORY);
    unsetenv(MOCK_FIRST_RESULT);
    VK(window_present(&window, theatre.queues[0]));
    leave(&window);
}

static void fill(struct window *window, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < 100; i++)
        vkCmdFillBuffer(commands, window->copy, 0, VK_WHOLE_SIZE, i);
}

/* Work that is neither drawn nor cleared. */
static void transfers(void)
{
    struct window window = ready_window(&theatre);

    window_await_hud(&window);
    window.add_commands = fill;
    for (int i = 0; i < 40; i++)
        window_frame(&window);
    leave(&window);
}

static VkCommandBuffer empty_commands(uint32_t family)
{
    VkCommandBuffer commands = theatre_commands(&theatre, family);

    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)));
    VK(vkEndCommandBuffer(commands));
    return commands;
}

/* With the mock's queues. */
static void present_from_compute(void)
{
    struct window window = ready_window(&theatre);

    window_await_hud(&window);
    for (int i = 0; i < 20; i++) {
        const bool seen = window_draw(&window, true);
        VK(window_present(&window, theatre.queues[MOCK_COMPUTE_FAMILY]));
        CHECK(i < IMAGE_LIMIT || (seen && !find_hud_from_top(window.pixels, STAGE_WIDTH, STAGE_HEIGHT).width));
    }
    window_await_hud(&window);
    leave(&window);
}

/* The semaphores that the present waits for are signalled on another queue than its own. */
static void finished_on_compute(void)
{
    enum { MANY = 20 };
    struct window window = ready_window(&theatre);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSemaphore many[MANY];

    for (size_t i = 1; i < MANY; i++)
        many[i] = theatre_semaphore(&theatre);
    window_await_hud(&window);
    setenv(MOCK_WAITS, "1", 1);
    for (uint32_t count = MANY; count; count--) {
        window_draw(&window, false);
        many[0] = window.drawn[window.image];
        VK(vkQueueSubmit(theatre.queues[MOCK_COMPUTE_FAMILY], 1,
                         INFO(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = 1, .pWaitSemaphores = many,
                              .pWaitDstStageMask = &stage, .signalSemaphoreCount = count, .pSignalSemaphores = many),
                         VK_NULL_HANDLE));
        VK(vkQueuePresentKHR(theatre.queues[0],
                             INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = count,
                                  .pWaitSemaphores = many, .swapchainCount = 1, .pSwapchains = &window.swapchain,
                                  .pImageIndices = &window.image)));
        VK(vkDeviceWaitIdle(theatre.device));
    }
    setenv(MOCK_WAITS, "2", 1); /* the game's and the overlay's */
    window_frame(&window);
    leave(&window);
    for (size_t i = 1; i < MANY; i++)
        vkDestroySemaphore(theatre.device, many[i], nullptr);
}

static _Atomic bool stop;

static void *submit_to_side_queue(void *argument)
{
    const uint32_t family = *(const uint32_t *)argument;
    VkCommandBuffer commands = empty_commands(family);

    for (; !stop; sleep_ms(1)) {
        VK(vkQueueSubmit(theatre.queues[family], 1,
                         INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                         VK_NULL_HANDLE));
        VK(vkQueueWaitIdle(theatre.queues[family]));
    }
    return nullptr;
}

static void three_queues(void)
{
    uint32_t families[] = {MOCK_COMPUTE_FAMILY, MOCK_TRANSFER_FAMILY};
    struct window window = ready_window(&theatre);
    pthread_t threads[COUNT(families)];

    for (size_t i = 0; i < COUNT(families); i++)
        CHECK(!pthread_create(&threads[i], nullptr, submit_to_side_queue, &families[i]));
    check_every_frame(&window);
    stop = true;
    for (size_t i = 0; i < COUNT(families); i++)
        pthread_join(threads[i], nullptr);
    leave(&window);
}

/* Many batches, some empty, through both calls, and one whose list of command buffers cannot be made longer. */
static void submits(void)
{
    enum { BATCHES = 40 };
    struct window window = ready_window(&theatre);
    VkCommandBuffer commands[] = {empty_commands(0), empty_commands(0)};
    const VkCommandBufferSubmitInfo *info =
        INFO(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands[0]);
    const VkDeviceGroupSubmitInfo *group = INFO(VkDeviceGroupSubmitInfo, DEVICE_GROUP_SUBMIT_INFO,
                                                .commandBufferCount = 1, .pCommandBufferDeviceMasks = &(uint32_t){1});
    VkSubmitInfo first[BATCHES];
    VkSubmitInfo2 second[BATCHES];

    for (uint32_t i = 0; i < BATCHES; i++) {
        first[i] = *INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = i % 3, .pCommandBuffers = commands);
        second[i] = *INFO(VkSubmitInfo2, SUBMIT_INFO_2, .commandBufferInfoCount = i % 2, .pCommandBufferInfos = info);
    }
    for (uint32_t frame = 0; frame < BATCHES; frame++, sleep_ms(5)) {
        first[1].pNext = frame == 20 ? group : nullptr;
        VK(vkQueueSubmit(theatre.queues[0], frame, first, VK_NULL_HANDLE));
        VK(vkQueueSubmit2(theatre.queues[0], frame, second, VK_NULL_HANDLE));
        window_frame(&window);
    }
    leave(&window);
}

static void *play_own_device(void *own_instance)
{
    struct theatre own = own_instance ? theatre_open(nullptr) : theatre_add_device(&theatre);
    struct window window = ready_window(&own);

    check_every_frame(&window);
    leave(&window);
    (own_instance ? theatre_close : theatre_drop_device)(&own);
    return nullptr;
}

static void instances_and_devices(void)
{
    pthread_t threads[2];

    CHECK(!pthread_create(&threads[0], nullptr, play_own_device, nullptr));
    CHECK(!pthread_create(&threads[1], nullptr, play_own_device, &theatre));
    plain();
    pthread_join(threads[0], nullptr);
    pthread_join(threads[1], nullptr);
}

static long entries_of(const char *path)
{
    DIR *folder = opendir(path);
    long count = 0;

    CHECK(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void print_holdings(void)
{
    const struct mallinfo2 heap = mallinfo2();
    printf("%zu %ld %ld\n", heap.uordblks + heap.hblkhd, entries_of("/proc/self/fd"), entries_of("/proc/self/task"));
}

static long rounds(void)
{
    const char *text = getenv("ROUNDS");
    return text ? strtol(text, nullptr, 10) : 20;
}

/* These two print bytes of heap, descriptors and threads, once warm and again at the end. */
static void swapchain_churn(void)
{
    struct window window = ready_window(&theatre);

    check_every_frame(&window);
    for (long round = -20; round < rounds(); round++) {
        if (!round)
            print_holdings();
        window.size.width = STAGE_WIDTH + (uint32_t)round % 2;
        renew(&window);
        CHECK(is_panel(window_look(&window)));
    }
    print_holdings();
    window_close(&window);
}

static void device_churn(void)
{
    plain();
    for (long round = -10; round < rounds(); round++) {
        if (!round)
            print_holdings();
        struct theatre own = round % 2 ? theatre_open(nullptr) : theatre_add_device(&theatre);
        struct window window = ready_window(&own);
        window_await_hud(&window);
        window_close(&window);
        (round % 2 ? theatre_close : theatre_drop_device)(&own);
    }
    print_holdings();
}

__attribute__((noreturn)) static void *play_for_ever(void *window)
{
    for (;;)
        window_frame(window);
}

static void exit_while_presenting(void)
{
    static struct window window;
    pthread_t thread;

    window = ready_window(&theatre);
    window_await_hud(&window);
    CHECK(!pthread_create(&thread, nullptr, play_for_ever, &window));
    sleep_ms(20);
    exit(7);
}

static void until_killed(void)
{
    for (struct window window = ready_window(&theatre);; sleep_ms(10))
        window_frame(&window);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"plain", plain},
        {"brief", brief},
        {"no-attachment-usage", no_attachment_usage},
        {"two-in-one-present", two_in_one_present},
        {"twelve-in-one-present", twelve_in_one_present},
        {"no-semaphores-and-many", no_semaphores_and_many},
        {"retired", retired},
        {"sizes", sizes},
        {"out-of-date", out_of_date},
        {"unknown-structures", unknown_structures},
        {"present-from-compute", present_from_compute},
        {"finished-on-compute", finished_on_compute},
        {"damage", damage},
        {"present-again", present_again},
        {"transfers", transfers},
        {"three-queues", three_queues},
        {"submits", submits},
        {"instances-and-devices", instances_and_devices},
        {"swapchain-churn", swapchain_churn},
        {"device-churn", device_churn},
        {"exit-while-presenting", exit_while_presenting},
        {"until-killed", until_killed},
    };

    theatre = theatre_open(getenv("ENGINE"));
    CHECK(!vkGetInstanceProcAddr(theatre.instance, "vkGetPhysicalDeviceNothingAtAll"));
    const int status = play_named(scenarios, COUNT(scenarios), argc, argv);
    theatre_close(&theatre);
    return status;
}
