/* Names the program, reads its settings and holds it against the blocklist, once. Lives in the shim; needs only libc.
 */
#pragma once

/* The part of `admit` that a lookup of a GL function needs: the hooks that it gets depend on the settings. */
void fg_read_first_settings(void);

/* The link's `admit`. */
bool fg_admit(void);
