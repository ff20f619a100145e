#include "overlay/vulkan/surface.h"

#include "overlay/vulkan/instance.h"

#include <X11/Xlib.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

VkResult fg_vkCreateWaylandSurfaceKHR(VkInstance handle, const void *info, const VkAllocationCallbacks *allocator,
                                      VkSurfaceKHR *surface)
{
    const VkWaylandSurfaceCreateInfoKHR *wayland = info;
    const VkResult result = fg_vk_instance_of(handle)->CreateWaylandSurfaceKHR(handle, info, allocator, surface);

    if (result == VK_SUCCESS)
        fg_window_note_wayland(fg_vk_link, fg_vk_stream_key(*surface), wayland->display);
    return result;
}

VkResult fg_vkCreateXcbSurfaceKHR(VkInstance handle, const void *info, const VkAllocationCallbacks *allocator,
                                  VkSurfaceKHR *surface)
{
    const VkXcbSurfaceCreateInfoKHR *xcb = info;
    const VkResult result = fg_vk_instance_of(handle)->CreateXcbSurfaceKHR(handle, info, allocator, surface);

    if (result == VK_SUCCESS)
        fg_window_note_x(fg_vk_link, fg_vk_stream_key(*surface), nullptr, xcb->window);
    return result;
}

VkResult fg_vkCreateXlibSurfaceKHR(VkInstance handle, const void *info, const VkAllocationCallbacks *allocator,
                                   VkSurfaceKHR *surface)
{
    const VkXlibSurfaceCreateInfoKHR *xlib = info;
    const VkResult result = fg_vk_instance_of(handle)->CreateXlibSurfaceKHR(handle, info, allocator, surface);

    if (result == VK_SUCCESS)
        fg_window_note_x(fg_vk_link, fg_vk_stream_key(*surface), xlib->dpy, (uint32_t)xlib->window);
    return result;
}
