/* What the HUD's tests paint with. */
#pragma once

#include "overlay/hud/layout.h"
#include "tests/unit/support.h"

extern struct fg_font *font;
extern struct fg_snapshot snapshot;
extern struct fg_hud_facts facts;
extern struct fg_hud_input input;

/* For a group of tests. They start with the default HUD. */
int easel_create(void **state);
int easel_destroy(void **state);

/* A new HUD by KEY=VALUE lines. */
void lay_out(const char *lines);

void sample(void);

/* The caller frees it. */
struct fg_picture *paint(int window_width, int window_height);

/* The box around the pixels that differ in two pictures of one size. Frees both. */
struct fg_rect difference(struct fg_picture *a, struct fg_picture *b);

/* Whether a pixel has just that opaque 0xRRGGBB. */
bool has_colour(const struct fg_picture *picture, struct fg_rect area, uint32_t colour);
