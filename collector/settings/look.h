/* The settings of how the HUD looks. Plain data. Sizes are in pixels at scale 1. */
#pragma once

#include <stdint.h>

/* In the order in which a key steps through them. */
enum fg_preset {
    FG_PRESET_AUTO, /* the user's rows if there are any, and else the default */
    FG_PRESET_FPS,
    FG_PRESET_BAR,
    FG_PRESET_DEFAULT,
    FG_PRESET_DETAILED,
    FG_PRESET_DEVELOPER,
    FG_PRESET_COUNT
};

/* Clockwise. */
enum fg_position {
    FG_TOP_LEFT,
    FG_TOP_CENTRE,
    FG_TOP_RIGHT,
    FG_MIDDLE_RIGHT,
    FG_BOTTOM_RIGHT,
    FG_BOTTOM_CENTRE,
    FG_BOTTOM_LEFT,
    FG_MIDDLE_LEFT,
    FG_POSITION_COUNT
};

enum fg_colour_role {
    FG_COLOUR_TEXT,
    FG_COLOUR_LABEL,
    FG_COLOUR_BACKGROUND,
    FG_COLOUR_FRAME,
    FG_COLOUR_CPU,
    FG_COLOUR_GPU,
    FG_COLOUR_RAM,
    FG_COLOUR_VRAM,
    FG_COLOUR_WARNING,
    FG_COLOUR_CRITICAL,
    FG_COLOUR_ROLES
};

/* The table of settings quotes these, so each is a plain 0xRRGGBB. */
#define FG_DEFAULT_TEXT_COLOUR 0xffffff
#define FG_DEFAULT_LABEL_COLOUR 0xb3bccc
#define FG_DEFAULT_BACKGROUND_COLOUR 0x0c1018
#define FG_DEFAULT_FRAME_COLOUR 0x3ee6b0
#define FG_DEFAULT_CPU_COLOUR 0x57b6ff
#define FG_DEFAULT_GPU_COLOUR 0xee6c9f
#define FG_DEFAULT_RAM_COLOUR 0xb17cd2
#define FG_DEFAULT_VRAM_COLOUR 0xee6c9f
#define FG_DEFAULT_WARNING_COLOUR 0xf9a13a
#define FG_DEFAULT_CRITICAL_COLOUR 0xf8524b

enum { FG_ROWS_SIZE = 8192 };

struct fg_look {
    enum fg_preset preset;
    enum fg_position position;
    bool horizontal;                   /* the user's rows stand side by side */
    int margin;                        /* from the window's edges */
    int offset_x, offset_y;            /* further from those edges; right and down from a centre */
    int corners;                       /* their radius */
    double opacity, text_opacity;      /* of the background, and of what is on it; 0 to 1 */
    uint32_t colours[FG_COLOUR_ROLES]; /* 0xRRGGBB */
    char rows[FG_ROWS_SIZE];           /* the values of `row`, each with a newline after it */
};

/* FG_PRESET_AUTO only if that is the user's rows. */
static inline enum fg_preset fg_shown_preset(const struct fg_look *look)
{
    if (look->preset != FG_PRESET_AUTO || *look->rows)
        return look->preset;
    return look->horizontal ? FG_PRESET_BAR : FG_PRESET_DEFAULT;
}
