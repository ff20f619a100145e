/* Turns a design and a snapshot into a picture. Runs on the thread that owns the font. */
#pragma once

#include "fonts/font.h"
#include "overlay/hud/input.h"
#include "overlay/hud/picture.h"

/* What one window's HUD remembers: its graphs' samples and its cells' widths. It serves one set of rows. */
struct fg_hud;

/* nullptr if out of memory. */
struct fg_hud *fg_hud_create(const struct fg_design *design);

/* Accepts nullptr. */
void fg_hud_destroy(struct fg_hud *hud);

/* After each sample. A graph that there is no memory for stays empty. */
void fg_hud_sample(struct fg_hud *hud, const struct fg_hud_input *input);

/*
 * Paints a picture, reusing the memory of `old`, which is nullptr or an earlier result and is consumed.
 * The caller frees the result and sets its serial. nullptr if out of memory.
 */
struct fg_picture *fg_hud_paint(struct fg_hud *hud, struct fg_picture *old, struct fg_font *font,
                                const struct fg_hud_input *input);
