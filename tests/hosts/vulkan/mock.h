/*
 * A layer that goes last and makes the software driver look like a real one: three queue families, swapchains of any
 * format that are shown nowhere, and faults on demand. One instance and one device. The environment steers it.
 */
#pragma once

enum { MOCK_COMPUTE_FAMILY = 1, MOCK_TRANSFER_FAMILY = 2, MOCK_UNKNOWN_STRUCTURE = 1000999000 };

#define MOCK_FIRST_RESULT                                                                                              \
    "MOCK_FIRST_RESULT"           /* of a present's first swapchain: "suboptimal", "out of date", "no memory" */
#define MOCK_REFUSE "MOCK_REFUSE" /* a function that runs out of memory from the first present on */
#define MOCK_SLOW_FENCES "MOCK_SLOW_FENCES" /* vkGetFenceStatus mostly says "not yet" */
#define MOCK_WAITS "MOCK_WAITS"             /* how many semaphores a present must wait for */
#define MOCK_VENDOR "MOCK_VENDOR" /* a PCI vendor id in hex: the device is then a discrete GPU of that vendor's */
#define MOCK_NO_TIMESTAMPS "MOCK_NO_TIMESTAMPS"
#define MOCK_REFRESH_MS "MOCK_REFRESH_MS" /* acquiring waits for the next refresh */
