/* A Windows program for Wine: clears a Vulkan swapchain for as many frames as its argument says. */
#include <stdlib.h>
#include <windows.h>

#define VK_NO_PROTOTYPES
#define VK_USE_PLATFORM_WIN32_KHR
#include <vulkan/vulkan.h>

#define CALL(name) ((PFN_##name)(void *)GetProcAddress(LoadLibraryA("vulkan-1.dll"), #name))
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

enum { WIDTH = 640, HEIGHT = 480, IMAGE_LIMIT = 8 };

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static VkDevice device;
static VkQueue queue;
static VkSwapchainKHR swapchain;
static VkImage images[IMAGE_LIMIT];

static void check(VkResult result)
{
    if (result < 0)
        exit(1);
}

static void open_swapchain(HWND window)
{
    const char *extensions[] = {"VK_KHR_surface", "VK_KHR_win32_surface", "VK_KHR_swapchain"};
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkSurfaceKHR surface;
    uint32_t count = 1;

    check(CALL(vkCreateInstance)(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .enabledExtensionCount = 2,
                                      .ppEnabledExtensionNames = extensions),
                                 NULL, &instance));
    check(CALL(vkEnumeratePhysicalDevices)(instance, &count, &gpu));
    check(CALL(vkCreateWin32SurfaceKHR)(
        instance, INFO(VkWin32SurfaceCreateInfoKHR, WIN32_SURFACE_CREATE_INFO_KHR, .hwnd = window), NULL, &surface));
    check(CALL(vkCreateDevice)(gpu,
                               INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                              .queueCount = 1, .pQueuePriorities = &(float){1}),
                                    .enabledExtensionCount = 1, .ppEnabledExtensionNames = extensions + 2),
                               NULL, &device));
    CALL(vkGetDeviceQueue)(device, 0, 0, &queue);
    check(CALL(vkCreateSwapchainKHR)(
        device,
        INFO(VkSwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR, .surface = surface, .minImageCount = 3,
             .imageFormat = VK_FORMAT_B8G8R8A8_UNORM, .imageExtent = {WIDTH, HEIGHT}, .imageArrayLayers = 1,
             .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT, .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
             .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, .presentMode = VK_PRESENT_MODE_FIFO_KHR),
        NULL, &swapchain));
    count = IMAGE_LIMIT;
    check(CALL(vkGetSwapchainImagesKHR)(device, swapchain, &count, images));
}

static void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier *barrier =
        INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .oldLayout = from, .newLayout = to, .image = image,
             .subresourceRange = whole);
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

    CALL(vkCmdPipelineBarrier)(commands, all, all, 0, 0, NULL, 0, NULL, 1, barrier);
}

static void play_frame(VkCommandBuffer commands, VkFence acquired)
{
    const VkClearColorValue colour = {{0.2F, 0.4F, 0.6F, 1}};
    uint32_t image;

    check(CALL(vkAcquireNextImageKHR)(device, swapchain, UINT64_MAX, VK_NULL_HANDLE, acquired, &image));
    check(CALL(vkWaitForFences)(device, 1, &acquired, VK_TRUE, UINT64_MAX));
    check(CALL(vkResetFences)(device, 1, &acquired));
    check(CALL(vkBeginCommandBuffer)(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    transition(commands, images[image], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    CALL(vkCmdClearColorImage)(commands, images[image], VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &whole);
    transition(commands, images[image], VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    check(CALL(vkEndCommandBuffer)(commands));
    check(CALL(vkQueueSubmit)(queue, 1,
                              INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                              VK_NULL_HANDLE));
    check(CALL(vkQueueWaitIdle)(queue));
    check(CALL(vkQueuePresentKHR)(queue, INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .swapchainCount = 1,
                                              .pSwapchains = &swapchain, .pImageIndices = &image)));
}

int main(int argc, char **argv)
{
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence acquired;
    MSG message;

    open_swapchain(CreateWindowA("STATIC", "", WS_POPUP | WS_VISIBLE, 0, 0, WIDTH, HEIGHT, NULL, NULL, NULL, NULL));
    check(CALL(vkCreateCommandPool)(device,
                                    INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                         .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT),
                                    NULL, &pool));
    check(CALL(vkAllocateCommandBuffers)(
        device,
        INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1),
        &commands));
    check(CALL(vkCreateFence)(device, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO), NULL, &acquired));
    for (long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 0; frames > 0; frames--) {
        while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE))
            DispatchMessageA(&message);
        play_frame(commands, acquired);
        Sleep(10);
    }
    return 0;
}
