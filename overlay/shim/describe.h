/*
 * Finds out what a GL stream is drawn with. It is in the shim so that the shortest run has it, with or without
 * libepoxy. Any game thread.
 */
#pragma once

#include "overlay/core/link.h"

/* After a swap that succeeded. It also gives the window the swap interval that the settings ask for. */
void fg_gl_describe(const struct fg_counted *counted, const struct fg_present *present);
