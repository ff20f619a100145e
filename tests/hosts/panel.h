/* Finds the HUD on a frame whose scene is one flat colour, that of its bottom right corner. */
#pragma once

#include "tests/hosts/check.h"

#include <stdint.h>

enum { STAGE_WIDTH = 400, STAGE_HEIGHT = 300 };

/* The smallest box around every pixel that is not the scene's, from the top left; all 0 if there is none. */
struct box {
    int x, y, width, height;
};

/* `pixels` are bottom row first. */
struct box find_hud(const uint32_t *pixels, int width, int height);

struct box find_hud_from_top(const uint32_t *pixels, int width, int height);

/* One panel, near the top left corner. */
bool is_panel(struct box box);
