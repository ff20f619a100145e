/* The monitor's screen: a box for each game, then the system. Fits any size. Main thread only. */
#pragma once

#include "monitor/view.h"

void fg_screen_draw(const struct fg_view *view);
