/* The swap intervals of GL windows: the game's own, and the one that the settings put in its place. Any game thread. */
#pragma once

#include "overlay/gl/window.h"

/* A call by which a game sets an interval. */
struct fg_interval_call {
    uintptr_t surface;
    int interval;
    int least; /* the function refuses any below this */
};

/* The interval that the driver is to have in place of the call's. */
int fg_interval_replace(const struct fg_interval_call *call);

/* After a call that succeeded. */
void fg_interval_note(const struct fg_interval_call *call);

/* The handles of windows may be in use anew. */
void fg_interval_recheck(void);

void fg_interval_forget(uintptr_t surface);

/* Within a swap, with FG_GL_CURRENT. Applies the settings, and then answers as fg_window_pacing does. */
enum fg_gl_pacing fg_interval_enforce(const struct fg_present *present, int *interval);
