/*
 * Finds out what a GL stream is drawn with. It is in the shim so that the shortest run has it, with or without
 * libepoxy. Any game thread.
 */
#pragma once

#include "overlay/core/link.h"

/* Goes up when the game sets a swap interval. Never 0 in practice. */
extern _Atomic uint32_t fg_gl_edition __attribute__((visibility("hidden")));

/* After a swap that succeeded. */
void fg_gl_describe(const struct fg_counted *counted, const struct fg_present *present);

/* GLX is asked again at the next swap, unless the game repeats itself. `drawable` is 0 for the current one. */
void fg_gl_note_glx_interval(uintptr_t drawable, int interval);

/* EGL cannot be asked for a surface's swap interval, so it is remembered. */
void fg_gl_set_egl_interval(uintptr_t surface, int interval);
void fg_gl_forget_egl_interval(uintptr_t surface);
