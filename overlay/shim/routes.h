/* Finds the functions behind the hooks, and answers dlsym. Any thread, at any time. None of these changes errno. */
#pragma once

#include "overlay/shim/hooks.h"

typedef void *fg_dlsym_function(void *handle, const char *name);

/* The hook of that name, or -1, as for one that the settings do not need. Accepts nullptr. */
int fg_hook_find(const char *name);

/* An entry point that runs the hook and then `function`; `function` itself if it is ours, or no route is free. */
void *fg_route_through(int id, void *function);

/* What the dynamic linker would have given the code at `caller`, or nullptr. Route 0 gets it if it holds for all. */
void *fg_route_bind(int id, const void *caller);

/* What the dynamic linker would bind an import to in the global scope, or nullptr. The lookup keeps its library loaded.
 */
void *fg_route_find_import(int id);

/* False for nullptr, a variable, and the stub by which a program calls a function whose address it takes. */
bool fg_is_function(const void *address);

/* For dlsym.S: the function that is to answer this call. */
fg_dlsym_function *fg_dlsym_choose(void *handle, const char *name, const void *caller);
