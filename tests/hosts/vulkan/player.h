/* One scene in either API, with a fragment shader whose length can be set. */
#pragma once

#include "tests/hosts/check.h"

struct player {
    void (*draw)(void); /* and sends it off */
    void (*draw_and_present)(void);
    void (*build)(void); /* a program or a pipeline, which it throws away */
    void (*enter)(void); /* lets the calling thread build; not for glx */
    void (*finish)(void);
};

extern int turns;           /* of the shader's loop */
extern const char *wait_at; /* when GL calls glFinish: before or after the swap, or never */

/* `api` is vulkan, glx or pbuffer. */
struct player player_open(const char *api);

static inline void work_ms(double ms)
{
    for (const double end = seconds() + ms / 1000; seconds() < end;)
        continue;
}
