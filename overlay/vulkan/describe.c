#include "overlay/vulkan/describe.h"

#include "collector/text.h"

#include <string.h>

static void ask(const struct fg_vk_instance *instance, VkPhysicalDevice physical, void *structure)
{
    instance->GetPhysicalDeviceProperties2(
        physical, FG_VK(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = structure));
}

static void find_place(const struct fg_vk_instance *instance, VkPhysicalDevice physical, const char *extension,
                       struct fg_graphics *graphics)
{
    VkPhysicalDevicePCIBusInfoPropertiesEXT *pci =
        FG_VK(VkPhysicalDevicePCIBusInfoPropertiesEXT, PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);
    VkPhysicalDeviceDrmPropertiesEXT *drm = FG_VK(VkPhysicalDeviceDrmPropertiesEXT, PHYSICAL_DEVICE_DRM_PROPERTIES_EXT);

    if (!strcmp(extension, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) {
        ask(instance, physical, pci);
        fg_format(graphics->pci_address, sizeof graphics->pci_address, "%04x:%02x:%02x.%x", pci->pciDomain, pci->pciBus,
                  pci->pciDevice, pci->pciFunction);
    } else if (!strcmp(extension, VK_EXT_PHYSICAL_DEVICE_DRM_EXTENSION_NAME)) {
        ask(instance, physical, drm);
        graphics->render_node = drm->hasRender ? (uint32_t)drm->renderMinor : 0;
    }
}

static void ask_extensions(const struct fg_vk_instance *instance, VkPhysicalDevice physical,
                           struct fg_graphics *graphics)
{
    uint32_t count = 0;

    if (instance->EnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr) || !count)
        return;
    VkExtensionProperties *extensions = calloc(count, sizeof *extensions);
    if (extensions && instance->EnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions) >= 0)
        for (uint32_t i = 0; i < count; i++)
            find_place(instance, physical, extensions[i].extensionName, graphics);
    free(extensions);
}

struct fg_graphics fg_vk_describe(const struct fg_vk_instance *instance, VkPhysicalDevice physical,
                                  const VkPhysicalDeviceProperties *properties)
{
    VkPhysicalDeviceDriverProperties *driver =
        FG_VK(VkPhysicalDeviceDriverProperties, PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    const uint32_t version = FG_MIN(instance->api_version, properties->apiVersion);
    struct fg_graphics graphics = {
        .family = FG_API_VULKAN,
        .is_software = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .vendor_id = properties->vendorID,
        .device_id = properties->deviceID,
    };

    if (instance->GetPhysicalDeviceProperties2 && properties->apiVersion >= VK_API_VERSION_1_2)
        ask(instance, physical, driver);
    if (instance->GetPhysicalDeviceProperties2 && !graphics.is_software)
        ask_extensions(instance, physical, &graphics);
    fg_format(graphics.api, sizeof graphics.api, "Vulkan %u.%u", VK_API_VERSION_MAJOR(version),
              VK_API_VERSION_MINOR(version));
    fg_format(graphics.engine, sizeof graphics.engine, "%s", instance->engine);
    fg_format(graphics.device, sizeof graphics.device, "%s", properties->deviceName);
    if (*driver->driverName)
        fg_format(graphics.driver, sizeof graphics.driver, "%s %s", driver->driverName, driver->driverInfo);
    else /* each vendor packs its version in a way of its own */
        fg_format(graphics.driver, sizeof graphics.driver, "vendor 0x%04x, version 0x%08x", properties->vendorID,
                  properties->driverVersion);
    return graphics;
}
