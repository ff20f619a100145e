/*
 * GLX and EGL, called directly: libepoxy aborts when something is missing, and would resolve to our own hooks.
 * Runs on the presenting thread.
 */
#pragma once

#include "overlay/core/link.h"

enum fg_gl_current { FG_GL_CURRENT, FG_GL_NOT_CURRENT, FG_GL_NO_LIBRARY };

/* Whether the presented surface is the one being drawn to, as the system's library sees it; if so, by which context. */
enum fg_gl_current fg_window_context(const struct fg_present *present, const void **context);

/* The calling thread's, in a window system that fg_window_context has been asked of; nullptr if there is none. */
const void *fg_window_current_context(void);

/* The calling thread's; 0 too if fg_window_context has not been asked of GLX. */
uintptr_t fg_window_current_glx_drawable(void);

/* The rest need FG_GL_CURRENT. */

/* In pixels. May take a round trip to the X server. False if it cannot be told. */
bool fg_window_size(const struct fg_present *present, int *width, int *height);

/* Whether the surface was created to encode sRGB. */
bool fg_window_is_srgb(const struct fg_present *present);

/* glGetString; nullptr if there is no answer. */
const char *fg_window_gl_string(const struct fg_present *present, unsigned name);

enum fg_gl_pacing { FG_GL_UNTOLD, FG_GL_OFFSCREEN, FG_GL_INTERVAL };

/*
 * How swaps are paced. For EGL, `interval` holds what the game asked for. With FG_GL_INTERVAL it is set to the one in
 * force, which is negative if late swaps tear.
 */
enum fg_gl_pacing fg_window_pacing(const struct fg_present *present, int *interval);

/* Whether a negative swap interval, with which late swaps tear, can be set. */
bool fg_window_can_tear(const struct fg_present *present);

/* With FG_GL_INTERVAL. The driver may keep to another; the game sees no error. */
void fg_window_set_interval(const struct fg_present *present, int interval);

/* Checks everything that libepoxy would abort on, and loads what it needs. Returns nullptr, or why it must not be used.
 */
const char *fg_window_confirm_gl(const struct fg_present *present);
