#include "tests/hosts/vulkan/theatre.h"

enum { LARGEST_SIDE = 800, LARGEST_PIXEL = 8 };

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

struct theatre theatre_add_device(const struct theatre *theatre)
{
    struct theatre more = {.x = theatre->x, .instance = theatre->instance, .gpu = theatre->gpu};
    const char *extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkQueueFamilyProperties families[QUEUE_LIMIT];
    VkDeviceQueueCreateInfo queues[QUEUE_LIMIT];
    const float priority = 1;
    void *timelines =
        INFO(VkPhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE);

    vkGetPhysicalDeviceQueueFamilyProperties(more.gpu, &more.queue_count, nullptr);
    CHECK(more.queue_count <= QUEUE_LIMIT);
    vkGetPhysicalDeviceQueueFamilyProperties(more.gpu, &more.queue_count, families);
    for (uint32_t i = 0; i < more.queue_count; i++)
        queues[i] = *INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = i, .queueCount = 1,
                          .pQueuePriorities = &priority);
    VK(vkCreateDevice(more.gpu,
                      INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
                           .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                         .pNext = timelines, .synchronization2 = VK_TRUE, .dynamicRendering = VK_TRUE),
                           .queueCreateInfoCount = more.queue_count, .pQueueCreateInfos = queues,
                           .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension),
                      nullptr, &more.device));
    for (uint32_t i = 0; i < more.queue_count; i++) {
        vkGetDeviceQueue(more.device, i, 0, &more.queues[i]);
        VK(vkCreateCommandPool(more.device,
                               INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, .queueFamilyIndex = i),
                               nullptr, &more.pools[i]));
    }
    return more;
}

void theatre_drop_device(struct theatre *theatre)
{
    VK(vkDeviceWaitIdle(theatre->device));
    for (uint32_t i = 0; i < theatre->queue_count; i++)
        vkDestroyCommandPool(theatre->device, theatre->pools[i], nullptr);
    vkDestroyDevice(theatre->device, nullptr);
}

struct theatre theatre_open(const char *engine)
{
    const char *extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME,
                                VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME};
    struct theatre theatre = {.x = xcb_connect(nullptr, nullptr)};
    uint32_t count = 1;

    CHECK(!xcb_connection_has_error(theatre.x));
    VK(vkCreateInstance(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
             .pApplicationInfo =
                 INFO(VkApplicationInfo, APPLICATION_INFO, .pEngineName = engine, .apiVersion = VK_API_VERSION_1_3),
             .enabledExtensionCount = getenv("COLOUR_SPACES") ? 3 : 2, .ppEnabledExtensionNames = extensions),
        nullptr, &theatre.instance));
    VK(vkEnumeratePhysicalDevices(theatre.instance, &count, &theatre.gpu));
    CHECK(count);
    return theatre_add_device(&theatre);
}

void theatre_close(struct theatre *theatre)
{
    theatre_drop_device(theatre);
    vkDestroyInstance(theatre->instance, nullptr);
    xcb_disconnect(theatre->x);
}

VkCommandBuffer theatre_commands(const struct theatre *theatre, uint32_t family)
{
    VkCommandBuffer commands;

    VK(vkAllocateCommandBuffers(theatre->device,
                                INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = theatre->pools[family], .commandBufferCount = 1),
                                &commands));
    return commands;
}

VkSemaphore theatre_semaphore(const struct theatre *theatre)
{
    VkSemaphore semaphore;

    VK(vkCreateSemaphore(theatre->device, INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO), nullptr, &semaphore));
    return semaphore;
}

/* The software driver has one type of memory. */
static void create_copy(struct window *window)
{
    const VkDeviceSize size = (VkDeviceSize)LARGEST_SIDE * LARGEST_SIDE * LARGEST_PIXEL;
    VkDevice device = window->theatre->device;
    void *pixels;

    VK(vkCreateBuffer(
        device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT),
        nullptr, &window->copy));
    VK(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = size), nullptr,
                        &window->copy_memory));
    VK(vkBindBufferMemory(device, window->copy, window->copy_memory, 0));
    VK(vkMapMemory(device, window->copy_memory, 0, size, 0, &pixels));
    window->pixels = pixels;
}

struct window window_open(const struct theatre *theatre)
{
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(theatre->x)).data;
    struct window window = {
        .theatre = theatre,
        .size = {STAGE_WIDTH, STAGE_HEIGHT},
        .format = {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
        .usage =
            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .mode = VK_PRESENT_MODE_IMMEDIATE_KHR,
        .scene = {{0.2F, 0.4F, 0.6F, 1}},
        .x_window = xcb_generate_id(theatre->x),
    };

    xcb_create_window(theatre->x, 0, window.x_window, screen->root, 0, 0, STAGE_WIDTH, STAGE_HEIGHT, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, nullptr);
    xcb_map_window(theatre->x, window.x_window);
    VK(vkCreateXcbSurfaceKHR(theatre->instance,
                             INFO(VkXcbSurfaceCreateInfoKHR, XCB_SURFACE_CREATE_INFO_KHR, .connection = theatre->x,
                                  .window = window.x_window),
                             nullptr, &window.surface));
    for (size_t i = 0; i < IMAGE_LIMIT; i++)
        window.drawn[i] = theatre_semaphore(theatre);
    for (struct turn *turn = window.turns; turn < window.turns + FRAMES_IN_FLIGHT; turn++) {
        turn->acquired = theatre_semaphore(theatre);
        turn->commands = theatre_commands(theatre, 0);
        VK(vkCreateFence(theatre->device,
                         INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT), nullptr,
                         &turn->done));
    }
    create_copy(&window);
    return window;
}

void window_close(struct window *window)
{
    VkDevice device = window->theatre->device;

    VK(vkDeviceWaitIdle(device));
    vkDestroySwapchainKHR(device, window->swapchain, nullptr);
    vkDestroySurfaceKHR(window->theatre->instance, window->surface, nullptr);
    for (size_t i = 0; i < IMAGE_LIMIT; i++)
        vkDestroySemaphore(device, window->drawn[i], nullptr);
    for (struct turn *turn = window->turns; turn < window->turns + FRAMES_IN_FLIGHT; turn++) {
        vkDestroySemaphore(device, turn->acquired, nullptr);
        vkDestroyFence(device, turn->done, nullptr);
        vkFreeCommandBuffers(device, window->theatre->pools[0], 1, &turn->commands);
    }
    vkDestroyBuffer(device, window->copy, nullptr);
    vkFreeMemory(device, window->copy_memory, nullptr);
    xcb_destroy_window(window->theatre->x, window->x_window);
}

VkSwapchainKHR window_renew(struct window *window)
{
    const struct theatre *theatre = window->theatre;
    const uint32_t families[QUEUE_LIMIT] = {0, 1, 2};
    VkSwapchainKHR old = window->swapchain;

    xcb_configure_window(theatre->x, window->x_window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                         &window->size);
    VK(vkCreateSwapchainKHR(
        theatre->device,
        INFO(VkSwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR, .pNext = window->extension,
             .surface = window->surface, .minImageCount = 3, .imageFormat = window->format.format,
             .imageColorSpace = window->format.colorSpace, .imageExtent = window->size, .imageArrayLayers = 1,
             .imageUsage = window->usage,
             .imageSharingMode = theatre->queue_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
             .queueFamilyIndexCount = theatre->queue_count, .pQueueFamilyIndices = families,
             .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR, .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
             .presentMode = window->mode, .oldSwapchain = old),
        nullptr, &window->swapchain));
    VK(vkGetSwapchainImagesKHR(theatre->device, window->swapchain, &window->image_count, nullptr));
    CHECK(window->image_count <= IMAGE_LIMIT);
    VK(vkGetSwapchainImagesKHR(theatre->device, window->swapchain, &window->image_count, window->images));
    memset(window->presented, 0, sizeof window->presented);
    return old;
}

static void barrier(const struct window *window, VkCommandBuffer commands, VkImageLayout from, VkImageLayout to)
{
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                         INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = any, .dstAccessMask = any), 0, nullptr,
                         1,
                         INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = any, .dstAccessMask = any,
                              .oldLayout = from, .newLayout = to, .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                              .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .image = window->images[window->image],
                              .subresourceRange = whole));
}

static void record(struct window *window, VkCommandBuffer commands, bool look)
{
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkImage image = window->images[window->image];

    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    barrier(window, commands, look ? VK_IMAGE_LAYOUT_PRESENT_SRC_KHR : VK_IMAGE_LAYOUT_UNDEFINED, general);
    if (look) {
        vkCmdCopyImageToBuffer(commands, image, general, window->copy, 1,
                               &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                    .imageExtent = {window->size.width, window->size.height, 1}});
        barrier(window, commands, general, general);
    }
    vkCmdClearColorImage(commands, image, general, &window->scene, 1, &whole);
    if (window->add_commands) {
        barrier(window, commands, general, general);
        window->add_commands(window, commands);
    }
    barrier(window, commands, general, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    VK(vkEndCommandBuffer(commands));
}

bool window_draw(struct window *window, bool look)
{
    const struct turn *turn = &window->turns[window->frames++ % FRAMES_IN_FLIGHT];
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkDevice device = window->theatre->device;

    VK(vkWaitForFences(device, 1, &turn->done, VK_TRUE, UINT64_MAX));
    VK(vkResetFences(device, 1, &turn->done));
    VK(vkAcquireNextImageKHR(device, window->swapchain, UINT64_MAX, turn->acquired, VK_NULL_HANDLE, &window->image));
    look &= window->presented[window->image];
    window->presented[window->image] = true;
    record(window, turn->commands, look);
    VK(vkQueueSubmit(window->theatre->queues[0], 1,
                     INFO(VkSubmitInfo, SUBMIT_INFO, .pNext = window->extension, .waitSemaphoreCount = 1,
                          .pWaitSemaphores = &turn->acquired, .pWaitDstStageMask = &stage, .commandBufferCount = 1,
                          .pCommandBuffers = &turn->commands, .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &window->drawn[window->image]),
                     turn->done));
    if (look)
        VK(vkWaitForFences(device, 1, &turn->done, VK_TRUE, UINT64_MAX));
    return look;
}

VkResult window_present(struct window *window, VkQueue queue)
{
    return vkQueuePresentKHR(queue, INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .pNext = window->extension,
                                         .waitSemaphoreCount = 1, .pWaitSemaphores = &window->drawn[window->image],
                                         .swapchainCount = 1, .pSwapchains = &window->swapchain,
                                         .pImageIndices = &window->image));
}

void window_frame(struct window *window)
{
    window_draw(window, false);
    VK(window_present(window, window->theatre->queues[0]));
}

struct box window_look(struct window *window)
{
    for (bool seen = false; !seen;) {
        seen = window_draw(window, true);
        VK(window_present(window, window->theatre->queues[0]));
    }
    return find_hud_from_top(window->pixels, (int)window->size.width, (int)window->size.height);
}

void window_await_hud(struct window *window)
{
    for (const double deadline = seconds() + 20; !is_panel(window_look(window)); sleep_ms(2))
        CHECK(seconds() < deadline);
}
