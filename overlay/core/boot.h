/* Starts the core at the first present, and sees it through fork and exit. Lives in the shim; needs only libc. */
#pragma once

#include "overlay/core/link.h"

extern struct fg_link fg_link __attribute__((visibility("hidden")));

/* Any game thread, while the state is FG_INERT. Returns at once, with the state FG_RUNNING or FG_OFF. */
void fg_boot(void);
