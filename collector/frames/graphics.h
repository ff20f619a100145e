/* What a stream is drawn with. Plain data with fixed widths, since it is part of the feed. */
#pragma once

#include <stdint.h>

enum fg_api { FG_API_UNKNOWN, FG_API_GL, FG_API_VULKAN };

/* Whether the present mode can make the game wait for the display's refresh. */
enum fg_vsync { FG_VSYNC_UNKNOWN, FG_VSYNC_OFF, FG_VSYNC_ON };

enum { FG_VENDOR_AMD = 0x1002, FG_VENDOR_NVIDIA = 0x10de, FG_VENDOR_INTEL = 0x8086 };

/* Strings are terminated, and empty if not known. */
struct fg_graphics {
    uint32_t family; /* enum fg_api */
    uint32_t vsync;  /* enum fg_vsync */
    char api[32];    /* with its version */
    char engine[32], present_mode[32];
    char device[128], driver[128];

    /* What tells the GPU; 0 or empty if not known. */
    uint32_t is_software;
    uint32_t vendor_id, device_id; /* PCI's */
    uint32_t render_node;          /* the N of renderDN */
    char pci_address[16];          /* "0000:03:00.0" */
};
