/* Starts the core at the first present, and sees it through fork and exit. Lives in the shim; needs only libc. */
#pragma once

#include "overlay/core/link.h"

extern struct fg_link fg_link __attribute__((visibility("hidden")));

/* Fills in the link, unless the constructor has. Another library's constructor can present before ours has run. */
void fg_boot_prepare(void);
