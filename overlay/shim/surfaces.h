/*
 * The handlers of the EGL functions that tell which window a surface is of. Each takes the real function and then its
 * arguments. Any game thread.
 */
#pragma once

#include <stdint.h>

void *fg_egl_display(void *(*real)(void *), void *native);
void *fg_egl_platform_display(void *(*real)(unsigned, void *, const void *), unsigned platform, void *native,
                              const void *attributes);
void *fg_egl_surface(void *(*real)(void *, void *, uintptr_t, const void *), void *display, void *config,
                     uintptr_t window, const void *attributes);
void *fg_egl_platform_surface(void *(*real)(void *, void *, void *, const void *), void *display, void *config,
                              void *window, const void *attributes);
