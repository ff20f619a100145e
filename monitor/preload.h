/* Puts the overlay into this process's LD_PRELOAD and turns the Vulkan layer on, for what it runs next. Main thread
 * only. */
#pragma once

#include <limits.h>

/* The folder that has one for each word size. It is relative to this program, so that a prefix can be moved. On failure
 * it prints why. */
bool fg_find_overlay(char folder[PATH_MAX]);

/* Keeps what LD_PRELOAD holds, apart from another Frameglass. On failure it prints why. */
bool fg_preload_overlay(void);
