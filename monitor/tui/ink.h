/* The colours of the screen, by what they mean. Main thread only. */
#pragma once

#include "collector/frames/hitch.h"

#include <stdint.h>

static constexpr int FG_SHADES = 12;

enum fg_ink {
    FG_INK_PLAIN,
    FG_INK_STRONG,
    FG_INK_DIM,   /* labels and units */
    FG_INK_FAINT, /* lines, and what is empty */
    FG_INK_KEY,   /* keys, and the column that sorts */
    FG_INK_GOOD,
    FG_INK_WARN,
    FG_INK_BAD,
    FG_INK_FRAMES, /* the subjects, which have shades */
    FG_INK_CPU,
    FG_INK_GPU,
    FG_INK_RAM,
    FG_INK_DISK,
    FG_INK_NET,
    FG_INK_POWER,
    FG_INK_HEAT, /* its shades go from green to red */
    FG_INK_CAUSES,
    FG_INK_SHADES = FG_INK_CAUSES + FG_CAUSE_COUNT,
    FG_INKS = FG_INK_SHADES + (FG_INK_CAUSES - FG_INK_FRAMES) * FG_SHADES
};

/* What lies behind a cell. */
enum fg_backdrop { FG_BACKDROP_NONE, FG_BACKDROP_SELECTED, FG_BACKDROP_TAB, FG_BACKDROP_ALERT, FG_BACKDROPS };

/* A subject's colour for a share from 0 to 1. Other inks have no shades, and are returned as they are. */
enum fg_ink fg_ink_shade(enum fg_ink ink, double share);

enum fg_ink fg_ink_of_cause(uint32_t cause);

enum fg_background { FG_BACKGROUND_UNKNOWN, FG_BACKGROUND_DARK, FG_BACKGROUND_LIGHT };

enum { FG_TRUE_COLOURS = 1 << 24, FG_DEFAULT_COLOUR = -1 };

/* Colours are numbers of the terminal's, or 0xRRGGBB if it has FG_TRUE_COLOURS. */
struct fg_look {
    int32_t colour, behind;
    bool bold, dim, reverse;
};

/* For a terminal with that many colours, which may be 0. */
struct fg_look fg_ink_look(enum fg_ink ink, enum fg_backdrop backdrop, int colours, enum fg_background background);
