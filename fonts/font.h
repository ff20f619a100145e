/* A font, and an atlas of the glyphs drawn from it so far. One thread owns a font. All sizes are in pixels. */
#pragma once

#include <stdint.h>

struct fg_font;

struct fg_glyph {
    const uint8_t *coverage; /* width * height bytes, top row first */
    int16_t width, height;
    int16_t left, top; /* from the pen to the top left corner; `top` counts upwards */
    float advance;     /* one whole number for all ten digits, so that changing figures stand still */
};

/*
 * Loads the font file at `path`, or the built-in font if that is empty. Returns 0 or a negative errno:
 * -EBADMSG if it is no scalable font, -EFBIG past 64 MiB.
 */
int fg_font_create(const char *path, struct fg_font **font);

/* Such an error in words. */
const char *fg_font_trouble(int error);

/* Accepts nullptr. */
void fg_font_destroy(struct fg_font *font);

/*
 * A glyph at `size` pixels to the em, from the built-in font if this one lacks it; a blank one if it cannot be drawn.
 * Its coverage is valid until the next call.
 */
struct fg_glyph fg_font_glyph(struct fg_font *font, int size, uint32_t character);

/* How many glyphs the atlas holds. It changes whenever FreeType has been used. */
unsigned fg_font_glyph_count(const struct fg_font *font);
