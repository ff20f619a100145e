/* A Vulkan device and X windows to play on, and a look at the pixels. The scene is one flat colour. */
#pragma once

#include "tests/hosts/panel.h"

#define VK_USE_PLATFORM_XCB_KHR
#include <vulkan/vulkan.h>
#include <xcb/xcb.h>

#define VK(call) CHECK((call) >= 0)
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

enum { IMAGE_LIMIT = 8, QUEUE_LIMIT = 3, FRAMES_IN_FLIGHT = 2 };

struct theatre {
    xcb_connection_t *x;
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    uint32_t queue_count;
    VkQueue queues[QUEUE_LIMIT]; /* one of each family; the first has graphics */
    VkCommandPool pools[QUEUE_LIMIT];
};

struct window {
    const struct theatre *theatre;

    /* For the next swapchain. */
    VkExtent2D size;
    VkSurfaceFormatKHR format;
    VkImageUsageFlags usage;
    VkPresentModeKHR mode;
    const void *extension; /* goes into every pNext */

    VkClearColorValue scene;
    void (*add_commands)(struct window *window, VkCommandBuffer commands); /* the image is in the general layout */

    xcb_window_t x_window;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    uint32_t image_count, image;
    VkImage images[IMAGE_LIMIT];
    VkSemaphore drawn[IMAGE_LIMIT];
    bool presented[IMAGE_LIMIT];
    struct turn {
        VkSemaphore acquired;
        VkFence done;
        VkCommandBuffer commands;
    } turns[FRAMES_IN_FLIGHT];
    long frames;

    VkBuffer copy;
    VkDeviceMemory copy_memory;
    const void *pixels; /* top row first */
};

/* `engine` may be nullptr. */
struct theatre theatre_open(const char *engine);
void theatre_close(struct theatre *theatre);

/* A second device for the instance of `theatre`, which is closed with theatre_drop_device. */
struct theatre theatre_add_device(const struct theatre *theatre);
void theatre_drop_device(struct theatre *theatre);

VkCommandBuffer theatre_commands(const struct theatre *theatre, uint32_t family);
VkSemaphore theatre_semaphore(const struct theatre *theatre);

/* It has no swapchain yet. */
struct window window_open(const struct theatre *theatre);
void window_close(struct window *window);

/* Makes a swapchain, and returns the one that it retires, which the caller destroys once the device is idle. */
VkSwapchainKHR window_renew(struct window *window);

/* Acquires and draws. With `look` it first copies what the image was last presented with, and says if it could. */
bool window_draw(struct window *window, bool look);

VkResult window_present(struct window *window, VkQueue queue);
void window_frame(struct window *window);

/* Plays a frame or more, and returns where the HUD was on an earlier one. For formats of 32 bits. */
struct box window_look(struct window *window);

void window_await_hud(struct window *window);
