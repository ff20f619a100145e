/* Puts the overlay into this process's LD_PRELOAD and turns the Vulkan layer on, for what it runs next. Main thread
 * only. */
#pragma once

#include <stdbool.h>

/* Keeps what LD_PRELOAD holds, apart from another Frameglass. On failure it prints why. */
bool fg_preload_overlay(void);
