/*
 * The table of hooks (hooks.def). Any thread, at any time, even before constructors have run.
 *
 * One name can lead to several functions: the next preload's, the library's own, a second library's. Each gets a route
 * with an entry point of its own, so that a caller always reaches the very function that it would have without us.
 */
#pragma once

enum fg_hook_id {
#define HOOK(name, ...) FG_HOOK_##name,
#include "overlay/shim/hooks.def"
#undef HOOK
    FG_HOOK_COUNT
};

/* Route 0 is the one that the dynamic linker binds to. */
enum { FG_ROUTES = 5 };

enum fg_linkage { FG_EXPORTED, FG_INDIRECT, FG_IMPORTED, FG_FOR_COUNTERS, FG_FOR_EVENTS };

struct fg_hook {
    const char *name;
    enum fg_linkage linkage;
    void *entries[FG_ROUTES];
};

extern const struct fg_hook fg_hooks[FG_HOOK_COUNT] __attribute__((visibility("hidden")));

/* Where each route leads; nullptr if it is unused. */
extern void *_Atomic fg_hook_targets[FG_HOOK_COUNT][FG_ROUTES] __attribute__((visibility("hidden")));
