/*
 * submits [timestamps]
 *
 * Prints the median ns that vkQueueSubmit takes in frames of 20 submits. With `timestamps` it puts each between two
 * command buffers of its own, as the overlay does. The queue is held up meanwhile, so that no submit wakes a thread.
 */
#include "tests/hosts/vulkan/theatre.h"

enum { FRAMES = 400, SUBMITS = 20 };

static struct theatre theatre;

static VkCommandBuffer record(VkQueryPool queries, uint32_t query)
{
    VkCommandBuffer commands = theatre_commands(&theatre, 0);

    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)));
    if (queries) {
        vkCmdResetQueryPool(commands, queries, query, 1);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, query);
    }
    VK(vkEndCommandBuffer(commands));
    return commands;
}

static void hold_queue_until(VkSemaphore gate, uint64_t value)
{
    const VkSemaphoreSubmitInfo *wait = INFO(VkSemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO, .semaphore = gate,
                                             .value = value, .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);

    VK(vkQueueSubmit2(theatre.queues[0], 1,
                      INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = wait),
                      VK_NULL_HANDLE));
    sleep_ms(1);
}

static int ascending(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

int main(int argc, char **argv)
{
    static double times[FRAMES * SUBMITS];
    const bool timestamps = argc > 1 && !strcmp(argv[1], "timestamps");
    VkCommandBuffer commands[SUBMITS][3];
    VkQueryPool queries;
    VkSemaphore gate;

    theatre = theatre_open(nullptr);
    struct window window = window_open(&theatre);
    window_renew(&window);
    VK(vkCreateSemaphore(theatre.device,
                         INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO,
                              .pNext = INFO(VkSemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE)),
                         nullptr, &gate));
    VK(vkCreateQueryPool(theatre.device,
                         INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP,
                              .queryCount = 2 * SUBMITS),
                         nullptr, &queries));
    for (uint32_t i = 0; i < SUBMITS; i++) {
        commands[i][0] = record(queries, 2 * i);
        commands[i][1] = record(VK_NULL_HANDLE, 0);
        commands[i][2] = record(queries, 2 * i + 1);
    }
    for (size_t frame = 0; frame < FRAMES; frame++) {
        hold_queue_until(gate, frame + 1);
        for (size_t i = 0; i < SUBMITS; i++) {
            const VkSubmitInfo *batch = INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = timestamps ? 3 : 1,
                                             .pCommandBuffers = commands[i] + !timestamps);
            const double before = seconds();
            VK(vkQueueSubmit(theatre.queues[0], 1, batch, VK_NULL_HANDLE));
            times[frame * SUBMITS + i] = seconds() - before;
        }
        VK(vkSignalSemaphore(
            theatre.device, INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO, .semaphore = gate, .value = frame + 1)));
        window_frame(&window);
        VK(vkDeviceWaitIdle(theatre.device));
    }
    qsort(times, COUNT(times), sizeof *times, ascending);
    printf("%.0f\n", times[COUNT(times) / 2] * 1e9);
    return 0;
}
