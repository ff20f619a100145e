/*
 * modes STEP...
 *
 * A Vulkan game. Modes are digits. The steps are present, ask, name=MODE for the presents that follow, and
 * create=MODES, which makes a swapchain with the first and, if there are several, lists them all. With MAINTENANCE in
 * the environment it enables VK_EXT_swapchain_maintenance1, which the mock layer does not insist on.
 */
#include "tests/hosts/pacing/script.h"
#include "tests/hosts/vulkan/theatre.h"

static struct window window;
static VkPresentModeKHR named;
static bool names_mode;

static struct theatre open_with_maintenance(void)
{
    const char *of_instance[] = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME,
                                 VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME,
                                 VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME};
    const char *of_device[] = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME};
    struct theatre theatre = {.x = xcb_connect(nullptr, nullptr), .queue_count = 1};

    VK(vkCreateInstance(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
             .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3),
             .enabledExtensionCount = COUNT(of_instance), .ppEnabledExtensionNames = of_instance),
        nullptr, &theatre.instance));
    VK(vkEnumeratePhysicalDevices(theatre.instance, &(uint32_t){1}, &theatre.gpu));
    VK(vkCreateDevice(
        theatre.gpu,
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
             .pNext = INFO(VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT,
                           PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT, .swapchainMaintenance1 = VK_TRUE),
             .queueCreateInfoCount = 1,
             .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                       .pQueuePriorities = &(float){1}),
             .enabledExtensionCount = COUNT(of_device), .ppEnabledExtensionNames = of_device),
        nullptr, &theatre.device));
    vkGetDeviceQueue(theatre.device, 0, 0, theatre.queues);
    VK(vkCreateCommandPool(theatre.device,
                           INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT),
                           nullptr, theatre.pools));
    return theatre;
}

/* The list comes second, so that taking it out means copying. */
static void create(const char *digits)
{
    VkPresentModeKHR modes[4] = {};
    uint32_t count = 0;

    for (; digits[count] && count < COUNT(modes); count++)
        modes[count] = (VkPresentModeKHR)(digits[count] - '0');
    const void *list = INFO(VkSwapchainPresentModesCreateInfoEXT, SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT,
                            .presentModeCount = count, .pPresentModes = modes);
    const void *formats = INFO(VkImageFormatListCreateInfo, IMAGE_FORMAT_LIST_CREATE_INFO, .pNext = list,
                               .viewFormatCount = 1, .pViewFormats = &window.format.format);
    window.mode = modes[0];
    window.extension = count > 1 ? formats : nullptr;
    VK(vkDeviceWaitIdle(window.theatre->device));
    vkDestroySwapchainKHR(window.theatre->device, window_renew(&window), nullptr);
    window.extension = nullptr;
    names_mode = false;
}

static void present(void)
{
    const void *mode = INFO(VkSwapchainPresentModeInfoEXT, SWAPCHAIN_PRESENT_MODE_INFO_EXT, .swapchainCount = 1,
                            .pPresentModes = &named);

    window_draw(&window, false);
    window.extension = names_mode ? mode : nullptr;
    VK(window_present(&window, window.theatre->queues[0]));
    window.extension = nullptr;
}

int main(int argc, char **argv)
{
    static struct theatre theatre;
    const char *value;

    CHECK(argc > 1);
    theatre = getenv("MAINTENANCE") ? open_with_maintenance() : theatre_open(nullptr);
    window = window_open(&theatre);
    for (char **step = argv + 1; *step; step++) {
        if ((value = after(*step, "create="))) {
            create(value);
        } else if ((value = after(*step, "name="))) {
            named = (VkPresentModeKHR)number(value);
            names_mode = true;
        } else if (after(*step, "ask")) {
            play_until_answered(present);
        } else {
            present();
        }
    }
    window_close(&window);
    theatre_close(&theatre);
    return 0;
}
