/* The mark of a log, and a message, which share the panel with the rows. The font's thread. */
#pragma once

#include "overlay/hud/pen.h"

/* The least that they need, in the picture's pixels; a message is wrapped to any width from there. */
int fg_notes_width(const struct fg_pen *pen);

/* Paints what fits into `room` between the pen's edges, and returns its height. With no canvas it only measures. */
int fg_notes_paint(const struct fg_pen *pen, int room);
