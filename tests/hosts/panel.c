#include "tests/hosts/panel.h"

#include <stddef.h>

static struct box find(const uint32_t *top_row, ptrdiff_t pitch, int width, int height)
{
    const uint32_t scene = top_row[(height - 1) * pitch + width - 1];
    int left = width;
    int top = height;
    int right = 0;
    int bottom = 0;

    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (top_row[y * pitch + x] == scene)
                continue;
            left = x < left ? x : left;
            top = y < top ? y : top;
            right = x >= right ? x + 1 : right;
            bottom = y + 1;
        }
    }
    return right ? (struct box){left, top, right - left, bottom - top} : (struct box){};
}

struct box find_hud(const uint32_t *pixels, int width, int height)
{
    return find(pixels + (ptrdiff_t)(height - 1) * width, -width, width, height);
}

struct box find_hud_from_top(const uint32_t *pixels, int width, int height)
{
    return find(pixels, width, width, height);
}

bool is_panel(struct box box)
{
    /* The panel is 272 by 290 with a margin of 10, at any scale. */
    return box.x > 0 && box.x == box.y && abs(box.width - box.x * 27) < 20 &&
           abs(box.height * 272 / 290 - box.width) < 3;
}
