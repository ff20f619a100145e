#include "overlay/hud/canvas.h"

#include "collector/util.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* Multiplies all four channels by factor / 255, two at a time. */
static uint32_t scaled(uint32_t channels, unsigned factor)
{
    uint32_t even = (channels & 0x00ff00ff) * factor + 0x00800080;
    uint32_t odd = (channels >> 8 & 0x00ff00ff) * factor + 0x00800080;

    even = (even + (even >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff;
    odd = (odd + (odd >> 8 & 0x00ff00ff)) & 0xff00ff00;
    return even | odd;
}

static uint32_t packed(struct fg_pixel pixel)
{
    uint32_t channels;
    memcpy(&channels, &pixel, sizeof channels);
    return channels;
}

static struct fg_pixel unpacked(uint32_t channels)
{
    struct fg_pixel pixel;
    memcpy(&pixel, &channels, sizeof pixel);
    return pixel;
}

static struct fg_pixel over(struct fg_pixel top, struct fg_pixel bottom)
{
    return unpacked(packed(top) + scaled(packed(bottom), 255U - top.alpha));
}

static struct fg_pixel *row_at(struct fg_canvas canvas, int y)
{
    return canvas.pixels + (ptrdiff_t)y * canvas.width;
}

struct fg_pixel fg_fade(struct fg_pixel colour, float opacity)
{
    return unpacked(scaled(packed(colour), (unsigned)(opacity * 255 + 0.5F)));
}

struct fg_pixel fg_mix(struct fg_pixel a, struct fg_pixel b)
{
    return unpacked(scaled(packed(a), 128) + scaled(packed(b), 127));
}

void fg_canvas_blend(struct fg_canvas canvas, int x, int y, struct fg_pixel colour, unsigned coverage)
{
    if (coverage && x >= 0 && y >= 0 && x < canvas.width && y < canvas.height)
        row_at(canvas, y)[x] = over(unpacked(scaled(packed(colour), coverage)), row_at(canvas, y)[x]);
}

void fg_canvas_mask(struct fg_canvas canvas, struct fg_rect area, const uint8_t *mask, struct fg_pixel colour)
{
    const int first = FG_MAX(-area.x, 0);
    const int end = FG_MIN(area.width, canvas.width - area.x);

    for (int y = FG_MAX(-area.y, 0); y < FG_MIN(area.height, canvas.height - area.y); y++) {
        const uint8_t *coverage = mask + (ptrdiff_t)y * area.width;
        struct fg_pixel *row = row_at(canvas, area.y + y);
        for (int x = first; x < end; x++)
            if (coverage[x])
                row[area.x + x] = over(unpacked(scaled(packed(colour), coverage[x])), row[area.x + x]);
    }
}

void fg_canvas_halo(struct fg_canvas canvas, struct fg_rect area, const uint8_t *mask, int reach,
                    struct fg_pixel colour)
{
    enum { WIDEST = 544 };
    const int width = area.width + 2 * reach;
    uint8_t tall[WIDEST]; /* a row grown up and down, with blanks on both sides */

    for (int y = -reach; y < area.height + reach && width + 2 * reach <= WIDEST && area.width; y++) {
        uint8_t *middle = &tall[reach + reach];
        memset(tall, 0, (size_t)width + 2 * (size_t)reach);
        for (int row = FG_MAX(y - reach, 0); row <= FG_MIN(y + reach, area.height - 1); row++)
            for (int x = 0; x < area.width; x++)
                middle[x] = FG_MAX(middle[x], mask[row * area.width + x]);
        for (int x = 0; x < width; x++) {
            uint8_t most = 0;
            for (int i = 0; i <= 2 * reach; i++)
                most = FG_MAX(most, tall[x + i]);
            fg_canvas_blend(canvas, area.x - reach + x, area.y + y, colour, most);
        }
    }
}

/* How much of the pixel that lies (x, y) in from a corner is inside its rounding, shrunk by `inset`. */
static float corner_coverage(int x, int y, int radius, int inset)
{
    const float dx = (float)(radius - x) - 0.5F;
    const float dy = (float)(radius - y) - 0.5F;
    const float inside = (float)(radius - inset) + 0.5F - sqrtf(dx * dx + dy * dy);

    return FG_CLAMP(inside, 0, 1);
}

/* Most spans lie on one flat colour, which is then blended only once. */
static void blend_span(struct fg_pixel *pixels, int count, struct fg_pixel colour)
{
    uint32_t under = 0;
    struct fg_pixel result = colour;

    for (int i = 0; i < count; i++) {
        if (packed(pixels[i]) != under) {
            under = packed(pixels[i]);
            result = over(colour, pixels[i]);
        }
        pixels[i] = result;
    }
}

void fg_canvas_box(struct fg_canvas canvas, struct fg_rect area, int radius, struct fg_pixel colour)
{
    radius = FG_MIN(radius, FG_MIN(area.width, area.height) / 2);
    for (int y = FG_MAX(area.y, 0); y < FG_MIN(area.y + area.height, canvas.height); y++) {
        const int from_edge = FG_MIN(y - area.y, area.y + area.height - 1 - y);
        const int corner = from_edge < radius ? radius : 0;
        const int left = FG_MAX(area.x + corner, 0);
        const int right = FG_MIN(area.x + area.width - corner, canvas.width);

        if (left < right)
            blend_span(row_at(canvas, y) + left, right - left, colour);
        for (int x = 0; x < corner; x++) {
            const unsigned coverage = (unsigned)(corner_coverage(x, from_edge, radius, 0) * 255);
            fg_canvas_blend(canvas, area.x + x, y, colour, coverage);
            fg_canvas_blend(canvas, area.x + area.width - 1 - x, y, colour, coverage);
        }
    }
}

void fg_canvas_panel(struct fg_canvas canvas, int radius, struct fg_pixel colour, struct fg_pixel rim)
{
    const size_t row_bytes = (size_t)canvas.width * sizeof *canvas.pixels;

    radius = FG_CLAMP(radius, 1, (FG_MIN(canvas.width, canvas.height) - 1) / 2); /* 1 is square */
    for (int y = 0; y <= radius; y++) {
        struct fg_pixel *row = row_at(canvas, y);
        for (int x = 0; x < canvas.width; x++)
            row[x] = x == 0 || y == 0 || x == canvas.width - 1 ? over(rim, colour) : colour;
        for (int x = 0; x < radius && y < radius && radius > 1; x++) {
            const struct fg_pixel solid = over(fg_fade(rim, 1 - corner_coverage(x, y, radius, 1)), colour);
            row[x] = row[canvas.width - 1 - x] = fg_fade(solid, corner_coverage(x, y, radius, 0));
        }
        memmove(row_at(canvas, canvas.height - 1 - y), row, row_bytes);
    }
    for (int y = radius + 1; y < canvas.height - 1 - radius; y++)
        memcpy(row_at(canvas, y), row_at(canvas, radius), row_bytes);
}
