/* The environment that the process started with. Not getenv, since a thread of the game may be changing that. */
#pragma once

#include <stddef.h>

/* False if it is not set, or does not fit. Any thread; reads /proc. */
bool fg_first_variable(const char *name, char *out, size_t size);
