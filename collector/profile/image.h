/* The headers of modules in our own memory. The kernel copies them, so one that is unmapped meanwhile does no harm. */
#pragma once

#include "collector/profile/format.h"

bool fg_image_read(uint64_t address, void *out, size_t size);

/* Reads the build id of the ELF module whose start is mapped at `base`, and returns its size; 0 if it has none. */
uint32_t fg_image_build_id(uint64_t base, uint8_t id[FG_BUILD_ID_LIMIT]);

/* The size in memory of the Windows module at `base`; 0 if there is none. */
uint32_t fg_image_windows_size(uint64_t base);
