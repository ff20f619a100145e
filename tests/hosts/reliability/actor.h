/* A light game in any API, for tests of what happens around it. One to a process. */
#pragma once

#include "tests/hosts/check.h"

struct actor {
    void (*frame)(void);
    void (*change)(void); /* what a game does between levels: it makes a new shader, context or swapchain */
    void (*close)(void);  /* ends the driver's threads, except in glx */
};

/* `api` is glx, pbuffer or vulkan. */
struct actor actor_open(const char *api);
