/* What the hooks do around a present. Any game thread. None of these changes errno. */
#pragma once

#include "overlay/core/link.h"

/*
 * Stamps the time and draws the HUD. This or fg_present_end waits for the limiter. `present` is on the caller's stack.
 * Returns false, and fg_present_end is not called, if we are off or the call is inside another present of this thread,
 * which already owns the frame.
 */
bool fg_present_begin(struct fg_present *present);

/* Counts the frame if the real present succeeded. */
void fg_present_end(const struct fg_present *present, bool succeeded);

/* Whether this address on the calling thread's stack belongs to a call from within a present. */
bool fg_present_encloses(uintptr_t address);

/* The link's `claim_swap`. */
void fg_claim_swap(void);

/* The one that this thread was last seen making current, or 0. */
uintptr_t fg_current_egl_surface(void);

/* This thread has made a context current on a surface. */
void fg_note_current(uintptr_t surface, const void *context);

/* The handle, which may be nullptr, is that of a new context. Returns it. */
void *fg_note_new_context(void *context);

/* The handle no longer means what it did. Returns it. */
void *fg_forget_context(void *context);
void fg_forget_surface(uintptr_t surface);
