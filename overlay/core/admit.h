/* Names the program and holds it against the blocklist, once. Lives in the shim; needs only libc. */
#pragma once

#include <stdbool.h>

/* The link's `admit`. */
bool fg_admit(void);
