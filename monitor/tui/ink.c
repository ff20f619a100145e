#include "monitor/tui/ink.h"

#include "collector/util.h"

#include <math.h>

enum { NONE = FG_DEFAULT_COLOUR, BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* The basic colours are the user's own. The others have a form for a dark background and one for a light one. */
static const struct colour {
    int basic;
    uint32_t dark, light;
    uint32_t low_dark, low_light; /* a subject's lowest shade */
} inks[FG_INK_CAUSES] = {
    [FG_INK_DIM] = {NONE, 0x949aa2, 0x636870, 0, 0},
    [FG_INK_FAINT] = {NONE, 0x4c525c, 0xb0b6be, 0, 0},
    [FG_INK_KEY] = {CYAN, 0x6cc4ff, 0x0862c4, 0, 0},
    [FG_INK_GOOD] = {GREEN, 0x62e296, 0x12833f, 0, 0},
    [FG_INK_WARN] = {YELLOW, 0xffc552, 0xa86400, 0, 0},
    [FG_INK_BAD] = {RED, 0xff6b66, 0xcc2229, 0, 0},
    [FG_INK_FRAMES] = {GREEN, 0x7df5a8, 0x0b7a38, 0x23a583, 0x35b088},
    [FG_INK_CPU] = {CYAN, 0x7fe0ff, 0x0650b4, 0x3b82e8, 0x3d94e6},
    [FG_INK_GPU] = {RED, 0xffa3c6, 0xb8135c, 0xdb4f8e, 0xe4629c},
    [FG_INK_RAM] = {MAGENTA, 0xd9b3ff, 0x6a24c2, 0x8468ea, 0x9678ea},
    [FG_INK_DISK] = {YELLOW, 0xffe07a, 0x935a00, 0xd0932c, 0xd0921c},
    [FG_INK_NET] = {GREEN, 0x86f5e2, 0x04706c, 0x22a3a8, 0x22a8a8},
    [FG_INK_POWER] = {YELLOW, 0xffbd80, 0xb04400, 0xe66a3c, 0xea7c40},
    [FG_INK_HEAT] = {YELLOW, 0xffc552, 0xb87400, 0, 0},
};

enum fg_ink fg_ink_shade(enum fg_ink ink, double share)
{
    if (ink < FG_INK_FRAMES || ink >= FG_INK_CAUSES)
        return ink;
    const unsigned shade = share > 0 ? (unsigned)FG_MIN(share * FG_SHADES, FG_SHADES - 1) : 0;
    return FG_INK_SHADES + (ink - FG_INK_FRAMES) * FG_SHADES + shade;
}

enum fg_ink fg_ink_of_cause(uint32_t cause)
{
    return FG_INK_CAUSES + (cause < FG_CAUSE_COUNT ? cause : FG_CAUSE_UNKNOWN);
}

static int channel(uint32_t rgb, int index)
{
    return (int)(rgb >> 8 * index & 0xff);
}

static uint32_t mix(uint32_t from, uint32_t to, double share)
{
    uint32_t rgb = 0;

    for (int i = 0; i < 3; i++)
        rgb |= (uint32_t)(channel(from, i) + (channel(to, i) - channel(from, i)) * share + 0.5) << 8 * i;
    return rgb;
}

static struct colour between(int basic, const struct colour *from, const struct colour *to, double share)
{
    return (struct colour){basic, mix(from->dark, to->dark, share), mix(from->light, to->light, share), 0, 0};
}

/* The basic colour of the same hue: their numbers have a bit for red, for green and for blue. */
static int hue_of(uint32_t rgb)
{
    const int most = FG_MAX(FG_MAX(channel(rgb, 0), channel(rgb, 1)), channel(rgb, 2));
    const int least = FG_MIN(FG_MIN(channel(rgb, 0), channel(rgb, 1)), channel(rgb, 2));
    int bits = 0;

    for (int i = 0; i < 3; i++)
        bits |= (channel(rgb, 2 - i) > least + (most - least) / 4) << i;
    return most - least < 64 ? NONE : bits;
}

static struct colour colour_of(enum fg_ink ink)
{
    if (ink < FG_INK_CAUSES)
        return inks[ink];
    if (ink < FG_INK_SHADES) {
        const uint32_t rgb = fg_cause_words[ink - FG_INK_CAUSES].colour;
        return (struct colour){hue_of(rgb), rgb, mix(rgb, 0, hue_of(rgb) == NONE ? 0.6 : 0.35), 0, 0};
    }
    const struct colour *subject = &inks[FG_INK_FRAMES + (ink - FG_INK_SHADES) / FG_SHADES];
    const double share = (ink - FG_INK_SHADES) % FG_SHADES / (FG_SHADES - 1.0);
    if (subject != &inks[FG_INK_HEAT])
        return between(subject->basic, &(struct colour){0, subject->low_dark, subject->low_light, 0, 0}, subject,
                       share);
    if (share < 0.65)
        return between(share < 0.5 ? GREEN : YELLOW, &inks[FG_INK_GOOD], subject, share / 0.65);
    return between(share < 0.85 ? YELLOW : RED, subject, &inks[FG_INK_BAD], (share - 0.65) / 0.35);
}

/* The nearest of the cube and the greys that follow the first 16 of 256 colours. */
static int32_t nearest_of_256(uint32_t rgb)
{
    const int grey = FG_CLAMP(((channel(rgb, 0) + channel(rgb, 1) + channel(rgb, 2)) / 3 - 3) / 10, 0, 23);
    int cube = 0;
    int cube_error = 0;
    int grey_error = 0;

    for (int i = 2; i >= 0; i--) {
        const int level = channel(rgb, i);
        const int step = level < 48 ? 0 : FG_MAX((level - 35) / 40, 1);
        const int off = level - (step ? 55 + 40 * step : 0);
        cube = cube * 6 + step;
        cube_error += off * off;
        grey_error += (level - 8 - 10 * grey) * (level - 8 - 10 * grey);
    }
    return grey_error < cube_error ? 232 + grey : 16 + cube;
}

static int32_t number_of(uint32_t rgb, int colours)
{
    return colours >= FG_TRUE_COLOURS ? (int32_t)rgb : nearest_of_256(rgb);
}

/* Cyan and yellow are too pale for a light background. */
static int basic_colour(enum fg_ink ink, bool light)
{
    const int colour = colour_of(ink).basic;

    if (light && (colour == CYAN || colour == YELLOW))
        return colour == CYAN ? BLUE : MAGENTA;
    return colour;
}

static struct fg_look basic_look(enum fg_ink ink, enum fg_backdrop backdrop, int colours, bool light)
{
    const bool coloured = colours >= 8 && ink > FG_INK_STRONG;

    if (backdrop)
        return (struct fg_look){NONE, NONE, ink == FG_INK_STRONG, false, true};
    return (struct fg_look){coloured ? basic_colour(ink, light) : NONE, NONE,
                            ink == FG_INK_STRONG || ink == FG_INK_KEY || ink == FG_INK_BAD,
                            ink == FG_INK_DIM || ink == FG_INK_FAINT, false};
}

struct fg_look fg_ink_look(enum fg_ink ink, enum fg_backdrop backdrop, int colours, enum fg_background background)
{
    struct fg_look look = {NONE, NONE, ink == FG_INK_STRONG || ink == FG_INK_KEY, false, false};
    const bool light = background == FG_BACKGROUND_LIGHT;
    const struct colour colour = colour_of(ink);

    if (colours < 256)
        return basic_look(ink, backdrop, colours, light);
    if (backdrop == FG_BACKDROP_TAB)
        return (struct fg_look){number_of(0xffffff, colours), number_of(0x2a6fd6, colours), true, false, false};
    if (backdrop == FG_BACKDROP_ALERT)
        return (struct fg_look){number_of(0x101010, colours), number_of(0xffc552, colours), true, false, false};
    if (backdrop) {
        look.behind = number_of(light ? 0xcfe2fb : 0x1c4678, colours);
        look.colour = number_of(light ? 0x101010 : 0xffffff, colours);
    }
    if (ink <= FG_INK_STRONG || (backdrop && ink <= FG_INK_FAINT))
        return look;
    /* On a background that is not known, a colour between the two forms can be read on either. */
    const double unknown_share = backdrop ? 0 : 0.3;
    look.colour = number_of(mix(colour.dark, colour.light, background ? light : unknown_share), colours);
    return look;
}
